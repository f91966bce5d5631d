// Decides whether a list that has ended was given whole.
import { Fault, excerpt } from "./fault.mjs";
import { statedCap } from "./signs.mjs";

/**
 * @typedef {import("./pagers.mjs").Pager & import("../types.mjs").Paging} Pager
 *
 * @typedef {object} Account What a walk has seen so far.
 * @property {number} count Records in all.
 * @property {number} [total] The site's own count.
 * @property {number[]} sizes The rows on each page that had any.
 * @property {import("./signs.mjs").Signs} signs Those of the last page.
 * @property {import("./figures.mjs").Stop} [first] The list's first page.
 * @property {import("./figures.mjs").Stop} [last] The last page that had rows.
 * @property {import("./figures.mjs").Stop} [previous] The one before it.
 * @property {import("../types.mjs").Response} [final] A page with no rows that came after them.
 * @property {string} [oddFlag] A flag that the last rows alone had.
 * @property {Map<string, import("./alarms.mjs").Alarm>} alarms The latest of each kind.
 * @property {string[]} [controls] What stands beside those rows, and might lead to others.
 * @property {any} [next] What the last page gave as the way on.
 * @property {boolean} [lostPlace] The list changed, and the place in it could not be found again.
 */

/** A notice such as "1 of 3" is about something else. */
const leastCap = 10;

/** @param {string} message */
const incomplete = (message) => new Fault("incomplete", message);

export const changed = () => incomplete("The list changed while it was read, so records may be missing or repeated.");

/**
 * Whether the last page had as many rows as a page can. The pages of this run know better than the recipe.
 * @param {Pager} pager
 * @param {Account} account
 */
export function endsFull(pager, { sizes }) {
  const size = sizes.length > 1 ? sizes.reduce((most, rows) => Math.max(most, rows)) : (pager.size ?? 0);
  return (sizes.at(-1) ?? 0) >= size;
}

/**
 * Whether a page is longer than those before it, which were all of the size that was proved.
 * @param {Pager} pager
 * @param {Account} account
 */
function hasGrownPages({ size = Infinity }, { sizes }) {
  const odd = sizes.findIndex((rows) => rows !== size);
  // One more row may be an advert.
  return odd > 0 && sizes[odd] > size + 1;
}

/** @param {Account} account */
export function reachedTotal({ count, total, signs }) {
  return total !== undefined && (signs.isLowerBound ? count > total : count >= total);
}

/**
 * Returns if a refused page only shows that the list had ended, and else throws.
 * @param {unknown} error
 * @param {Pager} pager
 * @param {Account} account
 */
export function checkPastTheEnd(error, pager, account) {
  if (!(error instanceof Fault)) throw error;
  if (account.next?.isGuess && ["not_found", "site_changed"].includes(error.code)) {
    if (error.httpStatus === 404 && account.sizes.length === 1) return;
    throw incomplete(`The page links to a next one, which could not be read. ${error.message}`);
  }
  if (!pager.counts) throw error;
  // Some sites answer any page past the last with an error inside a 200.
  const isRefusal = error.code === "not_found" || (error.code === "server_error" && !error.httpStatus);
  const hadEnded = (!endsFull(pager, account) && !account.signs.hasMore) || reachedTotal(account);
  if (isRefusal && hadEnded) return;
  if (error.code !== "not_found") throw error;
  // A site that caps its results rejects the request. One that has no further page does not find it.
  const isMissing = [404, 410, 416].includes(error.httpStatus ?? 0) && !account.signs.hasMore;
  if (!isMissing) throw incomplete(`The site gives no more than ${account.count} records. ${error.message}`);
  if (pager.ends && pager.ends !== "error") throw error;
}

/**
 * Whether a cursor with the last rows shows that the site knew of more. Many give one with any full page, so there the
 * example must have ended on a full page without it.
 * @param {Pager} pager
 * @param {Account} account
 */
export function looksAhead({ longest = NaN, size = NaN }, { sizes }) {
  // A site that filters after paging has short pages before the last too, and does not know what follows.
  const firstShort = sizes.findIndex((rows) => rows < size);
  return firstShort < 0 ? longest % size === 0 : firstShort === sizes.length - 1;
}

/**
 * Throws unless every record is accounted for.
 * @param {Pager} pager
 * @param {Account} account
 * @param {string} ending
 * @param {number} doubtful Rows that were left out as repeats, and may not be.
 */
export function checkComplete(pager, account, ending, doubtful) {
  const { count, total, signs, next } = account;
  if (account.lostPlace) throw changed();
  if (reachedTotal(account)) return;
  if (total !== undefined && count < total) throw incomplete(`The site counts ${total} records, but gave ${count}.`);
  if (signs.isLowerBound && (total !== undefined || endsFull(pager, account))) {
    throw incomplete(`The site stops counting at a limit, and gave ${count} records.`);
  }
  if (next?.unfollowed) throw incomplete(`The page offers ${excerpt(next.unfollowed)}, which could not be followed.`);
  if (signs.hasMore && ending !== "error") throw incomplete(`The site says that more records follow these ${count}.`);
  if (doubtful > 0)
    throw incomplete(`${doubtful} rows came on two pages and were kept once, so others may be missing.`);
  if (pager.kind === "page" && hasGrownPages(pager, account)) {
    throw incomplete("The site made its pages longer during the run, which passes over records.");
  }
  const isFull = endsFull(pager, account);
  if (count < leastCap) return;
  const notice = (isFull || count % 5 === 0) && account.last && statedCap(account.last);
  if (notice) throw incomplete(`The page says ${excerpt(notice)}.`);
  if (!isFull) return;
  if (signs.hasNext && next === undefined && ending === "absent" && account.sizes.length > 1) {
    throw incomplete(
      `The site names a next page after these ${count} records, in a place that the skill does not know.`,
    );
  }
  // A cursor often leads to an empty last page. A link seldom does, on a site whose last page was seen to have none.
  if (account.final && pager.kind === "control" && pager.ends === "absent") {
    throw incomplete(`The page after these ${count} records is empty, although the site links to it.`);
  }
}

/**
 * Throws if the site has shown, beside the records, that some are missing.
 * @param {Pager} pager
 * @param {Account} account
 */
export function checkAlarms(pager, account) {
  const { alarms, count, total, last, oddFlag } = account;
  for (const { said, records, pages } of alarms.values()) {
    const isCount = records !== undefined || pages !== undefined;
    // An empty list still has its one page, and a proved total knows better than a number that has turned up.
    const isShort = total === undefined && (count < (records ?? 0) || (last?.pages ?? 1) < (pages ?? 0));
    if (isShort || !isCount) throw incomplete(`${said} It gave ${count} records.`);
  }
  if (oddFlag && total === undefined && !endsFull(pager, account)) {
    throw incomplete(`The list ends on a page that the site marks as ${excerpt(oddFlag)}.`);
  }
}
