// The least that a person would write for the shop's search.
const [site, query] = process.argv.slice(2);
const items = [];
for (let page = 1, total = 1; items.length < total; page++) {
  const answer = await (await fetch(`${site}/api/search?q=${query}&page=${page}`)).json();
  for (const { sku, name, price } of answer.results) items.push({ sku, name, price });
  total = answer.total;
}
console.log(JSON.stringify({ items }));
