// Patterns that cut the wanted part out of a longer text, at landmarks that the other records' texts have too.
import { part } from "../../../templates/skill/scripts/lib/core/kit.mjs";
import { anchor, cheapestFirst, costOfFailing, risk, sum } from "./costs.mjs";

/** @typedef {{pattern: string, cost: number}} Cut */
/** @typedef {Cut & {landmark?: string}} Border One side of a cut. */

const tokens = /\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|\s+|[^]/gu;
const number = "\\d+(?:[.,]\\d+)*";
/** A number however large: an example of 853 does not show that the site writes 1 250, 1'250, 1.2k or 2 million. */
export const quantity =
  "\\d+(?:[.,'’]\\d+|\\s\\d{3}\\b)*(?:[kKMBT]\\b|\\s?[千万萬亿億만억]|\\s(?:thousand|[mb]illion|bn|Mio|Mrd)\\b)?";
/** How many words, numbers, marks and spaces beside the value may be a landmark, or make a value that has a form. */
const reach = 8;
/** A landmark that repeats is counted up to this often. */
const mostRepeats = 3;
const bordersTried = 6;
/** How much of a failure it is when a cut from another record has each flaw. */
const flaw = { broken: 1, missing: 0.75, otherKind: 0.5, otherEnd: 0.25 };

/** @param {string} literal */
export function escapePattern(literal) {
  return literal.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/**
 * The kind of text that a value is, such as "0-0-0" for a date.
 * @param {string} value
 */
export function shapeOf(value) {
  return value
    .replace(/\d+(?:[.,]\d+)*/g, "0")
    .replace(/\p{L}[\p{L}\p{M}\s'’.,&-]*/gu, "a")
    .replace(/\s/g, "");
}

/**
 * Where a value stands in a text as whole words, or -1.
 * @param {string} whole
 * @param {string} value
 */
export function indexOfWords(whole, value) {
  const [haystack, needle] = [whole.toLowerCase(), value.toLowerCase()];
  /** @type {(a?: string, b?: string) => boolean} */
  const joined = (a = "", b = "") =>
    [/\d/, /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u].some((kind) => kind.test(a) && kind.test(b));
  for (let at = needle ? haystack.indexOf(needle) : -1; at >= 0; at = haystack.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    const inNumber =
      (/^\d/.test(needle) && /\d[.,]$/.test(haystack.slice(Math.max(at - 2, 0), at))) ||
      (/\d$/.test(needle) && /^[.,]\d/.test(haystack.slice(end, end + 2)));
    if (!joined(haystack[at - 1], needle[0]) && !joined(needle.at(-1), haystack[end]) && !inNumber) return at;
  }
  return -1;
}

/** @param {string} token */
function isWord(token) {
  return /\p{L}/u.test(token);
}

/**
 * As much of a unit's name as one of the thing has too.
 * @param {string} unit
 */
export function singular(unit) {
  return unit.replace(/(?<=\p{L}{3})(?:ies|es|s|y)$/u, "");
}

/** @param {string} token One that reads as a number, since it has only digits and dots. */
function isDottedDate(token) {
  return /^(?:\d\d?\.\d\d?\.\d{4}|(?:\d\d){1,2}\.\d\d\.\d\d)$/.test(token);
}

/**
 * A pattern for tokens as any record may have them: any number for a number, and any word for a word that varies.
 * @param {string[]} run
 * @param {(word: string) => boolean | undefined} isFixed
 */
function formOf(run, isFixed) {
  const forms = run.map((token) => {
    if (/^\d/.test(token)) return isDottedDate(token) ? "\\d+\\.\\d+\\.\\d+" : number;
    if (isWord(token)) return isFixed(token) ? token : "\\p{L}+";
    return token.trim() ? escapePattern(token).replace(/[–—]/, "[-–—]") : "\\s";
  });
  return forms.join("");
}

/**
 * Patterns for a value that has a form, as a date or a code has: with its words as they are, and with any words.
 * @param {string} value
 */
export function formsOf(value) {
  const run = [...(value.match(tokens) ?? [])];
  const hasForm = run.length > 1 && run.length <= 2 * reach && run.filter(isWord).length <= 2 && /\d/.test(value);
  return hasForm ? [...new Set([true, false].map((isFixed) => formOf(run, () => isFixed)))] : [];
}

/**
 * On how many sides a value runs on into a word.
 * @param {string} before
 * @param {string} after
 */
function joins(before, after) {
  return Number(/[\p{L}\d][-_]?$/u.test(before)) + Number(/^[-_]?[\p{L}\d]/u.test(after));
}

/** A text, the value in it, and the same text of other records. */
class Cutter {
  /** @type {Map<string, boolean>} */
  #fixed = new Map();

  /**
   * @param {string} whole
   * @param {string} value As the text spells it.
   * @param {string[]} others
   * @param {string[]} variable Texts that belong to this record, and so cannot be landmarks.
   */
  constructor(whole, value, others, variable) {
    const at = indexOfWords(whole, value);
    this.whole = whole;
    this.value = value;
    this.others = others;
    this.variable = variable;
    this.before = whole.slice(0, at);
    this.after = whole.slice(at + value.length);
  }

  /**
   * Whether a word is the site's own and not this record's.
   * @param {string} word
   */
  isFixed(word) {
    if (this.others.length === 0) return !this.variable.some((text) => indexOfWords(text, word) >= 0);
    if (!this.#fixed.has(word)) {
      this.#fixed.set(word, this.others.filter((other) => other.includes(word)).length * 2 >= this.others.length);
    }
    return this.#fixed.get(word);
  }

  /** @param {string[]} run */
  formOf(run) {
    return formOf(run, (word) => this.isFixed(word));
  }

  /**
   * The runs of tokens that start at the value's edge and may be landmarks.
   * @param {string[]} outward Tokens, from the value outward.
   * @returns {{run: string[], cost: number}[]}
   */
  landmarks(outward) {
    const found = [];
    for (let length = 1; length <= Math.min(outward.length, reach); length++) {
      const run = outward.slice(0, length);
      const words = run.filter(isWord);
      // A mark's spacing is part of it: " - " is not the hyphen in a name.
      const lacksItsSpace = outward[length] === " " && !/^\d/.test(run[length - 1]);
      if (lacksItsSpace || run.join("") === " ") continue;
      const varying = words.filter((word) => !this.isFixed(word)).length;
      if (varying > 0 && !/\d/.test(run.join(""))) continue;
      // With no other record to show it, a word may be this record's own.
      const unproved = this.others.length === 0 && !run.includes(":") ? words.length : varying;
      found.push({ run, cost: length * risk.trace + words.length * risk.step + unproved * risk.slight });
    }
    return found;
  }

  /** @returns {Border[]} */
  openings() {
    if (this.before === "") return [{ pattern: "^", cost: 0 }];
    const leading = this.before.match(tokens) ?? [];
    /** @type {Border[]} */
    const found = [];
    if (leading.length <= reach && leading.filter(isWord).every((word) => this.isFixed(word))) {
      const lead = this.formOf(leading).replace(/\\s$/, "\\s*");
      // Words that a mark sets apart are a value and no label, though every record of this page may share them.
      const cost = /\p{L}\s[^\p{L}\d\s:]\s$/u.test(this.before) ? risk.sign : 0;
      found.push({ pattern: `^${lead}`, cost }, { pattern: `^(?:${lead})?`, cost: cost + risk.slight });
    }
    for (const { run, cost } of this.landmarks(leading.toReversed())) {
      const landmark = this.formOf(run.toReversed()).replace(/^(?=\w)/, "\\b");
      const count = this.before.match(new RegExp(landmark, "gu"))?.length ?? 0;
      if (count === 1) found.push({ pattern: landmark, landmark, cost: cost + risk.step });
      found.push({ pattern: `^.*${landmark}`, landmark: this.after && landmark, cost: cost + risk.slight });
      if (count > 1 && count <= mostRepeats && !/[\p{L}\d]/u.test(run.join(""))) {
        found.push({ pattern: `^(?:(?:(?!${landmark}).)*${landmark}){${count}}`, landmark, cost: cost + risk.sign });
      }
    }
    return found;
  }

  /** @returns {Border[]} */
  closings() {
    if (this.after === "") return [{ pattern: "(.*)$", cost: 0 }];
    const trailing = this.after.match(tokens) ?? [];
    /** @type {Border[]} */
    const found = [];
    // What stands between the value and the landmark may be something that only some records have.
    for (let skipped = 0; skipped < Math.min(trailing.length, this.others.length > 0 ? reach : 1); skipped++) {
      const extra = trailing.slice(0, skipped).join("");
      if (/\d/.test(extra) || this.variable.some((text) => indexOfWords(extra, text) >= 0)) break;
      for (const { run, cost } of this.landmarks(trailing.slice(skipped))) {
        const landmark = this.formOf(run);
        const end = extra ? `(?:${escapePattern(extra)})?${landmark}` : landmark;
        // A comma before another mark is a matter of style, which pages of one site differ in.
        const isStyle = extra === "," && !/[\p{L}\d]/u.test(run.join(""));
        const detour = extra && !isStyle ? risk.sign : 0;
        found.push({ pattern: `(.*?)(?:${end}|$)`, landmark, cost: cost + detour + risk.step });
        if (extra) continue;
        const isLast = run.length === trailing.length;
        // A comma at the end leads on to something that another record may not have.
        if (isLast && /^[,;]$/.test(this.after)) found.push({ pattern: `(.*?)${end}?$`, cost: 0 });
        found.push({
          pattern: `(.*)${end}${isLast ? "$" : ""}`,
          landmark: isLast ? "" : landmark,
          cost: cost + (isLast ? risk.trace : risk.slight),
        });
      }
    }
    return found;
  }

  /**
   * Captures that know the value by its own form, as a number or a date is known.
   * @returns {(Cut & {isTelling?: boolean})[]}
   */
  forms() {
    const own = [...(this.value.match(tokens) ?? [])];
    const found = [];
    if (/\d/.test(this.value) && own.length <= reach) {
      const isNumber = own.length === 1 && !isDottedDate(this.value);
      const isPlain = !own.some(isWord) && this.after !== "";
      // Several numbers in a form are seldom there by chance, so it can do without a landmark.
      const isTelling = !isNumber && /\d\D+\d/.test(this.value);
      const cost = isPlain ? 0 : isTelling ? risk.slight + risk.step : risk.sign;
      // The records of one page may all share a month, so a word before a number is fixed only if it is a code.
      const isMonth = (/** @type {string} */ word) => /\p{Ll}/u.test(word) && /\d/.test(this.value.split(word)[1]);
      const form = isNumber ? `-?${quantity}` : formOf(own, (word) => !isMonth(word) && this.isFixed(word));
      found.push({ pattern: `(${form})`, cost, isTelling });
    }
    if (/^\d/.test(this.value) && this.after === "") found.push({ pattern: "\\b(\\d.*)$", cost: risk.slight });
    return found;
  }

  /**
   * How unlike the example a cut from another record is, from 0 to 1.
   * @param {RegExpExecArray | null} match With the indices of its groups.
   */
  misfit(match) {
    const taken = match?.[1]?.trim();
    if (!match?.indices || !taken) return flaw.missing;
    const rest = match.input.slice(match.indices[1][1]);
    // It starts or stops inside a word, as "2.0" does in "2.0rc1", or inside brackets.
    const splitsWord = joins(match.input.slice(0, match.indices[1][0]), rest) > joins(this.before, this.after);
    const isOpen = (/** @type {string} */ text) => text.split("(").length !== text.split(")").length;
    if (splitsWord || (isOpen(taken) && !isOpen(this.value))) return flaw.broken;
    if (/\d/.test(taken) !== /\d/.test(this.value)) return flaw.otherKind;
    if ((rest === "") !== (this.after === "")) return flaw.otherEnd;
    return /\d/.test(taken) && shapeOf(taken) !== shapeOf(this.value) ? risk.trace : 0;
  }

  /**
   * How many records have a landmark more or less often than the example. One that values hold is a poor one.
   * @param {string | undefined} landmark
   * @param {boolean} isOpening
   */
  unsteadiness(landmark, isOpening) {
    if (!landmark) return 0;
    const expression = new RegExp(landmark, "gu");
    const own = this.whole.match(expression)?.length;
    // A text that lacks the opening gives nothing, and is counted where the whole cut is tried.
    const counts = this.others.map((other) => other.match(expression)?.length ?? (isOpening ? own : 0));
    return counts.filter((count) => count !== own).length;
  }

  /**
   * The best few borders of those that stand where the example has its own.
   * @param {Border[]} borders
   * @param {boolean} isOpening
   */
  judged(borders, isOpening) {
    const onward = this.value + this.after;
    const fitting = borders.filter(({ pattern }) =>
      isOpening ? part(this.whole, `${pattern}(.*)`) === onward : part(onward, `^${pattern}`) === this.value,
    );
    const costed = fitting.map(({ pattern, cost, landmark }) => ({
      pattern,
      cost: cost + costOfFailing(this.unsteadiness(landmark, isOpening) * flaw.otherEnd),
    }));
    // The first of a landmark and the last are different guesses, so some of each are kept.
    const kinds = [true, false].map((isGreedy) =>
      costed.filter(({ pattern }) => /\.\*(?!\?)/.test(pattern) === isGreedy),
    );
    return kinds.flatMap((kind) => cheapestFirst(kind).slice(0, bordersTried));
  }

  /** @returns {Cut[]} */
  cuts() {
    const forms = this.forms();
    const [openings, closings] = [this.judged(this.openings(), true), this.judged(this.closings(), false)];
    const pairs = openings.flatMap((opening) =>
      [...closings, ...forms].map(({ pattern, cost }) => ({
        pattern: opening.pattern + pattern,
        cost: opening.cost + cost,
      })),
    );
    const unanchored = forms.flatMap(({ pattern, cost, isTelling }) =>
      isTelling
        ? ["", "^.*\\s"].map((lead, isLast) => ({ pattern: lead + pattern, cost: anchor.label + isLast * risk.step }))
        : { pattern, cost: cost + risk.sign },
    );
    // A number is also known by the word after it, as in "500 pages".
    const unit = /^\s?(\p{L}+)/u.exec(this.after)?.[1];
    const counts = forms
      .filter(({ isTelling }) => !isTelling && unit && this.isFixed(unit))
      .map(({ pattern, cost }) => ({
        pattern: `${pattern}\\s?${singular(unit ?? "")}`,
        cost: cost + anchor.label,
      }));
    const cuts = [...pairs, ...counts, ...unanchored].flatMap(({ pattern, cost }) => {
      const expression = new RegExp(pattern, "du");
      if (expression.exec(this.whole)?.[1]?.trim() !== this.value) return [];
      const matches = this.others.map((other) => expression.exec(other));
      const failures = sum(matches.map((match) => this.misfit(match)));
      return { pattern, cost: cost + costOfFailing(failures), gives: matches.map((match) => match?.[1]).join("\n") };
    });
    // Of the cuts that do the same to every record, one is enough. With no other record, each is another guess.
    const seen = new Set();
    return cheapestFirst(cuts).filter(({ gives }) => !gives || (!seen.has(gives) && seen.add(gives)));
  }
}

/**
 * The patterns that take the example from its text, best first by how they do in the other records' texts.
 * @param {string} whole
 * @param {string} value
 * @param {string[]} others
 * @param {string[]} variable Texts that belong to this record, and so cannot be landmarks.
 * @returns {Cut[]}
 */
export function cutsOf(whole, value, others, variable) {
  const at = indexOfWords(whole, value);
  return at < 0 ? [] : new Cutter(whole, whole.slice(at, at + value.length), others, variable).cuts();
}
