// What a person would write with playwright-core, for a served list and for one that a script draws.
import { chromium } from "playwright-core";

const [executablePath, kind, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(url, { waitUntil: "domcontentloaded" });

/** @param {string} css */
const texts = (css) => page.locator(css).allTextContents();

const items = [];
for (;;) {
  if (kind === "served") {
    const authors = await texts("tr.post td:nth-child(2)");
    items.push(...(await texts("tr.post .post-title")).map((title, row) => ({ title, author: authors[row] })));
    if (!(await page.locator("a[rel=next]").count())) break;
    await page.click("a[rel=next]");
    await page.waitForLoadState("domcontentloaded");
  } else {
    const first = await page.waitForSelector("#results .sku");
    const names = await texts("#results h3");
    items.push(...(await texts("#results .sku")).map((sku, row) => ({ sku, name: names[row] })));
    if (await page.isDisabled("#next")) break;
    await page.click("#next");
    await first.waitForElementState("hidden");
  }
}
await browser.close();
console.log(JSON.stringify({ items }));
