/** @typedef {Record<string, any>} Row */

/**
 * Returns an element that the page is known to have.
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function find(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`no ${selector} on this page`);
  return found;
}

/**
 * Builds an element. Children that are not nodes become text.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...unknown} children
 * @returns {HTMLElement}
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map((child) => (child instanceof Node ? child : String(child ?? ""))));
  return element;
}

/**
 * Builds a table row.
 * @param {...unknown} cells
 * @returns {HTMLElement}
 */
export function tableRow(...cells) {
  return el("tr", {}, ...cells.map((cell) => el("td", {}, cell)));
}

/**
 * Adds a query to a path, leaving out missing values.
 * @param {string} path
 * @param {Row} query
 * @returns {string}
 */
export function address(path, query) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined && value !== null));
  return search.size ? `${path}?${search}` : path;
}

/**
 * Fetches JSON.
 * @param {string} path
 * @param {Row} [query]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function get(path, query = {}, headers = {}) {
  return (await fetch(address(path, query), { headers })).json();
}

/**
 * Posts JSON and reads JSON.
 * @param {string} path
 * @param {Row} body
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function post(path, body, headers = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) };
  return (await fetch(path, request)).json();
}

/**
 * Reads the fields of the form in the page's main part.
 * @returns {Row}
 */
export function formValues() {
  const form = document.querySelector("main form");
  return form instanceof HTMLFormElement ? Object.fromEntries(new FormData(form)) : {};
}

/**
 * Handles that form, if there is one, without leaving the page.
 * @param {() => unknown} handle
 * @returns {void}
 */
export function onSubmit(handle) {
  document.querySelector("main form")?.addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

/**
 * Writes a number as 1,204.50.
 * @param {number} value
 * @returns {string}
 */
export function amount(value) {
  return value.toLocaleString("en-US", { minimumFractionDigits: 2 });
}

/**
 * Writes a date as March 9, 2024.
 * @param {string} date
 * @returns {string}
 */
export function longDate(date) {
  return new Date(date).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" });
}

/**
 * Returns 32-bit FNV-1a in hexadecimal.
 * @param {string} text
 * @returns {string}
 */
export function digest(text) {
  const hash = new TextEncoder().encode(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
