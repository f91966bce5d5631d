import { amount, el, find, formValues, get, onSubmit } from "../sitekit/dom.js";

/** @typedef {import("../sitekit/dom.js").Row} Row */
/** @typedef {{results: Row[], total: number, next?: unknown}} Listing */
/** @typedef {(form: Row, cursor: any) => Promise<Listing>} Load */

/**
 * Gives an answer with numbered pages its next page, if it has one.
 * @param {any} answer
 * @returns {Listing}
 */
export function numbered(answer) {
  return { ...answer, next: answer.page * answer.pageSize < answer.total ? answer.page + 1 : null };
}

/**
 * Loads numbered pages from an API that takes the form's fields as they are.
 * @param {string} api
 * @param {Record<string, string>} [headers]
 * @returns {Load}
 */
export function listed(api, headers) {
  return async (form, page = 1) => numbered(await get(api, { ...form, page }, headers));
}

/**
 * Runs a list with its form and its Previous and Next buttons.
 * @param {Load} load
 * @param {(row: Row) => HTMLElement} draw
 * @returns {Promise<void>}
 */
export function browse(load, draw) {
  let form = formValues();
  let latest = 0;

  /**
   * @param {unknown[]} trail the cursors that lead to the wanted page
   * @returns {Promise<void>}
   */
  async function show(trail) {
    const request = ++latest;
    const { results, total, next } = await load(form, trail.at(-1));
    if (request !== latest) return;
    find("#results").replaceChildren(...results.map(draw));
    find("#count").textContent = `${total.toLocaleString("en-US")} results`;
    Object.assign(find("#previous"), { disabled: !trail.length, onclick: () => show(trail.slice(0, -1)) });
    Object.assign(find("#next"), { disabled: !next, onclick: () => show([...trail, next]) });
  }

  onSubmit(() => {
    form = formValues();
    return show([]);
  });
  return show([]);
}

/**
 * @param {Row} product
 * @returns {HTMLElement}
 */
export function productLink(product) {
  return el("a", { href: `/shop/products/${product.sku}` }, product.name);
}

/**
 * @param {Row} product
 * @returns {HTMLElement}
 */
export function productCard(product) {
  return el(
    "li",
    { class: "product" },
    el("small", { class: "sku" }, product.sku),
    el("h3", {}, productLink(product)),
    el("p", { class: "maker" }, product.maker),
    el("p", {}, "Made in ", el("span", { class: "origin" }, product.origin)),
    el("strong", {}, "€", el("span", { class: "price" }, amount(product.price))),
  );
}
