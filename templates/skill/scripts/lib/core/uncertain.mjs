// Words a run's doubts for the agent, with the `forge teach` command that settles the first.
import { doubtsOf } from "./doubt.mjs";
import { excerpt } from "./fault.mjs";

/** @typedef {import("../types.mjs").Item} Item */

/** Longer values, such as an article, make poor landmarks on a command line. */
const longestLandmark = 80;

/**
 * Quotes a word for a POSIX shell. The site's text may hold anything.
 * @param {string} word
 */
function shellWord(word) {
  const line = word.replace(/[\p{Cc}\p{Cf}]+/gu, " ");
  return /^[\w@%+=:,./-]+$/.test(line) ? line : `'${line.replaceAll("'", `'\\''`)}'`;
}

/**
 * Up to two short values by which a person, and forge teach, can find a record.
 * @param {Item} item
 */
function landmarks(item) {
  return Object.entries(item)
    .filter(([, value]) => /^(string|number)$/.test(typeof value) && String(value).length <= longestLandmark)
    .slice(0, 2);
}

/** Counts the doubts of the records that a run delivers. */
export class Uncertainty {
  /** @type {Map<string | undefined, {count: number, item: Item, values: any[]}>} By field, with its first case. */
  #cases = new Map();

  /** @param {Item[]} items */
  add(items) {
    for (const item of items) {
      for (const { field, values } of doubtsOf(item)) {
        const known = this.#cases.get(field) ?? { count: 0, item, values };
        this.#cases.set(field, { ...known, count: known.count + 1 });
      }
    }
  }

  /**
   * One question for each field in doubt, about the first record that shows it.
   * @param {string} folder The skill's.
   * @param {string} action
   * @param {import("../types.mjs").Args} args
   * @returns {{field?: string, message: string, command: string, values: any[], record: Item}[]}
   */
  questions(folder, action, args) {
    const params = Object.entries(args).flatMap(([name, value]) => ["--param", `${name}=${value}`]);
    /** @type {(words: string[]) => string} */
    const teach = (words) =>
      ["forge", "teach", folder, "--action", action, ...params, ...words].map(shellWord).join(" ");
    return [...this.#cases].map(([field, { count, item, values }]) => {
      const choices = values
        .map((value) => (value === null || value === undefined ? "absent" : excerpt(String(value))))
        .join(" or ");
      if (field === undefined) {
        const message =
          `${count === 1 ? "A row looks" : `${count} rows look`} like the records and went unread, such as ${choices}. ` +
          "If it is a record, give its values with --field in place of --not-a-record.";
        return { message, command: teach(["--not-a-record", values[0].slice(0, longestLandmark)]), values, record: {} };
      }
      const known = landmarks(item);
      const where = known.length > 0 ? `Where ${known[0][0]} is ${excerpt(String(known[0][1]))}, it` : "It";
      const message =
        `${field} could not be decided for ${count === 1 ? "one record" : `${count} records`}, and is null there. ` +
        `${where} may be ${choices}. Give the VALUE that the page shows, or --absent ${field} if it has none.`;
      const fields = [...known, [field, "VALUE"]].flatMap(([name, value]) => ["--field", `${name}=${value}`]);
      return { field, message, command: teach(fields), values, record: Object.fromEntries(known) };
    });
  }
}
