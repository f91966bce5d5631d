// Tells the notes and headings that stand among a list's records, which no selector can leave out.
import { isBefore } from "./article.mjs";
import { formsOf } from "./patterns.mjs";
import { valueAt } from "./routes.mjs";

/** @typedef {import("./routes.mjs").Locator & {marksRecord?: boolean}} Field */

/** A text is no date or code if it is this many times as long as the example. */
const overlong = 2;

/**
 * The rows that have none of the values which follow a landmark or have a form, where most fields do.
 * @param {Element[]} rows
 * @param {Field[]} fields
 * @param {import("./routes.mjs").Context} context
 */
export function notesAmong(rows, fields, { values, records }) {
  const tests = fields.flatMap((field, index) => {
    const hasForm = formsOf(values[index]).length > 0;
    const hasLandmark = field.pattern && !field.anyLine && !field.pattern.startsWith("^(.*");
    const fits = (/** @type {Element} */ row) => {
      const value = valueAt(row, field, records);
      return value && (!hasForm || value.length <= values[index].length * overlong);
    };
    return hasForm || hasLandmark ? fits : [];
  });
  const isTelling = tests.length > 1 && tests.length * 2 > fields.length;
  return isTelling ? rows.filter((row) => !tests.some((fits) => fits(row))) : [];
}

/**
 * Marks the fields that no unwanted row has, provided that every record has one of them.
 * @param {Field[]} fields
 * @param {Element[]} wanted
 * @param {Element[]} unwanted
 * @param {Set<Element>} records
 */
export function markRecords(fields, wanted, unwanted, records) {
  const marks = fields.filter((field) => unwanted.every((row) => !valueAt(row, field, records)));
  const isMarked = (/** @type {Element} */ row) => marks.some((field) => valueAt(row, field, records));
  if (unwanted.length === 0 || !wanted.every(isMarked)) return;
  for (const field of marks) field.marksRecord = true;
}

/**
 * The first row, if it is not marked as a heading and yet has words wherever every other row has a number.
 * @param {Element[]} rows In order.
 * @param {Field[]} fields
 * @param {import("./routes.mjs").Context} context
 */
export function headingAmong([first], fields, { row, peers, records }) {
  if (!first || first.previousElementSibling || !isBefore(first, row)) return undefined;
  const hasNumber = (/** @type {Element} */ one, /** @type {Field} */ field) =>
    /\d/.test(valueAt(one, field, records) ?? "0");
  const others = [row, ...peers.filter((peer) => peer !== first)];
  const numeric = fields.filter((field) => others.every((other) => hasNumber(other, field)));
  // One such value may be a record's "none".
  return numeric.length > 1 && !numeric.some((field) => hasNumber(first, field)) ? first : undefined;
}
