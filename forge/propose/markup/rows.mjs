// Finds the records that are like one record.
import { isNotice, isUnseen, text } from "../../../templates/skill/scripts/lib/page/dom.mjs";
import { lineTag } from "../../../templates/skill/scripts/lib/page/lines.mjs";
import { cellsOf, headings } from "../../../templates/skill/scripts/lib/page/locate.mjs";
import { commonAncestor } from "../../../templates/skill/scripts/lib/page/prose.mjs";
import { anchor } from "./costs.mjs";
import { idOf } from "./selectors.mjs";

/** @typedef {import("./selectors.mjs").Namer} Namer */

/** A record's first elements are enough to compare it by. */
const partsCompared = 200;
/** Like records share this much of the smaller one's kinds of element, and half as much of the larger one's. */
const sharedKinds = 0.6;

/** @type {WeakMap<Element, Element[]>} */
const knownPeers = new WeakMap();

/**
 * The kinds of element inside a record.
 * @param {Element} element
 */
function skeleton(element) {
  return new Set(
    [...element.querySelectorAll("*")]
      .slice(0, partsCompared)
      .map((inner) => `${inner.parentElement === element ? "" : inner.parentElement?.localName} ${inner.localName}`),
  );
}

/**
 * Whether a row has a record's cells, with a few merged or the last left out. A row of totals merges its first ones.
 * @param {Element} other
 * @param {Element} row
 */
function hasLikeCells(other, row) {
  const [theirs, mine] = [other, row].map(cellsOf);
  if (new Set(theirs).size === new Set(mine).size) return true;
  return (
    new Set(mine).size === mine.length &&
    Math.abs(theirs.length - mine.length) <= 1 &&
    theirs[0] !== theirs[1] &&
    new Set(theirs).size > Math.max(mine.length / 2, 2) &&
    Boolean(text(theirs[0]))
  );
}

/**
 * Whether another row has any of the parts that a record names by a class, if the record names some.
 * @param {Element} row
 * @param {Element} other
 * @param {Namer} namer
 */
function sharesPart(row, other, namer) {
  const [mine, theirs] = [row, other].map((one) =>
    [...one.querySelectorAll("[class]")].flatMap((part) => namer.classesOf(part)),
  );
  return mine.length === 0 || theirs.length === 0 || mine.some((name) => theirs.includes(name));
}

/**
 * @param {Element} row
 * @param {Element} other
 * @param {Namer} namer
 */
export function areAlike(row, other, namer) {
  if (other.localName !== row.localName || isUnseen(other) || isNotice(other)) return false;
  if (row.localName === lineTag) return other.children.length * 2 >= row.children.length;
  if (row.localName === "tr") {
    // Stripes give every other row classes of its own, and the same elements.
    const isStripe = () => String([...skeleton(row)]) === String([...skeleton(other)]) && skeleton(row).size > 1;
    if (namer.kindOf(row) !== namer.kindOf(other) && !sharesPart(row, other, namer) && !isStripe()) return false;
    return hasLikeCells(other, row) && Boolean(other.querySelector("td")) === Boolean(row.querySelector("td"));
  }
  if (namer.areClassedApart(row, other)) {
    // A class may name each record's kind, such as a file or a folder.
    const parts = (/** @type {Element} */ element) =>
      [...element.children].map((child) => namer.lineage(child, element)).join();
    return (
      row.parentElement === other.parentElement &&
      row.matches("li, a, article") &&
      row.children.length > 1 &&
      parts(row) === parts(other)
    );
  }
  /** @type {(element: Element) => boolean} */
  const isOneLink = (element) =>
    element.querySelectorAll("a").length === 1 &&
    Boolean(text(element)) &&
    text(element.querySelector("a")) === text(element);
  if (isOneLink(row) && isOneLink(other)) return true;
  const [a, b] = [skeleton(row), skeleton(other)];
  const shared = [...a].filter((kind) => b.has(kind)).length;
  // Bare words have no structure to compare, so one with a class is not like one without.
  if (a.size === 0 && row.matches("a, span") && namer.isClassed(row) !== namer.isClassed(other)) return false;
  if (a.size === 0 || b.size === 0) return a.size + b.size <= 2 && Boolean(text(other));
  return shared >= Math.max(Math.min(a.size, b.size), Math.max(a.size, b.size) / 2) * sharedKinds;
}

/**
 * The other records: siblings, and those in further groups of the same kind, such as a list for each day.
 * @param {Element} row
 * @param {Namer} namer
 * @returns {Element[]}
 */
export function peersOf(row, namer) {
  if (!knownPeers.has(row)) knownPeers.set(row, findPeers(row, namer));
  return knownPeers.get(row) ?? [];
}

/**
 * The headings of a table's row as one text, or "" unless they are marked as headings.
 * @param {Element} element
 */
function headingsOver(element) {
  const isInBody = element.localName === "tr" && !element.closest("thead, tfoot");
  const names = isInBody ? headings(element).filter(Boolean) : [];
  return names.length > 1 && element.closest("table")?.querySelector("thead, th + th") ? names.join() : "";
}

/**
 * The ancestors that like records have, where no headings say that they are alike.
 * @param {Element} element
 * @param {Namer} namer
 */
function settingOf(element, namer) {
  const ids = [];
  for (let above = element.parentElement; above; above = above.parentElement) {
    // The ids of like groups differ only in their last word.
    ids.push(namer.isSteady(idOf(above)) ? idOf(above).replace(/(?<=\w{3})[-_][^-_]+$/, "-") : "");
  }
  return `${namer.lineage(element.parentElement ?? element, null)} ${ids}`;
}

/**
 * @param {Element} row
 * @param {Namer} namer
 */
function findPeers(row, namer) {
  const [own, ownHeadings] = [settingOf(row, namer), headingsOver(row)];
  /** @type {Map<Element | null, boolean>} */
  const parents = new Map([[row.parentElement, true]]);
  const namesakes = [...row.ownerDocument.querySelectorAll(CSS.escape(row.localName))].filter(
    (other) => !other.closest("[hidden], [data-forge-hidden]") && !isHeadingRow(other, row),
  );
  const inSetting = namesakes.filter((other) => {
    if (ownHeadings) return headingsOver(other) === ownHeadings && areAlike(row, other, namer);
    if (!parents.has(other.parentElement)) parents.set(other.parentElement, settingOf(other, namer) === own);
    return parents.get(other.parentElement) && areAlike(row, other, namer);
  });
  const records = new Set([row, ...inSetting]);
  const name = namer.describe(row).find(({ css, cost }) => cost < anchor.meaning && css.includes("."))?.css;
  // A record of the same name may also stand deeper in the list, as a reply does, or just before it, as a lead story does.
  const list = inSetting.length > 1 ? commonAncestor(inSetting) : row;
  for (const other of name && row.children.length > 1 ? namesakes : []) {
    const isWithList = list.contains(other) || other.nextElementSibling === list;
    if (other.matches(name ?? "") && isWithList && areAlike(row, other, namer)) records.add(other);
  }
  return namesakes.filter((other) => other !== row && records.has(other));
}

/**
 * Whether an element heads the list that a record is in.
 * @param {Element} element
 * @param {Element} row
 */
function isHeadingRow(element, row) {
  const saysHeading = (/** @type {string} */ name) =>
    /(?:^|[-_])(?:t?head|header|headings?)(?:[-_]?row)?$/i.test(name) && !row.classList.contains(name);
  return !element.previousElementSibling && [...element.classList].some(saysHeading);
}

/**
 * The addresses that an element links to.
 * @param {Element} element
 */
function linksIn(element) {
  const links = [element, ...element.querySelectorAll("a")].filter((link) => link.matches("a[href]") && text(link));
  return [...new Set(links.map((link) => link.getAttribute("href") ?? ""))];
}

/**
 * An address without what tells one record's from another's: its numbers and its last part.
 * @param {string} [address]
 */
function formOf(address = "") {
  return address.replace(/\d+/g, "0").replace(/[^/=]*\/?$/, "");
}

/**
 * The item with a layout of its own just before a list, which leads to a page of the same kind as the records do.
 * @param {Element} row
 * @param {Element[]} peers
 * @returns {Element[]}
 */
export function leadOf(row, peers) {
  const addresses = [row, ...peers].map((record) => linksIn(record)[0]);
  const form = formOf(addresses[0]);
  if (row.localName === "tr" || form.length < 2 || addresses.some((address) => formOf(address) !== form)) return [];
  let start = row.compareDocumentPosition(peers[0] ?? row) & Node.DOCUMENT_POSITION_PRECEDING ? peers[0] : row;
  while (!start.previousElementSibling && start.parentElement) start = start.parentElement;
  const lead = start.previousElementSibling;
  const own = lead?.querySelector("h1, h2, h3, h4") ? linksIn(lead).filter((address) => formOf(address) === form) : [];
  return lead && own.length === 1 && !addresses.includes(own[0]) ? [lead] : [];
}

/**
 * The records of the list that a lead item stands before.
 * @param {Element} lead
 * @returns {Element[]}
 */
export function followersOf(lead) {
  let list = lead.nextElementSibling;
  while (list?.children.length === 1) list = list.firstElementChild;
  const [first, ...rest] = [...(list?.children ?? [])].filter((child) => linksIn(child).length > 0);
  return rest.length > 0 && leadOf(first, rest)[0] === lead ? [first, ...rest] : [];
}
