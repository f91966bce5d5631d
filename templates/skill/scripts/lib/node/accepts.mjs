// Checks a write's arguments as the site's form would, since a server may store "1,200" as 0 and not complain.
import { badArguments, excerpt } from "../core/fault.mjs";

/** @typedef {import("../types.mjs").Accepts} Accepts */

/** @param {string} day */
const isDay = (day) => /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day);
/** @param {string} time */
const isTime = (time) => /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?$/.test(time);

/** @type {Record<string, [fits: (value: string) => unknown, wanted: string]>} */
const types = {
  number: [(value) => /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value), "a plain number, such as 1200.5"],
  boolean: [(value) => /^(true|false)$/.test(value), "true or false"],
  email: [(value) => /^[^\s@,;<>]+@[^\s@,;<>.]+(\.[^\s@,;<>.]+)*$/.test(value), "an e-mail address"],
  url: [(value) => URL.canParse(value), "a whole address, such as https://example.com/"],
  date: [isDay, "a date, as YYYY-MM-DD"],
  time: [isTime, "a time, as HH:MM"],
  "datetime-local": [
    (value) => value[10] === "T" && isDay(value.slice(0, 10)) && isTime(value.slice(11)),
    "YYYY-MM-DDTHH:MM",
  ],
  month: [(value) => isDay(`${value}-01`), "a month, as YYYY-MM"],
  color: [(value) => /^#[\da-f]{6}$/i.test(value), "a colour, as #rrggbb"],
};

/** What is left over when decimal fractions are divided in binary. */
const roundingError = 1e-7;

/**
 * @param {string} value
 * @param {string} pattern
 */
function matches(value, pattern) {
  try {
    return new RegExp(`^(?:${pattern})$`, "v").test(value);
  } catch {
    // A browser ignores a pattern that it cannot read.
    return true;
  }
}

/**
 * @param {string} value
 * @param {Accepts} accepts
 * @returns {string | undefined} What the value should have been, if it does not fit.
 */
function misfit(value, { type = "", required, min, max, step, minLength = 0, maxLength = Infinity, pattern }) {
  if (value === "") return required ? "a value that is not blank" : undefined;
  if (types[type] && !types[type][0](value)) return types[type][1];
  const inOrder = (/** @type {string} */ low, /** @type {string} */ high) =>
    type === "number" ? Number(low) <= Number(high) : low <= high;
  if (min && !inOrder(min, value)) return `at least ${min}`;
  if (max && !inOrder(value, max)) return `at most ${max}`;
  const steps = step ? (Number(value) - Number(min ?? 0)) / Number(step) : 0;
  if (Math.abs(steps - Math.round(steps)) > roundingError) return step === "1" ? "a whole number" : `steps of ${step}`;
  if (value.length < minLength) return `at least ${minLength} characters`;
  if (value.length > maxLength) return `at most ${maxLength} characters`;
  return pattern && !matches(value, pattern) ? `text of the pattern ${excerpt(pattern)}` : undefined;
}

/**
 * @param {import("../types.mjs").Action} action
 * @param {import("../types.mjs").Args} args
 */
export function checkAccepted({ params }, args) {
  for (const { name, accepts } of params) {
    const wanted = accepts && args[name] !== undefined && misfit(args[name], accepts);
    if (wanted) throw badArguments(`--${name} takes ${wanted}, not ${excerpt(args[name])}.`);
  }
}
