// Holds a run against the record that the author gave. A site can move a value to another field's place, and still read well.
import { Fault, excerpt, unlessFaulty } from "./fault.mjs";
import { firstPage, hasArgs } from "./page.mjs";

/** @typedef {import("../types.mjs").Item} Item */

/** Fewer rows than this may lack a value, or have an odd one, by chance. */
const leastRows = 3;

/** @type {WeakMap<object, Promise<Fault | undefined>>} By action, since once is enough for all the inputs of a run. */
const verdicts = new WeakMap();

/** The blocks of Unicode that hold scripts. Compiling `\p{L}` would take longer than the rest of this check. */
const letters = /[a-z\u00c0-\u1fff\u3040-\ud7ff]+/g;

/** @param {any} value */
const spelt = (value) =>
  String(value ?? "")
    .trim()
    .toLowerCase();

/**
 * What stays of a value from one record to the next: whether it has letters, digits and spaces, and its marks.
 * @param {any} value
 */
function formOf(value) {
  const shape = spelt(value).replace(letters, "a").replace(/\d+/g, "0").replace(/\s+/g, " ");
  const kinds = [shape.includes("a"), shape.includes("0"), shape.includes("a a"), shape.startsWith("0")];
  return kinds.join() + (shape.includes(" ") ? "" : (/[@/:]/.exec(shape)?.[0] ?? ""));
}

/**
 * Whether the records' forms alone show each field to be in its place.
 * @param {Item[]} items
 * @param {Item} record
 */
function looksInPlace(items, record) {
  const forms = Object.values(record).map(formOf);
  const keepsForm = (/** @type {string} */ name, /** @type {number} */ index) =>
    items.filter((item) => formOf(item[name]) === forms[index]).length * 2 > items.length;
  return new Set(forms).size === forms.length && Object.keys(record).every(keepsForm);
}

/**
 * Two fields, of which one now has the example's value of the other.
 * @param {Item[]} items
 * @param {Item} record
 */
function findMove(items, record) {
  const names = Object.keys(record);
  /** @type {(item: Item, place: string, name: string) => boolean} */
  const holds = (item, place, name) => spelt(item[place]) === spelt(record[name]);
  const inPlace = (/** @type {Item} */ item) => names.filter((name) => holds(item, name, name)).length;
  const mostInPlace = Math.max(...items.map(inPlace));
  for (const item of items) {
    const moves = names.flatMap((name) => {
      const place =
        !holds(item, name, name) && names.find((other) => holds(item, other, name) && !holds(item, other, other));
      return place ? [{ name, place }] : [];
    });
    // One value that has turned up elsewhere may be chance, and one may have changed since.
    const found = inPlace(item) + moves.length;
    if (moves.length > 1 && found > mostInPlace && found >= names.length - 1) return moves[0];
  }
  return undefined;
}

/**
 * A field that has lost its form in every record, while the site still sends the example's value.
 * @param {Item[]} items
 * @param {Item} record
 * @param {string} body
 */
function findLoss(items, record, body) {
  const names = Object.keys(record);
  const isThere = items.some((item) => names.some((name) => spelt(item[name]) === spelt(record[name])));
  const isLost = (/** @type {string} */ name) =>
    items.every((item) => formOf(item[name]) !== formOf(record[name])) &&
    [`>${record[name]}<`, `:${JSON.stringify(record[name])}`].some((text) =>
      body.replace(/(?<=[>:])\s+|\s+(?=<)/g, "").includes(text),
    );
  return isThere && items.length >= leastRows ? names.find(isLost) : undefined;
}

/**
 * @param {import("./page.mjs").Site} site
 * @param {NonNullable<import("../types.mjs").Action["example"]>} example
 * @param {import("./pages.mjs").Page} [known] The example's page, if the run has just read it.
 */
async function judge(site, { args, record }, known) {
  const { items = [], response } = known ?? (await unlessFaulty(firstPage(site, args))) ?? {};
  const move = findMove(items, record);
  if (move) return new Fault("site_changed", `${move.place} now holds the values of ${move.name}.`);
  const lost = findLoss(items, record, response?.body ?? "");
  if (!lost) return undefined;
  return new Fault(
    "site_changed",
    `The site still has ${excerpt(String(record[lost]))}, and ${lost} no longer gives it.`,
  );
}

/**
 * Throws if the example's record no longer comes back in its own fields. It is read only where this page leaves a doubt.
 * @param {import("./page.mjs").Site} site
 * @param {import("../types.mjs").Args} args
 * @param {import("./pages.mjs").Page} page The first of a run.
 */
export async function checkExample(site, args, page) {
  const { action } = site.extractor;
  const { example } = action;
  if (!example || !site.isLive || page.items.length === 0 || looksInPlace(page.items, example.record)) return;
  const isExample = hasArgs(args, example.args);
  if (!verdicts.has(action)) verdicts.set(action, judge(site, example, isExample ? page : undefined));
  const fault = await verdicts.get(action);
  if (fault) throw fault;
}
