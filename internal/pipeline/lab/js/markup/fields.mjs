// How to find one field inside a record, judged on the records beside it.
import {
  above,
  afterLabel,
  anyLine,
  lines,
  attribute,
  cell,
  headings,
  isHighlight,
  labelled,
  ownText,
  text,
  tidy,
  uncounted,
} from "../../../../../templates/skill/scripts/lib/dom.mjs";
import { part } from "../../../../../templates/skill/scripts/lib/kit.mjs";
import { cutOut, indexOfWords, shapeOf } from "./patterns.mjs";
import { wordsOf } from "./selectors.mjs";

/**
 * @typedef {import("./sightings.mjs").Sighting} Sighting
 * @typedef {{above?: string, sibling?: number, column?: string, label?: string, css?: string, attribute?: string, own?: boolean, pattern?: string, anyLine?: boolean}} Locator
 * @typedef {{locator: Locator, cost: number, node: Node}} Route
 *
 * @typedef {object} Context
 * @property {import("./selectors.mjs").Namer} namer
 * @property {Element} row The example's record.
 * @property {Element[]} peers The other records.
 * @property {number} span How many elements in a row make one record.
 * @property {string[]} values
 */

const routesTried = 25;

/**
 * @param {Element} row
 * @param {number} [count]
 */
export function siblingOf(row, count = 0) {
  /** @type {Element | null | undefined} */
  let element = row;
  for (let step = 0; step < count; step++) element = element?.nextElementSibling;
  return element ?? undefined;
}

/**
 * @param {Element} row
 * @param {Locator} locator
 * @returns {any}
 */
function nodeAt(row, { above: heading, sibling, column, label, css = "", pattern = "", anyLine: byLine }) {
  const start = heading ? above(row, heading) : siblingOf(row, sibling);
  if (byLine) return anyLine(start, css, pattern)?.element;
  const holder = start && column ? cell(start, column) : label ? labelled(start, label) : start;
  return (css ? holder?.querySelector?.(css) : holder) ?? undefined;
}

/**
 * @param {Element} row
 * @param {Locator} locator
 */
function valueAt(row, locator) {
  if (locator.anyLine) return anyLine(siblingOf(row, locator.sibling), locator.css ?? "", locator.pattern ?? "")?.value;
  const node = nodeAt(row, locator);
  const whole = locator.attribute ? attribute(node, locator.attribute) : locator.own ? ownText(node) : text(node);
  return locator.pattern ? part(whole, locator.pattern) : whole;
}

/**
 * The label that stands before a node, if one does.
 * @param {Node} node
 * @param {Context} context
 */
function labelBefore(node, { values }) {
  let label = node.previousSibling;
  while (label && !(label instanceof Element && label.localName !== "br")) label = label.previousSibling;
  const name = label && afterLabel(label) === node && uncounted(text(label) ?? "");
  if (
    !label ||
    !name ||
    name.length > 40 ||
    /\d{2}/.test(name) ||
    values.some((value) => indexOfWords(name, value) >= 0)
  )
    return undefined;
  const isPlain =
    label.matches("dt, th, label, strong, b, [class*=label], [class*=key], [class*=term]") || /[:：]$/.test(name);
  const pair = label.parentElement;
  // Two values side by side look like a label and its value, unless the label is marked or there are more such pairs.
  const isMarked =
    label.localName !== node.nodeName.toLowerCase() || label.className !== /** @type {any} */ (node).className;
  const isPair =
    pair?.children.length === 2 &&
    label.children.length < 2 &&
    [...(pair.parentElement?.children ?? [])].some(
      (other) => other !== pair && (isMarked || other.className === pair.className),
    );
  return isPlain || (isPair && !label.matches("a, h1, time")) ? { name, cost: isPlain ? 0.8 : 2.8 } : undefined;
}

/**
 * The ways to reach an element from the record.
 * @param {Element} element
 * @param {Context} context
 * @param {boolean} isText
 * @returns {Route[]}
 */
function routesTo(element, context, isText) {
  const { namer, row, span } = context;
  const sibling = [...Array(span).keys()].find((count) => siblingOf(row, count)?.contains(element)) ?? 0;
  const scope = siblingOf(row, sibling) ?? row;
  /** @type {Route[]} */
  const routes = [];
  /** @type {(holder: Element, base: Locator, baseCost: number) => void} */
  const addFrom = (holder, base, baseCost) => {
    for (const { css, cost } of namer.pinpoint(element, holder).slice(0, routesTried)) {
      routes.push({
        locator: { sibling, ...base, css },
        cost: baseCost + (holder === scope ? cost : css ? cost / 4 : 0),
        node: element,
      });
    }
  };
  addFrom(scope, {}, 0);
  for (
    let holder = /** @type {Element | null} */ (element);
    holder && holder !== scope;
    holder = holder.parentElement
  ) {
    const line = holder.matches("td, th") ? holder.parentElement : null;
    const isHeaded =
      scope.localName !== "tr" && line?.closest("table")?.querySelector("tr")?.matches(":not(:has(> td))");
    const names = line && (line === scope || isHeaded) ? headings(line) : [];
    const column = names.find((name) => name && cell(scope, name) === holder);
    if (column && !/\d{2}/.test(column) && names.lastIndexOf(column) === names.indexOf(column))
      addFrom(holder, { column }, isHeaded ? 2.8 : 1.2);
    const label = labelBefore(holder, context);
    if (label && labelled(scope, label.name) === holder) addFrom(holder, { label: label.name }, label.cost);
  }
  for (const node of isText ? element.childNodes : []) {
    const label = node.nodeType === Node.TEXT_NODE && labelBefore(node, context);
    if (label && labelled(scope, label.name) === node)
      routes.push({ locator: { sibling, label: label.name }, cost: label.cost - 1, node });
  }
  return routes;
}

/**
 * The ways to find a value by fixed words on its line, as in "Year: 1998" or "5 forks".
 * @param {Sighting} sighting
 * @param {string} value
 * @param {Context} context
 * @returns {Route[]}
 */
function routesByWords({ element, partly, attribute: named }, value, { namer, row, values }) {
  const holder = partly ? element : element.parentElement;
  if (named || !holder || holder === row || !row.contains(holder)) return [];
  const all = lines(holder);
  const line = all.find((one) => indexOfWords(one, value) >= 0) ?? "";
  const at = indexOfWords(line, value);
  const [before, after] = [line.slice(0, at).trim(), line.slice(at + value.length).trim()];
  if (at < 0 || values.some((other) => indexOfWords(`${before} ${after}`, other) >= 0)) return [];
  let pattern = "";
  if (after === "" && /^[\p{L} ]{1,30}[:：]$/u.test(before)) pattern = `^${before}\\s*(.*)$`;
  if (before === "" && /^\d[\d.,]*k?$/.test(value) && /^[\p{L} ]{3,30}$/u.test(after))
    pattern = `^(\\d[\\d.,]*[kKM]?)\\s*${after.replace(/(?<=\p{L}{3})(?:ies|es|s|y)$/u, "")}\\p{L}{0,3}$`;
  return (pattern ? namer.within(holder, row) : [])
    .filter(({ css }) => anyLine(row, css, pattern)?.element === holder)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 3)
    .map(({ css, cost }) => ({
      locator: { css, pattern, anyLine: true },
      cost: cost + (all.length > 1 ? -1.5 : 0.6),
      node: holder,
    }));
}

/**
 * The element, and those around it that add no text: in other records the value may lack its link or its emphasis.
 * @param {Element} element
 * @param {Context} context
 */
function wrappers(element, { row }) {
  const found = [element];
  for (
    let outer = element.parentElement;
    outer && !outer.contains(row.parentElement) && text(outer) === text(element);
    outer = outer.parentElement
  ) {
    found.push(outer);
  }
  return found;
}

/**
 * Whether other records add a badge to the element, which is no part of the value.
 * @param {any[]} nodes
 * @param {Node} example
 * @param {import("./selectors.mjs").Namer} namer
 */
function gainsBadges(nodes, example, namer) {
  const isBadge = (/** @type {Element} */ child) =>
    child.matches("span[class], small, sup, div, p, button") && !isHighlight(child) && text(child);
  const hasBadge = (/** @type {any} */ node) =>
    node instanceof Element && [...node.children].some(isBadge) && ownText(node);
  // What stands between words, or repeats an argument, is a search's highlighting.
  const isMarking = (/** @type {Element} */ child) =>
    [child.previousSibling, child.nextSibling].every((side) => side?.nodeType === Node.TEXT_NODE && text(side)) ||
    namer.values.includes(text(child)?.toLowerCase() ?? "");
  const badged = nodes.filter(hasBadge);
  const isMarked = badged.some((node) => [...node.children].some(isMarking));
  return example instanceof Element && text(example) === ownText(example) && badged.length > 0 && !isMarked;
}

/**
 * Whether a record lacks one of several like elements, so that another has moved into the example's place.
 * @param {any} found
 * @param {Element} example
 * @param {import("./selectors.mjs").Namer} namer
 */
function isNeighbour(found, example, namer) {
  if (!(found instanceof Element) || found.matches("td, th")) return false;
  const twins = (/** @type {Element} */ element) =>
    [...(element.parentElement?.children ?? [])].filter(
      (child) => child.localName === example.localName && child.className === element.className,
    );
  /** @type {(element: Element) => string} */
  const look = (element) =>
    [
      namer.iconOf(element),
      /^\W*\d|^[\p{L} ]+:/u.exec(text(element) ?? "")?.[0].replace(/\d/, "0"),
      /^\/\w+\//.exec(element.getAttribute("href") ?? ""),
    ].join();
  return (
    twins(found).length !== twins(example).length &&
    look(found) !== look(example) &&
    twins(example).some((twin) => look(twin) === look(found))
  );
}

/**
 * How well a route does in the other records, from -1 to 1.
 * @param {Route} route
 * @param {Element} inner The element that holds the example.
 * @param {string} value
 * @param {Context} context
 */
function fitOf({ locator, node }, inner, value, { namer, row, peers }) {
  if (peers.length === 0) return 0;
  /** @type {(found: any, top: Element) => string} */
  const lineage = (found, top) =>
    namer.lineage(found instanceof Element ? found : found.parentElement, siblingOf(top, locator.sibling) ?? null);
  const expected = lineage(node, row);
  let takesBadges = false;
  const scores = peers.map((peer) => {
    const found = nodeAt(peer, locator);
    const taken = valueAt(peer, locator);
    if (!taken) return found ? 0.1 : 0;
    // A wrapper is of use only where it holds the bare value, or the same kind of element.
    if (node !== inner && !locator.anyLine && node instanceof Element && found instanceof Element) {
      const kinds = [...node.children].map((own) => namer.lineage(own, node));
      const areKnown = [...found.children]
        .filter((child) => text(child) && !isHighlight(child))
        .map((child) => kinds.includes(namer.lineage(child, found)));
      takesBadges ||= areKnown.includes(true) && areKnown.includes(false);
      if (areKnown.includes(false)) return locator.column && !locator.css && !areKnown.includes(true) ? 0.8 : -0.5;
    }
    const isNamed = locator.column || locator.label || !/:nth-|^:scope|^\w+$/.test(locator.css ?? "");
    if (node instanceof Element && isNeighbour(found, node, namer)) return -0.6;
    return (
      (lineage(found, peer) === expected ? 0.8 : isNamed ? 0.3 : -0.6) + (shapeOf(taken) === shapeOf(value) ? 0.2 : 0)
    );
  });
  return scores.reduce((sum, score) => sum + score, 0) / peers.length - (takesBadges ? 0.25 : 0);
}

/**
 * Where a record strikes a value out and gives a new one, as with a reduced price, takes the new one.
 * @param {Locator} locator
 * @param {Context} context
 */
function passOverStruck(locator, { row, peers }) {
  const isStruck = (/** @type {Element} */ record) => nodeAt(record, locator)?.closest?.("del, s");
  const standing = { ...locator, css: `${locator.css}:not(del *, s *)` };
  const struck = locator.css && !isStruck(row) ? peers.filter(isStruck) : [];
  if (struck.length > 0 && struck.every((peer) => nodeAt(peer, standing))) locator.css = standing.css;
}

/**
 * Where long values are cut short and every record has the whole of its own as a tooltip, takes that.
 * @param {Locator} locator
 * @param {Context} context
 */
function preferUncut(locator, { row, peers }) {
  if (locator.attribute || locator.pattern) return;
  const shown = [row, ...peers].map((record) => [valueAt(record, locator) ?? "", record]);
  const ellipsis = /\s*(?:…|\.\.\.)$/;
  const isWhole = (/** @type {any[]} */ [value, record]) =>
    nodeAt(record, locator)?.getAttribute?.("title")?.startsWith(value.replace(ellipsis, ""));
  if (shown.some(([value]) => ellipsis.test(String(value))) && shown.every(isWhole)) locator.attribute = "title";
}

/**
 * The way to read a value that stands before its records, as the heading of a group does.
 * @param {{value: string}} example
 * @param {Sighting} sighting
 * @param {Context} context
 * @returns {Locator | undefined}
 */
export function locateAbove({ value }, { element, attribute: named, own, partly }, { namer, row, peers, values }) {
  const { body } = row.ownerDocument;
  const kind = namer.lineage(element, null);
  const selector = [...namer.within(element, body), ...namer.byPosition(element, body)]
    .filter(({ css }) => !css.includes(":scope"))
    .map(({ css, cost }) => ({ css, cost, matches: [...body.querySelectorAll(css)] }))
    .filter(({ matches }) => matches.every((match) => namer.lineage(match, null) === kind))
    // One that names this group alone would give its heading to all the later groups.
    .sort((a, b) => b.matches.length - a.matches.length || a.cost - b.cost)
    .find(({ css }) => above(row, css) === element && peers.every((peer) => above(peer, css)));
  if (!selector) return undefined;
  const locator = { above: selector.css, attribute: named, own };
  if (!partly) return locator;
  const others = peers.flatMap((peer) => valueAt(peer, locator) ?? []);
  const pattern = cutOut(valueAt(row, locator) ?? "", tidy(value), others, values);
  return pattern ? { ...locator, pattern } : undefined;
}

/**
 * The best way to read a field, with any doubt about it.
 * @param {{name: string, value: string}} example
 * @param {Sighting[]} sightings Those inside the record.
 * @param {Context} context
 */
export function locateField({ name, value: written }, sightings, context) {
  const { row, peers, values } = context;
  const value = tidy(written);
  const found = [];
  for (const sighting of sightings.slice(0, 6)) {
    const { element, attribute: named, own, partly } = sighting;
    const targets = named || own ? [element] : wrappers(element, context);
    const routes = targets.flatMap((target, depth) =>
      routesTo(target, context, !named).map((route) => ({
        ...route,
        cost: route.cost + depth * (route.locator.column || route.locator.label ? -0.1 : 0.3),
      })),
    );
    routes.push(...routesByWords(sighting, value, context));
    for (const route of routes.sort((a, b) => a.cost - b.cost).slice(0, routesTried * 2)) {
      const { locator, node } = route;
      const nodes = peers.map((peer) => nodeAt(peer, locator));
      locator.attribute = named;
      locator.own =
        !named && !locator.anyLine && node instanceof Element && (own || gainsBadges(nodes, node, context.namer));
      const whole = valueAt(row, locator) ?? "";
      if (whole.toLowerCase() !== value.toLowerCase() && !(/^(href|src)$/.test(named ?? "") && !partly)) {
        if (locator.anyLine) continue;
        locator.pattern = cutOut(
          whole,
          value,
          peers.flatMap((peer) => valueAt(peer, locator) ?? []),
          values,
        );
        if (!locator.pattern) continue;
      }
      const cue = wordsOf([locator.column, locator.label, locator.css, named].join(" "));
      const isCalledSo = wordsOf(name).some((word) =>
        cue.some((one) => one.startsWith(word) || (one.length > 2 && word.startsWith(one))),
      );
      const directness =
        node.nodeType === Node.TEXT_NODE && !locator.pattern ? Math.min(sighting.cost, 0.5) : sighting.cost;
      const cost = route.cost + directness * 2 - fitOf(route, element, value, context) * 8 - (isCalledSo ? 1.5 : 0);
      found.push({ locator, cost, element });
    }
  }
  const [best, ...rest] = found.sort((a, b) => a.cost - b.cost);
  if (!best) return undefined;
  passOverStruck(best.locator, context);
  preferUncut(best.locator, context);
  const rival = rest.find(({ element, cost }) => element !== best.element && cost < best.cost + 0.75);
  const differs = rival && peers.some((peer) => valueAt(peer, rival.locator) !== valueAt(peer, best.locator));
  return {
    locator: best.locator,
    cost: best.cost,
    /** @param {Element} peer */
    isIn: (peer) => nodeAt(peer, best.locator) !== undefined,
    doubt: differs
      ? `${name}: the example stands in two places in its record, which differ in other records. Give another record's values.`
      : undefined,
  };
}
