// Works out, from one record's values, how to read all the records in a page.
import { headings, isHighlight, ownText, parse, text } from "../../../../../templates/skill/scripts/lib/dom.mjs";
import { articleOpenedBy } from "./article.mjs";
import { locateAbove, locateField, siblingOf } from "./fields.mjs";
import { areAlike, peersOf, selectRows } from "./rows.mjs";
import { Namer, commonAncestor, wordsOf } from "./selectors.mjs";
import { Reading } from "./sightings.mjs";

/**
 * @typedef {import("./sightings.mjs").Sighting} Sighting
 * @typedef {{name: string, value: string, plain?: boolean, seen: Sighting[]}} Example
 * @typedef {{records: string, container?: string, single: boolean, fields: any[], rows: number, length?: number, doubts: string[], cost: number, context?: import("./fields.mjs").Context}} Layout
 */

const peersJudged = 30;
const longestSpan = 4;

/**
 * The smallest elements that hold all the examples, likeliest first.
 * @param {Example[]} examples
 */
function clusters(examples) {
  const [rarest] = examples.toSorted((a, b) => a.seen.length - b.seen.length);
  /** @type {Map<Element, {picks: Sighting[], cost: number}>} */
  const found = new Map();
  for (const anchor of rarest.seen.slice(0, 12)) {
    // A value that is only mentioned nearby may stand on its own a little further out.
    for (
      let scope = /** @type {Element | null} */ (anchor.element), extra = 0;
      scope && extra < 3;
      scope = scope.parentElement
    ) {
      const within = scope;
      const picks = examples.map((example) =>
        example === rarest ? anchor : example.seen.find(({ element }) => within.contains(element)),
      );
      if (!picks.every((pick) => pick !== undefined)) continue;
      const holder = commonAncestor(picks.map(({ element }) => element));
      const cost = picks.reduce((sum, pick) => sum + pick.cost, 0) / picks.length + extra++ * 0.1;
      if (cost < (found.get(holder)?.cost ?? Infinity)) found.set(holder, { picks, cost });
    }
  }
  return [...found]
    .map(([holder, cluster]) => ({ holder, ...cluster }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 5);
}

/**
 * Some records from all along a list, and the first of each make, since the odd one out says most about a selector.
 * @param {Element[]} peers
 */
function sampleOf(peers) {
  const step = Math.ceil(peers.length / peersJudged);
  const makes = new Set();
  return peers.filter((peer, index) => {
    const make = [...peer.querySelectorAll("*")].map(({ localName }) => localName).join();
    const isNew = makes.size < peersJudged / 2 && !makes.has(make) && makes.add(make);
    return isNew || index % step === 0;
  });
}

/**
 * @param {Example[]} examples
 * @param {Omit<import("./fields.mjs").Context, "values">} context
 * @returns {Layout | undefined}
 */
function listLayout(examples, { namer, row, peers, span }) {
  const parts = Array.from({ length: span }, (_, count) => siblingOf(row, count));
  const context = {
    namer,
    row,
    span,
    peers: sampleOf(peers),
    values: examples.map(({ value }) => value),
  };
  const located = examples.map((example) =>
    locateField(
      example,
      example.seen.filter(({ element }) => parts.some((one) => one?.contains(element))),
      context,
    ),
  );
  if (!located.every((field) => field !== undefined)) return undefined;
  const records = peers.filter(
    (peer) =>
      located.filter(({ isIn }) => isIn(peer)).length * 2 >=
      located.length + (located.length === 2 ? 0.5 * Number(peer.parentElement !== row.parentElement) : 0),
  );
  if (records.length * 2 < peers.length) return undefined;
  const contents = located.flatMap(({ locator, isIn }) =>
    locator.css && !locator.sibling && !locator.column && !locator.label && records.every(isIn)
      ? [locator.css.replace(":scope ", "")]
      : [],
  );
  const selected = selectRows(
    [row, ...records],
    namer,
    contents.filter((css) => !css.includes(":has")),
  );
  return (
    selected && {
      ...selected,
      context: { ...context, peers: sampleOf(records) },
      single: false,
      rows: records.length + 1,
      fields: located.map(({ locator }, index) => ({ name: examples[index].name, type: "string", ...locator })),
      doubts: located.flatMap(({ doubt }) => doubt ?? []),
      cost: 0,
    }
  );
}

/**
 * A record that is several elements side by side, such as a term and its description.
 * @param {Example[]} examples
 * @param {{holder: Element, picks: Sighting[]}} cluster
 * @param {Namer} namer
 */
function spanningLayout(examples, { holder, picks }, namer) {
  const children = [...holder.children];
  const placeOf = (/** @type {Sighting} */ { element }) => children.findIndex((child) => child.contains(element));
  const choices = examples.map(({ seen }, index) =>
    seen.filter(({ cost }) => cost <= picks[index].cost).flatMap((one) => (placeOf(one) < 0 ? [] : placeOf(one))),
  );
  const anchor = choices.toSorted((a, b) => a.length - b.length)[0][0] ?? 0;
  const firstLike = (/** @type {number} */ place) =>
    children.findIndex((child) => areAlike(children[place], child, namer));
  // A value that the records on both sides share belongs to the side that it has in the first record.
  const remoteness = (/** @type {number} */ place) =>
    Math.abs(place - anchor) + (place < anchor === firstLike(place) < firstLike(anchor) ? 0 : longestSpan);
  const places = choices.map((own) => own.toSorted((a, b) => remoteness(a) - remoteness(b))[0] ?? -1);
  const row = children[Math.min(...places)];
  const span = Math.max(...places) - Math.min(...places) + 1;
  if (!row || span < 2 || span > longestSpan) return undefined;
  const isLike = (/** @type {Element} */ other) =>
    areAlike(row, other, namer) && namer.lineage(other, holder) === namer.lineage(row, holder);
  const peers = children.filter((child) => child !== row && isLike(child));
  const overlaps = peers.some((peer) => Math.abs(children.indexOf(peer) - children.indexOf(row)) < span);
  return peers.length === 0 || overlaps ? undefined : listLayout(examples, { namer, row, peers, span });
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
 * @param {Example[]} examples
 * @param {{holder: Element, picks: Sighting[]}} cluster
 * @param {Namer} namer
 */
function repeatedLayout(examples, cluster, namer) {
  const spanning = spanningLayout(examples, cluster, namer);
  if (spanning) return spanning;
  for (let row = cluster.holder; row.parentElement && row.localName !== "body"; row = row.parentElement) {
    const peers = row.matches("td, th") && !isCard(row, examples, namer) ? [] : peersOf(row, namer);
    if (peers.length === 0) continue;
    // The record is the outermost element that holds no other one.
    let outer = row;
    while (outer.parentElement && !peers.some((peer) => outer.parentElement?.contains(peer)))
      outer = outer.parentElement;
    const alone = outer.matches("tr, li, article") || outer === row ? outer : (row.closest("tr, li, article") ?? row);
    const record = outer.contains(alone) ? alone : row;
    const layout = listLayout(examples, {
      namer,
      row: record,
      peers: record === row ? peers : peersOf(record, namer),
      span: 1,
    });
    if (layout && layout.rows > 1) return layout;
  }
  return undefined;
}

/**
 * A list whose first value, or first two, stand above its records.
 * @param {Example[]} examples
 * @param {{picks: Sighting[]}} cluster
 * @param {Namer} namer
 * @param {number} fewest How many examples must be inside a record.
 * @returns {Layout | undefined}
 */
function groupedLayout(examples, { picks }, namer, fewest) {
  /** @type {(a: Element, b: Element) => boolean} */
  const isBefore = (a, b) => b.compareDocumentPosition(a) === Node.DOCUMENT_POSITION_PRECEDING;
  const inOrder = [...examples.keys()].sort((a, b) => (isBefore(picks[a].element, picks[b].element) ? -1 : 1));
  const layouts = [1, 2].flatMap((count) => {
    const inner = inOrder.slice(count).map((index) => examples[index]);
    const [cluster] = inner.length >= fewest ? clusters(inner) : [];
    const layout = cluster && repeatedLayout(inner, cluster, namer);
    const context = layout?.context;
    if (!layout || !context) return [];
    const fields = examples.map((example) => {
      if (inner.includes(example)) return layout.fields[inner.indexOf(example)];
      const sighting = example.seen.findLast(
        ({ element, cost }) => cost <= example.seen[0].cost && isBefore(element, context.row),
      );
      const locator = sighting && locateAbove(example, sighting, context);
      return locator && { name: example.name, type: "string", ...locator };
    });
    return fields.includes(undefined) ? [] : { ...layout, fields };
  });
  return layouts.sort((a, b) => b.rows - a.rows)[0];
}

/**
 * @param {Example[]} examples
 * @param {{holder: Element, picks: Sighting[]}} cluster
 * @param {Namer} namer
 * @returns {Layout | undefined}
 */
function singleLayout(examples, { holder, picks }, namer) {
  const { body } = holder.ownerDocument;
  const context = { namer, row: body, peers: [], span: 1, values: examples.map(({ value }) => value) };
  let length;
  const fields = examples.map((example, index) => {
    const others = picks.filter((_, other) => other !== index).map(({ element }) => element);
    const article = example.plain ? undefined : articleOpenedBy(example, others);
    if (article) {
      length = article.length;
      return { name: example.name, type: "string", as: "markdown", css: namer.pinpoint(article.element, body)[0]?.css };
    }
    const near = example.seen.map((sighting) => ({
      ...sighting,
      cost: sighting.cost + (holder.contains(sighting.element) ? 0 : 0.5),
    }));
    const located = locateField(
      example,
      near.sort((a, b) => a.cost - b.cost),
      context,
    );
    return located && { name: example.name, type: "string", ...located.locator };
  });
  return fields.includes(undefined)
    ? undefined
    : { records: "body", single: true, fields, rows: 1, length, doubts: [], cost: 0 };
}

/**
 * @param {Example[]} examples
 * @param {Namer} namer
 * @param {string} expect
 */
function layoutsFor(examples, namer, expect) {
  /** @type {Layout[]} */
  const layouts = [];
  /** @type {(layout: Layout | undefined, cost: number) => void} */
  const add = (layout, cost) => void (layout && layouts.push({ ...layout, cost }));
  for (const cluster of clusters(examples)) {
    const { holder, cost } = cluster;
    const plain = repeatedLayout(examples, cluster, namer);
    // Without a word from the author, a heading and one labelled value are a page about one thing.
    const fewest = expect === "list" && !plain ? 1 : 2;
    const grouped =
      expect === "single" || holder.matches("tr, li") ? undefined : groupedLayout(examples, cluster, namer, fewest);
    const isGrouped =
      grouped &&
      grouped.rows > (plain?.rows ?? 1) &&
      (expect === "list" || grouped.fields.every(({ label }) => !label));
    const repeated = isGrouped ? grouped : plain;
    const isWeak = examples.length === 1 && (expect === "single" || (expect === "" && holder.matches("p")));
    add(repeated, cost + (isWeak ? 3 : expect === "single" ? 1 : -1.5) - Math.min(repeated?.rows ?? 0, 20) / 40);
    if (repeated && !isWeak && expect !== "single") continue;

    const lone = holder.closest("tr, li") ?? (expect === "list" ? (holder.closest("article") ?? holder) : undefined);
    const isTabular = lone?.localName === "tr" && headings(lone).length > 1;
    if (!repeated && lone && lone.localName !== "body" && (isTabular || expect === "list")) {
      const layout = listLayout(examples, { namer, row: lone, peers: [], span: 1 });
      add(layout && { ...layout, single: expect === "single" }, cost + (lone.matches("tr, li") ? -0.5 : 0.5));
    }
    add(singleLayout(examples, cluster, namer), cost + (repeated && !isWeak ? 4 : expect === "list" ? 1 : 0));
  }
  return layouts.sort((a, b) => a.cost - b.cost);
}

/**
 * Makes up examples for a list that nobody pointed at: the texts of its fullest record.
 * @param {Element[]} rows
 * @param {Namer} namer
 * @returns {Example[]}
 */
function examplesIn(rows, namer) {
  const leavesOf = (/** @type {Element} */ row) =>
    [row, ...row.querySelectorAll("*")].filter(
      (element) =>
        /[\p{L}\p{N}]/u.test(ownText(element) ?? "") &&
        !isHighlight(element) &&
        !element.closest("script, style, svg, button, [hidden], [data-forge-hidden]"),
    );
  const row = rows.slice(0, 20).reduce((best, next) => (leavesOf(next).length > leavesOf(best).length ? next : best));
  const used = new Set();
  /** @type {(words: string[]) => string} */
  const unique = (words) => {
    const stem = words.slice(0, 3).join("_") || "text";
    let name = stem;
    for (let count = 2; used.has(name); count++) name = `${stem}_${count}`;
    return used.add(name) && name;
  };
  const examples = leavesOf(row)
    .slice(0, 20)
    .map((element) => {
      const holder = element.closest("td, th");
      const heading = holder?.parentElement === row ? headings(row)[[...row.children].indexOf(holder)] : "";
      const byTag = element.closest("h1, h2, h3, h4") ? "title" : { time: "date", a: "title" }[element.localName];
      const name = unique(wordsOf(heading || namer.classesOf(element).at(-1) || byTag || ""));
      return {
        name,
        value: ownText(element) ?? "",
        seen: [{ element, cost: 0, own: ownText(element) !== text(element) }],
      };
    });
  const link = [row, ...row.querySelectorAll("a[href]")].find(
    (element) => element.matches("a[href]:not([href^='#'])") && text(element),
  );
  const address = link && {
    name: unique(["url"]),
    value: /** @type {HTMLAnchorElement} */ (link).href,
    seen: [{ element: link, cost: 0, attribute: "href" }],
  };
  return address ? [...examples, address] : examples;
}

/**
 * The page's lists, the one with the most to say first.
 * @param {Reading} reading
 * @param {Namer} namer
 */
function mainLists(reading, namer) {
  const lists = reading.elements.flatMap((parent) => {
    const children = [...parent.children].filter((child) => reading.textOf(child));
    const middle = children[Math.floor(children.length / 2)];
    if (
      children.length < 2 ||
      reading.isAside(parent) ||
      parent.closest("select, tr, thead, p, pre") ||
      middle.matches("p, option")
    )
      return [];
    const rows = children.filter((child) => areAlike(middle, child, namer));
    const lengths = rows.map((row) => reading.textOf(row).length).sort((a, b) => a - b);
    const parts = Math.min(middle.querySelectorAll("*").length + 1, 8);
    return rows.length < 2
      ? []
      : [{ rows, weight: (rows.length - 1) * Math.min(lengths[Math.floor((rows.length - 1) / 2)], 200) * parts }];
  });
  return lists
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 3)
    .flatMap(({ rows }) => {
      const examples = examplesIn(rows, namer);
      const row = rows.find((one) => one.contains(examples[0]?.seen[0].element));
      return (row && listLayout(examples, { namer, row, peers: peersOf(row, namer), span: 1 })) ?? [];
    });
}

/** @param {{page: any, examples: Example[] | null, arguments: string[] | null, expect: string}} question */
export function findLayouts(question) {
  const reading = new Reading(parse(question.page));
  const examples = (question.examples ?? []).map((example) => ({ ...example, seen: reading.sightings(example.value) }));
  const namer = new Namer([...examples.map(({ value }) => value), ...(question.arguments ?? [])]);
  const missing = examples.filter(({ seen }) => seen.length === 0).map(({ name }) => name);
  if (missing.length > 0) return { missing };
  const layouts =
    examples.length > 0 ? layoutsFor(examples, namer, question.expect).slice(0, 3) : mainLists(reading, namer);
  return { layouts: layouts.map((layout) => ({ ...layout, context: undefined })) };
}
