// Finds the list that an example's record is in.
import { commonAncestor } from "../../../templates/skill/scripts/lib/page/prose.mjs";
import { isBefore } from "./article.mjs";
import { makeOf } from "./alignment.mjs";
import { choose, describeField } from "./choice.mjs";
import { cheapestFirst, risk, sum } from "./costs.mjs";
import { hasField, optionsAbove, optionsIn } from "./fields.mjs";
import { headingAmong, markRecords, notesAmong } from "./notes.mjs";
import { selectRows } from "./records.mjs";
import { siblingOf, valueAt } from "./routes.mjs";
import { areAlike, followersOf, leadOf, peersOf } from "./rows.mjs";

/** @typedef {import("./layouts.mjs").Example} Example */
/** @typedef {import("./layouts.mjs").Layout} Layout */
/** @typedef {import("./selectors.mjs").Namer} Namer */
/** @typedef {import("./sightings.mjs").Sighting} Sighting */
/** @typedef {{holder: Element, picks: Sighting[], cost: number}} Cluster A sighting of each example, and what holds them. */
/** @typedef {{namer: Namer, row: Element, peers: Element[], span: number}} List The example's record, and the others. */

/** @type {WeakMap<Element, Map<string, Layout | undefined>>} Several clusters lead to the same record. */
const knownLayouts = new WeakMap();

const peersJudged = 30;
const longestSpan = 4;
const anchorsTried = 12;
const clustersTried = 5;
/** A value that is only mentioned nearby may stand on its own this many levels further out. */
const widening = 3;

/**
 * The smallest elements that hold all the examples, likeliest first.
 * @param {Example[]} examples
 * @returns {Cluster[]}
 */
export function clusters(examples) {
  const [rarest] = examples.toSorted((a, b) => a.seen.length - b.seen.length);
  /** @type {Map<Element, Cluster>} */
  const found = new Map();
  for (const anchor of rarest.seen.slice(0, anchorsTried)) {
    let extra = 0;
    /** @type {(Sighting | undefined)[]} */
    let nearer = [];
    for (let scope = anchor.element; scope.parentElement && extra < widening; scope = scope.parentElement) {
      const within = scope;
      const picks = examples.map((example, index) => {
        const plainest = example === rarest ? anchor : example.seen.find(({ element }) => within.contains(element));
        return nearer[index]?.cost === plainest?.cost ? nearer[index] : plainest;
      });
      nearer = [...picks];
      if (!picks.every((pick) => pick !== undefined)) continue;
      const holder = commonAncestor(picks.map(({ element }) => element));
      const cost = sum(picks.map((pick) => pick.cost)) / picks.length + extra++ * risk.trace * 2;
      if (cost < (found.get(holder)?.cost ?? Infinity)) found.set(holder, { holder, picks, cost });
      // A value that is only hidden in an address is no reason to stop looking.
      if (picks.some((pick, index) => pick.attribute && pick.partly && !examples[index].seen[0].attribute)) extra = 0;
    }
  }
  return cheapestFirst([...found.values()]).slice(0, clustersTried);
}

/**
 * Some records from all along a list, and the first of each make, since the odd one out says most about a selector.
 * @param {Element[]} peers
 * @param {Namer} namer
 */
function sampleOf(peers, namer) {
  const step = Math.ceil(peers.length / peersJudged);
  const makes = new Set();
  return peers.filter((peer, index) => {
    if (index % step === 0) return true;
    const make = makes.size < peersJudged / 2 && makeOf(peer, namer);
    return make && !makes.has(make) && makes.add(make);
  });
}

/**
 * The part of a layout that its fields make.
 * @param {{field: any, readings: any[], doubts: string[]}[]} described
 */
export function layoutOf(described) {
  return {
    fields: described.map(({ field }) => field),
    readings: Object.fromEntries(described.map(({ field, readings }) => [field.name, readings])),
    doubts: described.flatMap(({ doubts }) => doubts),
  };
}

/**
 * @param {Example[]} examples
 * @param {List} list
 * @param {Element[]} [strangers] Peers of another layout, which count only if they have every field.
 * @returns {Layout | undefined}
 */
export function listLayout(examples, list, strangers = []) {
  const known = knownLayouts.get(list.row) ?? new Map();
  const key = [examples.map(({ name }) => name), list.peers.length, list.span, strangers.length].join();
  if (!known.has(key)) knownLayouts.set(list.row, known.set(key, findLayout(examples, list, strangers)));
  return known.get(key);
}

/**
 * @param {Example[]} examples
 * @param {List} list
 * @param {Element[]} strangers
 * @returns {Layout | undefined}
 */
function findLayout(examples, { namer, row, peers, span }, strangers) {
  const values = examples.map(({ value }) => value);
  const records = new Set([row, ...peers, ...strangers]);
  const context = { namer, row, span, records, values, peers: sampleOf([...strangers, ...peers], namer) };
  const parts = Array.from({ length: span }, (_, count) => siblingOf(row, count, records));
  const inside = examples.map(({ seen }) =>
    seen.filter(({ element }) => parts.some((part) => part?.contains(element))),
  );
  const options = examples.map((example, index) => optionsIn(example, inside[index], context));
  if (options.some(({ length }) => length === 0)) return undefined;
  const chosen = choose(options);
  const isFilled = (/** @type {Element} */ record) => chosen.every(({ locator }) => valueAt(record, locator, records));
  if (strangers.filter(isFilled).length * 2 < strangers.length) return undefined;

  // A row with few of the fields is a heading or a filler. For a bare one outside the example's own list, one field of two is too few.
  const fieldsIn = (/** @type {Element} */ peer) => chosen.filter((option) => hasField(peer, option, records)).length;
  const isOutside = (/** @type {Element} */ peer) =>
    peer.parentElement !== row.parentElement && namer.classesOf(peer).length === 0 && chosen.length === 2;
  const heading = headingAmong(
    peers,
    chosen.map(({ locator }) => locator),
    context,
  );
  const kept = peers.filter(
    (peer) => peer !== heading && fieldsIn(peer) * 2 >= chosen.length + Number(isOutside(peer)),
  );
  const others = [...kept, ...strangers];
  const wanted = new Set([row, ...others]);
  if (kept.length * longestSpan < peers.length) return undefined;
  const marks = [...chosen, ...options.flatMap((own) => own.find(({ locator }) => locator.css) ?? [])]
    .filter(
      (option) => option.locator.css && !option.locator.sibling && !option.locator.column && !option.locator.label,
    )
    .filter((option) => others.every((other) => hasField(other, option, records)))
    .map(({ locator }) => locator.css?.replace(":scope ", "") ?? "");
  const isBlank = (/** @type {Element} */ other) => fieldsIn(other) === 0;
  const selected = selectRows([row, ...kept], strangers, { namer, marks, isBlank, isExact: span > 1 });
  if (!selected) return undefined;
  const described = examples.map(({ name }, index) => describeField(name, chosen[index], options[index]));
  const matched = [...row.ownerDocument.querySelectorAll(selected.records)];
  const fillers = matched.filter((one) => !isBlank(one) && !wanted.has(one));
  const fields = described.map(({ field }) => field);
  const notes = notesAmong(others, fields, context);
  markRecords(
    fields,
    others.filter((other) => !notes.includes(other)),
    [...notes, ...fillers],
    records,
  );
  return {
    ...selected,
    ...layoutOf(described),
    context: { ...context, peers: sampleOf(others, namer) },
    single: false,
    rows: others.length - notes.length + 1,
    cost: 0,
  };
}

/**
 * A record that is several elements side by side, such as a term and its description.
 * @param {Example[]} examples
 * @param {Cluster} cluster
 * @param {Namer} namer
 */
function spanningLayout(examples, { holder, picks }, namer) {
  const children = [...holder.children];
  const places = new Map(children.map((child, index) => [child, index]));
  /** @type {(element: Element | null) => number[]} */
  const placeOf = (element) =>
    !element ? [] : places.has(element) ? [places.get(element) ?? 0] : placeOf(element.parentElement);
  const choices = examples.map(({ seen }, index) =>
    seen.filter(({ cost }) => cost <= picks[index].cost).flatMap(({ element }) => placeOf(element)),
  );
  const anchor = choices.toSorted((a, b) => a.length - b.length)[0][0] ?? 0;
  const firstLike = (/** @type {number} */ place) =>
    children.slice(0, peersJudged).findIndex((child) => areAlike(children[place], child, namer));
  // A value that the records on both sides share belongs to the side that it has in the first record.
  const remoteness = (/** @type {number} */ place) =>
    Math.abs(place - anchor) +
    (place === anchor || place < anchor === firstLike(place) < firstLike(anchor) ? 0 : longestSpan);
  const near = choices.map((own) => own.filter((place) => Math.abs(place - anchor) < longestSpan));
  const taken = near.map((own) => own.sort((a, b) => remoteness(a) - remoteness(b))[0] ?? -1);
  const start = Math.min(...taken);
  const [row, span] = [children[start], Math.max(...taken) - start + 1];
  if (!row || span < 2 || span > longestSpan || holder.localName === "tr") return undefined;
  // A record starts with a row that has its values where the example's first row has them.
  const trails = examples.flatMap(({ seen }) => {
    const element = seen.find((one) => row.contains(one.element))?.element;
    return element && element !== row ? { tag: CSS.escape(element.localName), trail: namer.lineage(element, row) } : [];
  });
  const hasValues = (/** @type {Element} */ other) =>
    trails.every(({ tag, trail }) =>
      [...other.querySelectorAll(tag)].some((one) => namer.lineage(one, other) === trail),
    );
  const alike = peersOf(row, namer).filter((other) => namer.classesOf(other)[0] === namer.classesOf(row)[0]);
  const isInRecord = (/** @type {Element} */ other) =>
    other.parentElement === holder && Math.abs(placeOf(other)[0] - start) < span;
  const peers = alike.some(isInRecord) ? alike.filter(hasValues) : alike;
  // Without a second one beside it, the record is rather the element that holds its parts.
  const isRepeated = peers.some((peer) => peer.parentElement === holder);
  return !isRepeated || peers.some(isInRecord) ? undefined : listLayout(examples, { namer, row, peers, span });
}

/**
 * Whether a table's cell is a whole record, as in a gallery.
 * @param {Element} cell
 * @param {Example[]} examples
 * @param {Namer} namer
 */
function isCard(cell, examples, namer) {
  const cells = [...(cell.parentElement?.children ?? [])];
  const isLike = (/** @type {Element} */ other) => other.children.length > 1 && areAlike(cell, other, namer);
  return examples.length > 1 && cells.length > 1 && cells.every(isLike) && !cell.closest("table")?.querySelector("th");
}

/**
 * The record around a repeated element: the outermost row, item or article that holds no other one.
 * @param {Element} row
 * @param {Element[]} peers
 */
function recordAround(row, peers) {
  let outer = row;
  while (outer.parentElement && !peers.some((peer) => outer.parentElement?.contains(peer))) outer = outer.parentElement;
  const item = outer.matches("tr, li, article") ? outer : row.closest("tr, li, article");
  return item && outer.contains(item) ? item : row;
}

/**
 * @param {Example[]} examples
 * @param {Cluster} cluster
 * @param {Namer} namer
 */
export function repeatedLayout(examples, cluster, namer) {
  const spanning = spanningLayout(examples, cluster, namer);
  if (spanning) return spanning;
  /** @type {Layout | undefined} A few links or words side by side may be only the parts of one record. */
  let parts;
  for (let inner = cluster.holder; inner.parentElement && inner.localName !== "body"; inner = inner.parentElement) {
    if (inner.matches("td, th") && !isCard(inner, examples, namer)) continue;
    const alike = peersOf(inner, namer);
    const row = alike.length > 0 ? recordAround(inner, alike) : inner;
    const list = { namer, row, peers: peersOf(row, namer), span: 1 };
    const strangers = alike.length > 0 ? leadOf(row, list.peers) : followersOf(row);
    if (list.peers.length + strangers.length === 0) continue;
    const layout = (strangers.length > 0 && listLayout(examples, list, strangers)) || listLayout(examples, list);
    if (!layout || layout.rows < 2) continue;
    if (parts) return layout.rows > parts.rows && row.matches("tr, li, article") ? layout : parts;
    if (layout.rows >= longestSpan || !row.matches("a, span")) return layout;
    parts = layout;
  }
  return parts;
}

/**
 * The readings of an example that stands before the records. Words that only repeat an argument are no field.
 * @param {Example} example
 * @param {import("./routes.mjs").Context} context
 */
function describeAbove(example, context) {
  const before = example.seen.filter(({ element }) => isBefore(element, context.row) && !element.contains(context.row));
  const sightings = before.filter(({ partly, attribute }) => !example.isArgument || (!partly && !attribute));
  // The nearest of the plainest come first.
  const tried = cheapestFirst(sightings.toReversed()).slice(0, clustersTried);
  const options = tried.flatMap((sighting) => optionsAbove(example, sighting, context));
  // A heading that changes from group to group says more than one that happens to suit the example's.
  for (const option of options) option.cost -= new Set(option.values).size > 1 ? risk.serious * 2 : 0;
  const [best] = cheapestFirst(options);
  return best && describeField(example.name, best, options);
}

/**
 * A list whose first value, or first two, stand above its records.
 * @param {Example[]} examples
 * @param {Cluster} cluster
 * @param {Namer} namer
 * @param {number} fewest How many examples must be inside a record.
 * @returns {Layout | undefined}
 */
export function groupedLayout(examples, { picks }, namer, fewest) {
  const inOrder = [...examples.keys()].sort((a, b) => (isBefore(picks[a].element, picks[b].element) ? -1 : 1));
  const layouts = [1, 2].flatMap((count) => {
    const inner = inOrder.slice(count).map((index) => examples[index]);
    const [cluster] = inner.length >= fewest ? clusters(inner) : [];
    const layout = cluster && repeatedLayout(inner, cluster, namer);
    const context = layout?.context;
    if (!layout || !context) return [];
    const described = examples.map((example) =>
      inner.includes(example)
        ? { field: layout.fields[inner.indexOf(example)], readings: layout.readings[example.name], doubts: [] }
        : describeAbove(example, context),
    );
    return described.every(Boolean) ? { ...layout, ...layoutOf(described), doubts: layout.doubts } : [];
  });
  return layouts.sort((a, b) => b.rows - a.rows)[0];
}
