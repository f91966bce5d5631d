// The token that --resume takes: where a run stopped, and for which arguments.
import { Fault } from "./fault.mjs";
import { base64url } from "./kit.mjs";
import { withoutSession } from "./vocabulary.mjs";

/**
 * @typedef {object} Position
 * @property {any} [cursor] The last page that was read.
 * @property {number} page Its number, from 0.
 * @property {number} skip Its rows before this index are delivered.
 * @property {number[]} [drop] So are these later ones, which repeat earlier pages.
 * @property {[string, number][]} [anchors] Rows around that index, and where they stood, to find it again if the list moves.
 * @property {boolean} [lostPlace] That has failed once.
 * @property {number} [discard] Records to pass over, where the run must start again from the first page.
 * @property {number} count Records delivered in all.
 * @property {string} [first] The first page's digest, to notice paging that wraps round.
 * @property {number} now The clock, so that a time window stays the same.
 */

/**
 * A 64-bit fingerprint. It tells records apart, and is no secret.
 * @param {any} value
 */
export function digest(value) {
  const source = JSON.stringify(value) ?? "";
  let high = 0x811c9dc5;
  let low = source.length;
  for (let index = 0; index < source.length; index++) {
    high = Math.imul(high ^ source.charCodeAt(index), 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0x85ebca77);
    low ^= low >>> 13;
  }
  return `${(high >>> 0).toString(36)}.${(low >>> 0).toString(36)}`;
}

/**
 * @param {string[]} ids Those of a page's rows.
 * @param {number} skip
 * @returns {[string, number][]}
 */
export function anchorsOf(ids, skip) {
  const indexes = skip > 0 ? [Math.min(skip, ids.length) - 1, skip, 0] : [];
  return [...new Set(indexes)].filter((index) => index in ids).map((index) => [ids[index], index]);
}

/**
 * By how many rows the place has moved on its page, or undefined if the page no longer shows where it is.
 * @param {Position} position
 * @param {string[]} ids
 */
export function shiftOf({ anchors = [], skip }, ids) {
  if (anchors.length === 0) return 0;
  for (const [order, [id, index]] of anchors.entries()) {
    const now = ids[index] === id ? index : ids.indexOf(id);
    // A row away from the place tells only that the place has been pushed off the page.
    const isBeside = order === 0 || index === skip;
    if (now >= 0 && (isBeside || skip + now - index > ids.length)) return now - index;
  }
  return undefined;
}

/**
 * @param {string} action
 * @param {import("../types.mjs").Args} args
 */
function owner(action, args) {
  return digest([action, Object.entries(args).sort()]);
}

/**
 * @param {string} action
 * @param {import("../types.mjs").Args} args
 * @param {Position} position
 */
export function toToken(action, args, position) {
  // A submitted form may hold a credential, and a link a session's id, so those stay out of the token.
  const isForm = typeof position.cursor === "object" && (position.cursor.method || position.cursor.query);
  const { count, now } = position;
  const spelt = JSON.stringify(position.cursor ?? "");
  const isPrivate = isForm || withoutSession(spelt) !== spelt;
  const kept = isPrivate
    ? { page: 0, skip: 0, count: 0, discard: Math.max(count, position.discard ?? 0), now }
    : position;
  return base64url(JSON.stringify([owner(action, args), kept]));
}

/**
 * @param {string} action
 * @param {import("../types.mjs").Args} args
 * @param {string} token
 * @returns {Position}
 */
export function fromToken(action, args, token) {
  let parsed;
  try {
    const bytes = Uint8Array.from(atob(token.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    parsed = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    parsed = undefined;
  }
  const position = parsed?.[1];
  if (
    !["page", "skip", "count", "now"].every((name) => Number.isInteger(position?.[name])) ||
    !Array.isArray(position.anchors ?? []) ||
    position.cursor?.method
  ) {
    throw new Fault("bad_arguments", "--resume takes the `next` value of an earlier run, unchanged.");
  }
  if (parsed[0] !== owner(action, args)) {
    throw new Fault("bad_arguments", "That --resume token belongs to other arguments. Give the same ones as before.");
  }
  return position;
}
