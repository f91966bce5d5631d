import { amount, digest, el, find, formValues, get, longDate, onSubmit, post, tableRow } from "../sitekit/dom.js";
import { browse, listed, numbered, productCard, productLink } from "./browse.js";
import { searchProducts } from "./search.js";

/** @typedef {import("../sitekit/dom.js").Row} Row */

const { release } = document.body.dataset;
const catalogue = release === "moved-choices" ? "/api/v2" : "/api";

/**
 * Reads the data inside the page, or else asks an API for it.
 * @param {string} api
 * @returns {Promise<any>}
 */
async function pageData(api) {
  const embedded = document.querySelector("#page-data")?.textContent;
  return embedded ? JSON.parse(embedded) : get(api);
}

/**
 * Makes the requests that a shop makes besides the one that matters.
 * @returns {Promise<void>}
 */
async function background() {
  navigator.sendBeacon("/analytics/collect", JSON.stringify({ event: "page_view", path: location.pathname }));
  const [config, { recommendations }] = await Promise.all([get("/api/config"), get("/api/recommendations")]);
  find("#recommendations").append(
    ...recommendations.map((/** @type {Row} */ product) => el("li", {}, productLink(product))),
  );
  const poll = async () => {
    find("#basket").textContent = `Basket (${(await get("/api/basket", { _: Date.now() })).count})`;
  };
  setInterval(poll, config.basketPollMs);
  await poll();
}

/** @type {Record<string, () => Promise<unknown>>} */
const pages = {
  shop() {
    /** @type {import("./browse.js").Load} */
    const load = (form, cursor) => {
      navigator.sendBeacon("/analytics/collect", JSON.stringify({ event: "search", term: form.q }));
      return searchProducts(form, cursor);
    };
    return Promise.all([browse(load, productCard), background()]);
  },

  async product() {
    const { product: plain, item } = await pageData(location.pathname.replace("/shop/", "/api/"));
    const product = plain ?? {
      sku: item.code,
      name: item.title,
      maker: item.brand,
      origin: item.madeIn,
      price: item.unitPrice,
      stock: item.available,
      description: item.blurb,
    };
    const facts = {
      SKU: product.sku,
      Maker: product.maker,
      "Made in": product.origin,
      Price: `€${amount(product.price)}`,
      "In stock": product.stock,
    };
    find("#product").append(
      el("h1", {}, product.name),
      el("p", {}, product.description),
      el("dl", {}, ...Object.entries(facts).flatMap(([label, value]) => [el("dt", {}, label), el("dd", {}, value)])),
    );
    await background();
  },

  async stores() {
    const { stores } = await pageData(`/api/stores${location.search}`);
    find("#results").append(
      ...stores.map((/** @type {Row} */ store) => tableRow(store.name, store.town, store.manager, store.phone)),
    );
  },

  "journal-app": () =>
    browse(listed("/api/journal"), ({ slug, title, author, topic, date }) =>
      el(
        "li",
        {},
        el("h3", {}, el("a", { href: `/journal/${slug}` }, title)),
        ...[author, topic, release === "machine-dates" ? longDate(date) : date].map((text) => el("p", {}, text)),
      ),
    ),

  orders: () =>
    browse(
      listed("/api/orders", {
        [release === "renamed-token" ? "X-Request-Token" : "X-CSRF-Token"]:
          find("meta[name=csrf-token]").getAttribute("content") ?? "",
      }),
      (order) => tableRow(order.number, longDate(order.placed), order.item, order.status, `€${amount(order.total)}`),
    ),

  deals: () =>
    browse(async ({ q }, page = 1) => {
      const ts = Date.now();
      const answer = await get("/api/deals", { q, page, ts, sig: digest(["tern", q, page, ts].join("\n")) });
      return numbered({ results: answer.offers, ...answer });
    }, productCard),

  departments: () => browse(listed(`${catalogue}/catalogue`), productCard),

  async makers() {
    const { makers } = await get(`${catalogue}/makers`);
    find("select").append(...makers.map((/** @type {Row} */ maker) => el("option", { value: maker.name }, maker.name)));
    await browse(listed(`${catalogue}/catalogue`), productCard);
  },

  tides: () =>
    browse(listed("/api/tides"), (reading) => tableRow(reading.id, reading.time, amount(reading.height), reading.note)),

  clearance: () => browse(listed("/api/clearance"), productCard),

  async reviews() {
    onSubmit(async () => {
      const { sku, stars, text } = formValues();
      const answer = await post("/api/reviews", { sku, stars: Number(stars), text });
      find("[role=status]").textContent = answer.error ?? `Thank you. Yours is review ${answer.review.id}.`;
    });
  },
};

void pages[document.body.dataset.page ?? ""]?.();
