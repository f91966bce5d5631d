import { amount, el, find, formValues, get, longDate, onSubmit, tableRow } from "../../demo/sitekit/dom.js";

/** @typedef {import("../../demo/sitekit/dom.js").Row} Row */
/** @typedef {{rows: Row[], next?: unknown}} Listing */
/** @typedef {(query: string, cursor: any) => Promise<Listing>} Load */
/** @typedef {(advance: () => void) => HTMLElement} Control */
/** @typedef {Record<string, () => unknown>} Apps */

/** @type {Record<string, (value: any) => string>} */
const formats = { issued: longDate, total: (value) => `$${amount(value)}` };

/**
 * Draws a record under the page's column headings.
 * @param {Row} row
 * @returns {HTMLElement}
 */
export function draw(row) {
  const columns = [...document.querySelectorAll("th")].map((heading) => heading.textContent ?? "");
  return tableRow(...columns.map((column) => formats[column]?.(row[column]) ?? row[column]));
}

/**
 * @param {Row[]} rows
 * @returns {void}
 */
export function show(rows) {
  find("tbody").replaceChildren(...rows.map(draw));
}

/**
 * @param {string} label
 * @returns {Control}
 */
export function button(label) {
  return (advance) => Object.assign(el("button", {}, label), { onclick: advance });
}

/**
 * Calls back once, when an element scrolls into view.
 * @param {HTMLElement} element
 * @param {() => void} seen
 * @returns {HTMLElement} the element
 */
export function whenSeen(element, seen) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    seen();
  });
  observer.observe(element);
  return element;
}

/**
 * Runs a list with its search box. A growing list keeps its earlier pages.
 * @param {Load} load
 * @param {{control?: Control, grows?: boolean}} [options]
 * @returns {Promise<void>}
 */
export function list(load, { control = button("Next"), grows = false } = {}) {
  let latest = 0;

  /**
   * @param {string} query
   * @param {unknown} [cursor]
   * @returns {Promise<void>}
   */
  async function turnTo(query, cursor) {
    const request = ++latest;
    const { rows, next } = await load(query, cursor);
    if (request !== latest) return;
    if (grows && cursor) find("tbody").append(...rows.map(draw));
    else show(rows);
    find("#pager").replaceChildren(...(next ? [control(() => turnTo(query, next))] : []));
  }

  const search = () => turnTo(formValues().q ?? "");
  onSubmit(search);
  return search();
}

/**
 * Reads the plain answer that most of these sites give.
 * @param {Row} answer
 * @param {(item: Row) => Row} [flatten]
 * @returns {Listing}
 */
export function plain({ items = [], page, pages }, flatten = (item) => item) {
  return { rows: items.map(flatten), next: page < pages && page + 1 };
}

/**
 * Loads plain answers from /api/items.
 * @param {(query: string) => Row} [parameters]
 * @param {Record<string, string>} [headers]
 * @returns {Load}
 */
export function items(parameters = (q) => ({ q }), headers = {}) {
  return async (query, page = 1) => plain(await get("/api/items", { ...parameters(query), page }, headers));
}
