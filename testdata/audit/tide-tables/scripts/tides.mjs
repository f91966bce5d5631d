const harbour = encodeURIComponent(process.argv[2]);
const response = await fetch(`https://api.tides.example/v1/${harbour}`, {
  headers: { authorization: `Bearer ${process.env.TIDES_API_KEY}` },
});
console.log(response.ok ? await response.text() : response.status);
process.exitCode = response.ok ? 0 : 1;
