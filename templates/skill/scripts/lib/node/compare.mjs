// How --where and --sort compare values. Text that only looks like a number or a date is never put in alphabetical order.
import { badArguments, excerpt } from "../core/fault.mjs";

const isoDate = /^\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?)?$/;
const amount = /^(?:\p{Sc} ?)?([-+]?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?)(?: ?[\p{Sc}%])?$/u;
/** "1.250" and "1,250" are a thousand and more in one language, and just over one in another. */
const eitherLocale = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const spokenAmount = /^\p{Sc}?[-+]?\d[\d\s.,']*\p{L}?(?: ?\p{Sc}| \p{L}+)?$/u;
const spokenDate =
  /\d[./]\d+[./]\d{4}|\b(?:ago|yesterday|today)\b|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*\.?,? \d/;
const spokenMeasure = new RegExp(`${spokenAmount.source}|${spokenDate.source}`, "iu");

/** @type {Intl.Collator | undefined} */
let collator;

/** @param {any} value */
function numberOf(value) {
  if (typeof value === "number") return value;
  const digits = amount.exec(value)?.[1];
  if (digits === undefined || eitherLocale.test(digits)) return undefined;
  return /^-?\d{16,}$/.test(digits) ? BigInt(digits) : Number(digits.replaceAll(",", ""));
}

/** @param {any} value */
function timeOf(value) {
  if (!isoDate.test(value)) return undefined;
  // A time with no zone is taken as it stands, wherever this machine is.
  const time = Date.parse(/^[^T ]*$|(?:Z|[+-]\d\d:?\d\d)$/.test(value) ? value : `${value}Z`);
  return Number.isNaN(time) ? undefined : time;
}

/** @param {any} value */
function textOf(value) {
  return (typeof value === "object" ? JSON.stringify(value) : String(value)).normalize("NFKC").toLowerCase();
}

/**
 * @param {any} a
 * @param {any} b
 */
function order(a, b) {
  if (typeof a === "string") return (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b);
  return Number(a > b) - Number(a < b);
}

/**
 * @param {string} field
 * @param {any} value
 * @param {string} wanted
 */
function incomparable(field, value, wanted) {
  const remedy = "Read all the records and judge them yourself, or give the field a type with `forge teach`.";
  return badArguments(`${field} holds ${excerpt(textOf(value))}, which is not ${wanted}. ${remedy}`);
}

/**
 * The number that a person typed after an operator.
 * @param {string} operand
 */
function typedNumber(operand) {
  return /^-?\d+\.\d+$/.test(operand) ? Number(operand) : numberOf(operand);
}

/**
 * @param {string} field
 * @param {any} value
 * @param {string} operand
 */
function compare(field, value, operand) {
  const [number, time] = [typedNumber(operand), timeOf(operand)];
  if (timeOf(value) !== undefined && /^\d{4}(?:-\d\d){0,2}$/.test(operand)) {
    // A day, a month or a year takes in all its moments.
    return order(value.slice(0, operand.length), operand);
  }
  if (number !== undefined) return order(numberOf(value) ?? fail(incomparable(field, value, "a plain number")), number);
  if (time !== undefined) return order(timeOf(value) ?? fail(incomparable(field, value, "an ISO 8601 date")), time);
  if (typeof value === "number" || timeOf(value) !== undefined || spokenMeasure.test(operand)) {
    throw badArguments(`Compare ${field} with a number as 1250.5, or a date as 2026-11-27.`);
  }
  return order(textOf(value), textOf(operand));
}

/**
 * @param {Error} fault
 * @returns {never}
 */
function fail(fault) {
  throw fault;
}

/**
 * @param {string} field
 * @param {any} value
 * @param {string} operand
 */
function equals(field, value, operand) {
  // Text such as "007" is a code, and equals only itself.
  const isNumber = numberOf(value) !== undefined && typedNumber(operand) !== undefined && !/^0\d/.test(value);
  const isDate = timeOf(value) !== undefined && /^\d{4}\b/.test(operand);
  const isMeasure = isNumber || isDate || typeof value === "number";
  return isMeasure ? compare(field, value, operand) === 0 : textOf(value) === textOf(operand);
}

/**
 * Whether a value meets a condition. A list does if any member does, and a missing value equals only nothing or "null".
 * @param {any} value
 * @param {{field: string, operator: string, operand: string}} condition
 * @returns {boolean}
 */
export function meets(value, { field, operator, operand }) {
  if (operator === "!=") return !meets(value, { field, operator: "=", operand });
  const members = [value ?? []].flat().filter((member) => member !== null && member !== "");
  if (operator === "=" && (operand === "" || operand === "null")) return members.length === 0;
  return members.some((member) => {
    if (operator === "~") return textOf(member).includes(textOf(operand));
    if (operator === "=") return equals(field, member, operand);
    return operator.includes("<=>"[Math.sign(compare(field, member, operand)) + 1]);
  });
}

/**
 * Sorts by one field, as numbers or dates where every value is one. Missing values come last, and ties keep their order.
 * @param {import("../types.mjs").Item[]} items
 * @param {{field: string, descending: boolean}} key
 */
export function sortBy(items, { field, descending }) {
  const isMissing = (/** @type {import("../types.mjs").Item} */ item) => (item[field] ?? "") === "";
  const values = items.filter((item) => !isMissing(item)).map((item) => item[field]);
  const keyOf = [numberOf, timeOf].find((read) => values.every((value) => read(value) !== undefined)) ?? textOf;
  if (keyOf === textOf) {
    const isRead = (/** @type {any} */ value) => (numberOf(value) ?? timeOf(value)) !== undefined;
    const measures = values.filter((value) => isRead(value) || spokenMeasure.test(value));
    const odd = values.find((value) => !isRead(value)) ?? values[0];
    if (measures.length * 2 > values.length) throw incomparable(field, odd, "a plain number or an ISO 8601 date");
  }
  const keyed = items.filter((item) => !isMissing(item)).map((item) => ({ item, key: keyOf(item[field]) }));
  keyed.sort((a, b) => (descending ? order(b.key, a.key) : order(a.key, b.key)));
  return [...keyed.map(({ item }) => item), ...items.filter(isMissing)];
}
