// Reads a number as a page writes it. A text that could mean two numbers stays text.

/**
 * @typedef {object} Notation
 * @property {string} [decimal] The decimal mark, where the site's own numbers have shown it.
 * @property {string} [locale] The page's language.
 * @property {string} [unit] The text around the numbers that the author saw, as in "$#".
 * @property {number} [per] How many of the source's units make one, as 100 cents do.
 */

const oneNumber = /^(\D*?)(\d(?:[\d.,'’ ]*\d)?|(?<!\p{L})[.,]\d+)(\D*)$/u;

/** Groups of three digits, or of two and then three as in India. */
const grouped = /^[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\1)*\d{3}$/;

const exactDigits = 15;

/** @type {Record<string, number>} */
const commonScales = {
  k: 1e3,
  mn: 1e6,
  bn: 1e9,
  lakh: 1e5,
  crore: 1e7,
  千: 1e3,
  万: 1e4,
  萬: 1e4,
  만: 1e4,
  亿: 1e8,
  億: 1e8,
  억: 1e8,
};

/** Words that multiply a number in some language, and letters that are units too. Only the page's own are trusted. */
const mayScale = /^(?:[mbt]|mil|mio|mrd|md|mln|mld|tsd|tys|тыс|млн|млрд|mill?[ijóõ].*|bill?[ijóõ].*)$/;

/** @type {Map<string, Map<string, number>>} */
const scalesByLocale = new Map();

/**
 * The words with which a language abbreviates large numbers.
 * @param {string} locale
 */
function scalesOf(locale) {
  const scales = scalesByLocale.get(locale) ?? new Map(Object.entries(commonScales));
  if (scalesByLocale.has(locale)) return scales;
  for (const compactDisplay of /** @type {const} */ (["short", "long"])) {
    const format = new Intl.NumberFormat(locale, { notation: "compact", compactDisplay, numberingSystem: "latn" });
    // The word changes with the number before it.
    for (const number of [1e3, 1e6, 1e9, 1e12].flatMap((power) => [power, 2 * power, 5 * power])) {
      const parts = Object.fromEntries(format.formatToParts(number).map(({ type, value }) => [type, value]));
      if (parts.compact && !parts.group)
        scales.set(parts.compact.toLowerCase().replace(/\.$/, ""), number / Number(parts.integer));
    }
  }
  scalesByLocale.set(locale, scales);
  return scales;
}

/**
 * What the text after a number multiplies it by, or NaN if that cannot be told.
 * @param {string} after
 * @param {string} locale
 */
function scaleOf(after, locale) {
  const [, space, word] = /^( ?)([千万萬亿億만억]|\p{L}+)/u.exec(after) ?? [];
  if (!word || (space && word === "m")) return 1;
  // 5M is five million, but 5m may be minutes and 5 B may be bytes.
  if (/^[mbt]$/i.test(word) && (space || word === word.toLowerCase())) return NaN;
  const folded = word.toLowerCase();
  return (
    scalesOf(locale).get(folded) ??
    (/^[MBT]$/.test(word) ? scalesOf("en").get(folded) : undefined) ??
    (mayScale.test(folded) ? NaN : 1)
  );
}

/**
 * @param {string} digits With the marks between them.
 * @param {Notation} notation
 */
function magnitudeOf(digits, { decimal, locale }) {
  const [, whole, mark, fraction] = /^(.*)([.,])(\d+)$/.exec(digits) ?? [];
  const isFraction = mark && !whole.includes(mark) && (/^\d*$/.test(whole) || grouped.test(whole));
  if (/^\d+$/.test(digits) || grouped.test(digits)) {
    const integer = Number(digits.replace(/\D/g, ""));
    if (!isFraction) return integer;
    // Only a number such as 1.250 can be read in both ways.
    const known = decimal ?? (locale && (0.5).toLocaleString(locale, { numberingSystem: "latn" })[1]);
    if (!known) return mark === "," ? integer : NaN;
    if (known !== mark) return integer;
  }
  return isFraction ? Number(`${whole.replace(/\D/g, "")}.${fraction}`) : NaN;
}

/** Words that begin alike are one unit, as "view" and "views" are. */
const stemLength = 3;

/**
 * The currency around a number, and the stem of the word after it that is no scale.
 * @param {string} before
 * @param {string} after
 * @param {string} locale
 */
function unitOf(before, after, locale) {
  const currency = /\p{Sc}/u.exec(before + after)?.[0] ?? /\b[A-Z]{3}(?= ?$)/.exec(before)?.[0];
  const words = after.match(/[千万萬亿億만억]|[\p{L}%]+/gu) ?? [];
  return [currency, words[scaleOf(after, locale) === 1 ? 0 : 1]?.toLowerCase().slice(0, stemLength)];
}

/**
 * Without its unit, 2 MB would pass for less than 853 KB.
 * @param {string} before
 * @param {string} after
 * @param {Notation} notation
 */
function hasOtherUnit(before, after, { unit, locale = "en" }) {
  if (!unit) return false;
  const [lead, trail = ""] = unit.normalize("NFKC").split("#");
  const usual = unitOf(lead, trail, locale);
  return unitOf(before, after, locale).some((part, index) => part && usual[index] && part !== usual[index]);
}

/**
 * Reads "1.234,50 €" as 1234.5, and "1.2k views" as 1200.
 * @param {any} value
 * @param {Notation} [notation]
 * @returns {any}
 */
export function toNumber(value, notation = {}) {
  const { locale = "en", per = 1 } = notation;
  // Rounding removes the error of binary fractions.
  const tidy = (/** @type {number} */ number) => Number(number.toPrecision(exactDigits));
  if (Array.isArray(value)) return value.map((member) => toNumber(member, notation));
  if (typeof value === "number") return per === 1 ? value : tidy(value / per);
  if (typeof value !== "string") return value;
  // A raised digit belongs to a unit, as in m².
  const text = value.replace(/[²³]/g, "").normalize("NFKC").replace(/[−–]/g, "-").replace(/\s+/g, " ").trim();
  const [, before, digits, after] = oneNumber.exec(text) ?? [];
  // A code with leading zeros is no quantity, and a fraction such as ½ has become two numbers.
  if (!digits || /^0\d\d/.test(digits) || digits.replace(/\D/g, "").length > exactDigits) return value;
  // Accounts write a loss as (20) or 20-, but shops write a count of reviews so.
  if (/^\(\P{L}*\)$/u.test(text) || after === "-") return value;
  if (hasOtherUnit(before, after, notation)) return value;
  const sign = /^-|(?:\s|\p{Sc})-\p{Sc}?$/u.test(before) ? -1 : 1;
  const number = (sign * magnitudeOf(digits, notation) * scaleOf(after, locale)) / per;
  return Number.isNaN(number) ? value : tidy(number);
}
