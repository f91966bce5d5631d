// Tells whether a request asks for a list that is known, with only its position changed.
import { askingOf, declaresWrite, dispatches, hasReadingMethod, namesAction, selects } from "./asking.mjs";
import {
  actingWords,
  hasWord,
  keepingWords,
  namesList,
  passingWords,
  positionOf,
  readingWords,
  sizeWords,
  viewWords,
  wordsOf,
} from "./vocabulary.mjs";

/**
 * @typedef {import("./asking.mjs").Asking} Asking
 * @typedef {import("./asking.mjs").Member} Member
 *
 * @typedef {object} Move What a request changes of a list's position.
 * @property {string} name
 * @property {"page" | "offset" | "cursor" | "size" | undefined} by Undefined where the name says nothing.
 * @property {string | undefined} from
 * @property {string} to
 *
 * @typedef {object} Judgement
 * @property {"turn" | "unclear" | "other"} grade An unclear request has a pager's form, and a part that may do anything.
 * @property {Move} [move]
 * @property {boolean} [isElsewhere] It has another path than the list.
 *
 * @typedef {object} Context
 * @property {string[]} [values] The arguments of the visit.
 * @property {Asking[]} [offered] What the page's other links ask.
 * @property {boolean} [proved] The control has been seen to turn the page, so its counter may have left its start.
 */

/** @type {Judgement} */
const other = { grade: "other" };

/** So many other links must carry a value before it counts as part of the list's state. */
const linksThatShowState = 2;

const isNumber = (/** @type {string | undefined} */ text) => /^\d+$/.test(text ?? "");
const isMoment = (/** @type {string} */ text) => /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(text);
const isOpaque = (/** @type {string} */ text) => /^\S{12,}$/.test(text) && /\d|[a-z][A-Z]/.test(text);

/**
 * @param {import("./asking.mjs").Outgoing} request
 * @param {Asking[]} lists The requests that are known to read.
 * @param {Context} [context]
 * @returns {Judgement}
 */
export function judgeTurn(request, lists, context = {}) {
  const asked = askingOf(request);
  if (declaresWrite(asked)) return other;
  const judgements = lists.map((list) => compare(list, asked, context));
  const turns = judgements.filter(({ grade }) => grade === "turn");
  const best = turns.find(({ isElsewhere }) => !isElsewhere) ?? turns[0];
  return best ?? judgements.find(({ grade }) => grade === "unclear") ?? other;
}

/**
 * @param {Asking} list
 * @param {Asking} asked
 * @param {Context} context
 * @returns {Judgement}
 */
function compare(list, asked, context) {
  if ((list.method === "MESSAGE") !== (asked.method === "MESSAGE")) return other;
  const inPath = moveInPath(list.path, asked.path);
  const isElsewhere = list.host !== asked.host || (!inPath && bare(list.path) !== bare(asked.path));
  const moves = inPath ? [inPath] : [];
  /** @type {Member[]} */
  const strangers = [];
  for (const [place, member] of asked.members) {
    const from = list.members.get(place)?.value;
    if (from === member.value && !isElsewhere) continue;
    if (namesAction(member, asked.method)) return other;
    const move = moveOf(member, isElsewhere ? undefined : from);
    if (move) moves.push(move);
    else if (from !== undefined && from !== member.value && !isElsewhere) {
      // Another search or another order is another list.
      const isPassing = hasWord(member.name, passingWords, sizeWords) || wordsOf(member.name).length === 0;
      if (!isPassing && !(dispatches(member, asked.method) && hasWord(member.value, readingWords))) return other;
    } else if (from === undefined && !isState(member, list, asked, context)) strangers.push(member);
  }
  if (isElsewhere && hasWord(newWords(list.path, asked.path).join(" "), actingWords)) return other;

  const move = moves.find(({ by }) => by && by !== "size") ?? moves[0];
  if (!move) return isElsewhere ? other : byStrangers(strangers, asked);
  const isExplained =
    strangers.length === 0 && isPosition(move, list, asked, context) && (!isElsewhere || servesLists(list, asked));
  return { grade: isExplained ? "turn" : "unclear", move, isElsewhere };
}

/**
 * A new value under a name that says nothing may be a page's number, or the id of something to delete.
 * A link may have several. A POST that has several is a form for something else.
 * @param {Member[]} strangers
 * @param {Asking} asked
 * @returns {Judgement}
 */
function byStrangers(strangers, asked) {
  const [member, ...others] = strangers;
  if (!member || (others.length > 0 && !hasReadingMethod(asked))) return other;
  if (strangers.some((one) => dispatches(one, ""))) return other;
  return { grade: "unclear", move: { name: member.name, by: undefined, from: undefined, to: member.value } };
}

/**
 * @param {Member} member
 * @param {string | undefined} from
 * @returns {Move | undefined}
 */
function moveOf({ name, value: to }, from) {
  // ASP.NET names the page in its event.
  const event = name === "__EVENTARGUMENT" && /^Page\$(\w+)$/.exec(to);
  if (event) return { name, by: "page", from: undefined, to: event[1] === "Next" ? "2" : event[1] };
  const by = positionOf(name);
  const isCounter = by === "page" || by === "offset";
  // A button sends its caption as its value, so some put the position in its name.
  const inName = isCounter && /\[(\d+)\]$/.exec(name);
  if (inName) return { name, by, from: undefined, to: inName[1] };
  if (by && to !== "" && (!isCounter || isNumber(to))) return { name, by, from, to };
  // A name as short as "s" also holds a search's text, but nobody searches for a moment.
  if (isCounter && (name.length > 2 ? /\d/.test(to) : isMoment(to))) return { name, by: "cursor", from, to };
  if (from === undefined || hasWord(name, passingWords) || wordsOf(name).length === 0) return undefined;
  if (isNumber(from) && isNumber(to)) return { name, by: hasWord(name, sizeWords) ? "size" : undefined, from, to };
  return isOpaque(to) && (from === "" || isOpaque(from)) ? { name, by: undefined, from, to } : undefined;
}

/**
 * @param {Move} move
 * @param {Asking} list
 * @param {Asking} asked
 * @param {Context} context
 */
function isPosition({ name, by, from, to }, list, asked, { values = [], proved }) {
  if (hasReadingMethod(asked) || (asked.method === list.method && asked.path === list.path)) {
    if (by) return true;
    // Without a telling name, it is a counter that leaves its start, or a mark that the list's request had too.
    if (from !== undefined && values.includes(from)) return false;
    return isNumber(to) ? (proved || Number(from ?? 1) <= 1) && Number(to) > Number(from ?? 1) : true;
  }
  // A form says "next=1" or "before=DATE" for other ends too.
  if (by === "cursor") return /cursor|scroll|token|continuation/i.test(name) && to.length > 2;
  return (by === "page" || by === "offset") && Number(to) > 1;
}

/**
 * Whether a value that the list's own request lacked only spells out which list it is, or how to show it.
 * @param {Member} member
 * @param {Asking} list
 * @param {Asking} asked
 * @param {Context} context
 */
function isState(member, list, asked, { values = [], offered = [] }) {
  const { name, value } = member;
  if (/^(0|false|)$/.test(value) && (value === "" || !dispatches(member, asked.method))) return true;
  if (dispatches(member, asked.method)) return hasWord(value, readingWords);
  if (actingWords.has(value.toLowerCase()) && !values.includes(value) && !/sort|order/i.test(name)) return false;
  // A nameless value, as in "_=1767020400", only defeats a cache, unless it is short enough to be a button's.
  if (wordsOf(name).length === 0 && (name === "" || /^[\w.-]{6,}$/.test(value))) return true;
  if (hasWord(name, passingWords, sizeWords, viewWords) || selects(value)) return true;
  const known = [...values, ...list.path.split("/"), ...[...list.members.values()].map((one) => one.value)];
  if (value.length > 2 && known.includes(value)) return true;
  const sharing = new Set([spelling(asked)]);
  return offered.some(
    (link) => link.members.get(name)?.value === value && sharing.add(spelling(link)).size > linksThatShowState,
  );
}

/** @param {Asking} asking */
function spelling({ path, members }) {
  return JSON.stringify([path, ...members.values()]);
}

/** @param {string} path */
function bare(path) {
  return path.replace(/(?:\/index)?\.(?:html?|php)$/, "").replace(/\/+$/, "");
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {Move | undefined}
 */
function moveInPath(before, after) {
  const [old, now] = [bare(before).split(/(\d+)/), bare(after).split(/(\d+)/)];
  const differing = [...now.keys()].filter((index) => now[index] !== old[index]);
  /** @type {(lead: string, from: string | undefined, to: string) => Move} */
  const move = (lead, from, to) => ({ name: "path", by: positionOf(wordsOf(lead).at(-1) ?? ""), from, to });
  if (old.length === now.length && differing.length === 1 && differing[0] % 2 === 1) {
    return move(now[differing[0] - 1], old[differing[0]], now[differing[0]]);
  }
  if (!bare(after).startsWith(bare(before))) return undefined;
  const [, word, to] = /^[/_,-](?:(\p{L}+)[/=:_-]?)?(\d+)$/u.exec(bare(after).slice(bare(before).length)) ?? [];
  if (word)
    return positionOf(word) || word === "index" ? move(word === "index" ? "page" : word, undefined, to) : undefined;
  return to === "2" ? move("", undefined, to) : undefined;
}

/**
 * @param {string} before
 * @param {string} after
 */
function newWords(before, after) {
  return wordsOf(after).filter((word) => !wordsOf(before).includes(word));
}

/**
 * Whether another path than the list's calls itself a source of rows, as "/api/jobs" and "/load-more" do.
 * @param {Asking} list
 * @param {Asking} asked
 */
function servesLists(list, asked) {
  const words = newWords(list.path, asked.path).filter((word) => !/^(api|v|json|html|php|aspx|data|w)$/.test(word));
  const last = words.at(-1);
  if (words.some((word) => keepingWords.has(word))) return false;
  // Posting to a plural noun adds to it.
  return hasReadingMethod(asked) ? last === undefined || namesList(last) : readingWords.has(last ?? "");
}
