// Helpers for extractors that read markup. They run in a browser, on a parsed copy of the page.
import { Fault } from "./fault.mjs";

// Words for a screen reader, or the name of an icon that a font draws.
export const spokenOnly =
  ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .material-icons, [class*=material-symbols]";
const unseen = `script, style, noscript, template, svg, [hidden], [data-forge-hidden], ${spokenOnly}`;
const blocks =
  /^(address|article|aside|blockquote|br|dd|details|div|dl|dt|fieldset|figcaption|figure|footer|form|h[1-6]|header|hr|label|li|main|nav|ol|option|p|pre|section|summary|table|td|th|tr|ul)$/;
export const emptyPhrase =
  /\b(?:no|0|zero) (?:\w+ ){0,2}(?:results?|matches|match|records?|rows|items|entries|hits|data|found|yet|available)\b|\bnothing\b|\bthere (?:are|is|were) no\b|\bnot found\b|\b(?:does not|doesn't) exist\b|\bis empty\b|\b(?:did not|didn't|could not|couldn't) (?:find|match|return)|\bkeine? |\baucune? |\bsin resultados|見つかりません|ありません|没有|未找到|暂无|없습니다|не найден/i;

/** @param {{body: string, url: string}} response */
export function parse({ body, url }) {
  const page = new DOMParser().parseFromString(body, "text/html");
  const base = page.createElement("base");
  base.href = new URL(page.querySelector("base[href]")?.getAttribute("href") ?? "", url).href;
  page.head.prepend(base);
  for (const shadow of page.querySelectorAll("template[shadowrootmode]")) {
    shadow.replaceWith(/** @type {HTMLTemplateElement} */ (shadow).content);
  }
  return page;
}

/** @param {Element} element */
export function isUnseen(element) {
  return element.matches(unseen) || /display:\s*none/.test(element.getAttribute("style") ?? "");
}

/** @param {Element} element */
export function isBlock(element) {
  return blocks.test(element.localName);
}

/**
 * Folds white space, and drops direction marks and other invisible characters.
 * @param {string} raw
 */
export function tidy(raw) {
  return raw
    .replace(/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/**
 * @param {Node} node
 * @returns {string}
 */
function rawText(node) {
  if (!(node instanceof Element)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
  if (node instanceof HTMLSelectElement) return node.selectedOptions[0]?.text ?? "";
  const inner = [...node.childNodes].map((child) =>
    child instanceof Element && isUnseen(child) ? "" : rawText(child),
  );
  return isBlock(node) ? ` ${inner.join("")} ` : inner.join("");
}

/**
 * An element's text as a person reads it: undefined without the element, and null when it is blank.
 * @param {Node | null | undefined} element
 */
export function text(element) {
  return element ? tidy(rawText(element)) || null : undefined;
}

/**
 * The text that is not inside a child element, other than highlighting.
 * @param {Element | null | undefined} element
 */
export function ownText(element) {
  if (!element) return undefined;
  const own = [...element.childNodes].map((child) =>
    child instanceof Element && !isHighlight(child) ? " " : rawText(child),
  );
  return tidy(own.join("")) || null;
}

/** @param {Element} element */
export function isHighlight(element) {
  return element.matches("mark, [class*=highlight], [class*=match], [class*=search_hit], [class*=search-hit]");
}

/**
 * @param {Element | null | undefined} element
 * @param {string} name
 */
export function attribute(element, name) {
  const value = element?.getAttribute(name);
  if (!element || value === null || value === undefined) return undefined;
  return /^(href|src)$/.test(name) ? new URL(value, element.baseURI).href : tidy(value) || null;
}

/** @type {WeakMap<Element, Element[]>} */
const grid = new WeakMap();

/**
 * The cell at each column of a table's row, with those that reach down from earlier rows.
 * @param {Element} row
 */
export function cellsOf(row) {
  if (grid.has(row)) return grid.get(row) ?? [];
  const lines = [...(row.parentElement?.children ?? [row])].filter((line) => line.localName === row.localName);
  lines.forEach((line) => grid.set(line, []));
  for (const [top, line] of lines.entries()) {
    let left = 0;
    for (const child of line.children) {
      const [wide, tall] = ["colspan", "rowspan"].map((name) => Math.min(Number(child.getAttribute(name)) || 1, 1000));
      while (grid.get(line)?.[left]) left++;
      for (const covered of lines.slice(top, top + tall)) {
        for (let column = left; column < left + wide; column++) (grid.get(covered) ?? [])[column] = child;
      }
    }
  }
  return grid.get(row) ?? [];
}

/**
 * A heading without the count that it may end in, as in "Owners (2)".
 * @param {string} name
 */
export function uncounted(name) {
  return name.replace(/\s*\(\d{1,3}(?:,\d{3})*\)$/, "");
}

/**
 * The heading of each column of a row's table.
 * @param {Element} row
 */
export function headings(row) {
  const table = row.closest("table");
  const filters = "select, input:not([type=checkbox], [type=hidden])";
  const heads = [...(table?.tHead?.rows ?? [])].filter((line) => text(line));
  const header = heads.findLast((line) => !line.querySelector(filters)) ?? heads[0] ?? table?.rows[0];
  if (!header || header === row) return [];
  return [...header.cells].flatMap((heading) => {
    // Sort arrows, and their numbers beside the heading's link, come and go.
    const words = [...heading.querySelectorAll("a, button")].map(text).find((one) => one && /\p{L}/u.test(one));
    const whole = text(heading) ?? "";
    const name = uncounted(words && !/\p{L}/u.test(whole.replace(words, "")) ? words : whole).replace(
      /^[^\p{L}\p{N}#%]+|[^\p{L}\p{N}#%)]+$/gu,
      "",
    );
    return [name, ...Array(heading.colSpan - 1).fill("")];
  });
}

/**
 * A row's cell under a heading, wherever that column stands. A record that holds a table has its first row read.
 * @param {Element | undefined} record
 * @param {string} heading
 */
export function cell(record, heading) {
  const rows = record?.localName === "tr" ? [record] : [...(record?.querySelectorAll("tr:has(> td)") ?? [])];
  const row = rows.find((one) => headings(one).includes(heading));
  return row && cellsOf(row)[headings(row).indexOf(heading)];
}

/**
 * An element further on that still belongs to a record: the next record ends the search.
 * @param {Element | undefined} row
 * @param {number} count
 * @param {string} records
 * @returns {Element | undefined}
 */
export function sibling(row, count, records) {
  const next = row?.nextElementSibling;
  if (!next || (next.matches(records) && !isNotice(next) && !isUnseen(next))) return undefined;
  return count > 1 ? sibling(next, count - 1, records) : next;
}

/**
 * An element's text, parted where it has a line break.
 * @param {Element} element
 */
export function lines(element) {
  const pieces = [...element.childNodes].map((child) =>
    child instanceof Element && child.localName === "br"
      ? "\0"
      : child instanceof Element && isUnseen(child)
        ? ""
        : rawText(child),
  );
  return pieces.join("").split("\0").map(tidy);
}

/**
 * Finds a value by the words around it, in the first line that has them.
 * @param {Element | undefined} scope
 * @param {string} selector
 * @param {string} pattern
 */
export function anyLine(scope, selector, pattern) {
  const expression = new RegExp(pattern, "u");
  for (const element of scope?.querySelectorAll(selector) ?? []) {
    const line = isUnseen(element) ? undefined : lines(element).find((one) => expression.test(one));
    if (line) return { element, value: expression.exec(line)?.[1]?.trim() || null };
  }
  return undefined;
}

/**
 * The nearest match before a record, such as the heading of its group.
 * @param {Element} row
 * @param {string} selector
 */
export function above(row, selector) {
  return [...row.ownerDocument.querySelectorAll(selector)].findLast(
    (element) => row.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING,
  );
}

/**
 * The node that follows a label, as in a definition list.
 * @param {Element | Document | null | undefined} scope
 * @param {string} label
 */
export function labelled(scope, label) {
  const names = [...(scope?.querySelectorAll("*") ?? [])].filter(
    (element) => (element.textContent ?? "").includes(label.split(" ")[0]) && uncounted(text(element) ?? "") === label,
  );
  const name = names.find((element) => afterLabel(element) && !isBlankPair(element, names));
  return /** @type {Element | undefined} */ (name && afterLabel(name));
}

/**
 * A label's row reads just as the label does when its value is blank. What follows it is then the next row.
 * @param {Element} row
 * @param {Element[]} names The elements that read as the label.
 */
function isBlankPair(row, names) {
  const inner = names.find((name) => name.parentElement === row);
  const next = afterLabel(row);
  if (!inner || !(next instanceof Element) || next.localName !== row.localName) return false;
  const twin = [...next.children].find((child) => text(child));
  const isLabel = twin?.localName === inner.localName && twin.className === inner.className;
  return isLabel && (text(twin) !== text(next) || Boolean(inner.className) || /[:：]$/.test(text(twin) ?? ""));
}

/** @param {Element} label */
export function afterLabel(label) {
  let node = label.nextSibling;
  while (node && (node instanceof Element ? node.localName === "br" : !/[^\s:]/.test(rawText(node))))
    node = node.nextSibling;
  return node ?? undefined;
}

/**
 * Whether a piece of the page's text starts or ends with a phrase.
 * @param {Document} page
 * @param {string} phrase
 */
export function says(page, phrase) {
  return textPieces(page.body).some(
    (piece) => piece.startsWith(phrase) || (!/^\d/.test(phrase) && piece.endsWith(phrase)),
  );
}

/**
 * @param {Element} root
 * @returns {string[]}
 */
export function textPieces(root) {
  return [...root.childNodes].flatMap((child) =>
    child instanceof Element ? (isUnseen(child) ? [] : textPieces(child)) : tidy(rawText(child)) || [],
  );
}

/**
 * Finds the records. Finding none is an empty result only where the page shows that it is one.
 * @param {Document} page
 * @param {string} selector
 * @param {{container?: string, emptyText?: string, emptyWins?: boolean, emptySize?: number}} [options]
 *   With emptyWins, the site shows other rows beside its empty text. Where it has no such text, emptySize
 *   counts the pieces of text on its empty page.
 */
export function rows(page, selector, { container, emptyText, emptyWins, emptySize } = {}) {
  const found = [...page.querySelectorAll(selector)].filter((row) => !isUnseen(row) && !isNotice(row));
  if (found.length > 0) return emptyWins && emptyText && says(page, emptyText) ? [] : found;
  if (emptyText && says(page, emptyText)) return [];
  if (emptySize && Math.abs(textPieces(page.body).length - emptySize) <= 1) return [];
  const holder = container ? page.querySelector(container) : null;
  const left =
    holder && [...holder.children].filter((child) => text(child) && !child.querySelector("th") && !isNotice(child));
  const notices = textPieces(left?.length === 1 ? left[0] : page.body);
  const denials = notices.filter((piece) => piece.length < 120 && emptyPhrase.test(piece)).length;
  // A site that says so when it has nothing, and is silent now, may have left the list to a script.
  if (left?.length === 0 && (!emptyText || denials > 0)) return [];
  // With the site's own wording known, a stray "no comments yet" must not pass for it.
  if (!emptyText && denials === 1) return [];
  throw new Fault("site_changed", "The page no longer has its records where it did.");
}

/**
 * Column headings, an empty spacer, and one cell across a table such as "No results", are not records.
 * @param {Element} row
 */
export function isNotice(row) {
  if (row.children.length === 1 && Number(row.children[0].getAttribute("colspan")) > 1) return true;
  if (row.matches("[role=row]:has([role=columnheader])")) return true;
  return row.matches("tr, [role=row]") && !text(row) && !row.querySelector("a, img, input, [title]");
}

/**
 * What tells a row from the others: its text and its links.
 * @param {Element} row
 */
export function identity(row) {
  const links = [...row.querySelectorAll("a[href]")].map((anchor) => anchor.getAttribute("href")?.split("?")[0]);
  return [text(row), row.getAttribute("id"), ...links].join("\n");
}

/**
 * Reads a count such as "1,204".
 * @param {string | null | undefined} value
 */
export function count(value) {
  return value ? Number(value.replace(/\D/g, "")) : undefined;
}
