// Tells records from the notes and headings among them, by how like its column each of their values is.
import { sum } from "./costs.mjs";
import { formsOf, hasDigit, hasWords, isOverlong } from "./forms.mjs";
import { likely, sure } from "./likeness.mjs";
import { contentOf, nodeAt, valueAt } from "./routes.mjs";

/** @typedef {import("./routes.mjs").Locator & {marksRecord?: boolean}} Field */

/** The log odds that a value adds to its row's, in a column whose other values are all like the example. */
const weight = { like: 0.5, absent: -1, unlike: -2.5 };
/** A test describes a column if this share of its values pass. */
const usual = 0.75;

/**
 * The strictest test that describes a column: that a value has the example's form, a number, or anything.
 * @param {string} example
 * @param {string[]} values
 */
function testOf(example, values) {
  const forms = formsOf(example).map((form) => new RegExp(form, "u"));
  /** @type {((value: string) => boolean)[]} */
  const tests = [
    (value) => forms.some((form) => form.test(value)) && !isOverlong(value, example),
    hasDigit,
  ];
  return tests.find((test) => test(example) && values.filter(test).length >= values.length * usual) ?? (() => true);
}

/**
 * How like its column a row's value is, and how far the column's other values bear that out.
 * @param {Field} field
 * @param {import("./routes.mjs").Context} context
 */
function columnOf(field, { row: model, peers, records }) {
  const textIn = (/** @type {Element} */ row) => String(valueAt(row, field, records) ?? "");
  const fits = testOf(textIn(model), [model, ...peers].map(textIn).filter(Boolean));
  const kindIn = (/** @type {Element} */ row) => {
    const value = textIn(row);
    if (hasWords(value)) return fits(value) ? "like" : "unlike";
    return field.pattern && contentOf(nodeAt(row, field, records), field) ? "unlike" : "absent";
  };
  // The row that is weighed may be among the peers, and must not excuse itself.
  const odd = peers.filter((peer) => kindIn(peer) !== "like").length;
  return { field, kindIn, regularity: 1 - Math.max(odd - 1, 0) / Math.max(peers.length, 1) };
}

/**
 * The odds of each row once its values are known, and which of them are like their columns.
 * @param {Map<Element, number>} rows In order, with their odds by how they are made.
 * @param {Field[]} fields
 * @param {import("./routes.mjs").Context} context
 * @returns {Map<Element, {odds: number, areLike: boolean[]}>}
 */
export function weighRows(rows, fields, context) {
  const columns = fields.map((field) => columnOf(field, context));
  const ends = likely(rows).filter((_, index, all) => index === 0 || index === all.length - 1);
  /** @type {Set<Node>} */
  const claimed = new Set();
  const likeliestFirst = [...rows].sort(([, a], [, b]) => b - a);
  return new Map(
    [/** @type {[Element, number]} */ ([context.row, sure]), ...likeliestFirst].map(([row, alike]) => {
      const kinds = columns.map(({ kindIn }) => kindIn(row));
      const signs = columns.map(({ field, regularity }, index) => {
        // Headings and totals stand at the ends. Elsewhere, words in a number's own place are a record's "none".
        const isExcused = kinds[index] === "unlike" && !field.pattern && alike > 0 && !ends.includes(row);
        return weight[isExcused ? "absent" : kinds[index]] * regularity;
      });
      // A row around a record, or inside one, reads that record's values again.
      const nodes = fields.flatMap((field) => nodeAt(row, field, context.records) ?? []);
      const isNew = nodes.some((node) => !claimed.has(node));
      for (const node of nodes) claimed.add(node);
      return [row, { odds: isNew ? alike + sum(signs) : -sure, areLike: kinds.map((kind) => kind === "like") }];
    }),
  );
}

/**
 * Marks the fields that no unwanted row has, or else all, provided that this keeps every record and drops some other row.
 * @param {Field[]} fields
 * @param {Element[]} wanted
 * @param {Element[]} unwanted
 * @param {Set<Element>} records
 */
export function markRecords(fields, wanted, unwanted, records) {
  /** @type {(row: Element, some: Field[]) => boolean} */
  const hasAny = (row, some) => some.some((field) => valueAt(row, field, records));
  const lacked = fields.filter((field) => !unwanted.some((row) => hasAny(row, [field])));
  const marks = [lacked, fields].find(
    (some) => wanted.every((row) => hasAny(row, some)) && unwanted.some((row) => !hasAny(row, some)),
  );
  for (const field of marks ?? []) field.marksRecord = true;
}
