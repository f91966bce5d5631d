// Lists the readings of a field that give its example back.
import { isElement, text, textPieces, tidy } from "../../../templates/skill/scripts/lib/page/dom.mjs";
import { above, shownLines } from "../../../templates/skill/scripts/lib/page/locate.mjs";
import { anchor, cheapestFirst, risk } from "./costs.mjs";
import { judge, tried } from "./judge.mjs";
import { cutsOf, formsOf, indexOfWords } from "./patterns.mjs";
import {
  contentOf,
  nodeAt,
  routesByForm,
  routesByWords,
  routesInside,
  routesTo,
  valueAt,
  wrappers,
} from "./routes.mjs";
import { wordsOf } from "./selectors.mjs";
import { routesToEvery, routesToMembers, showsSeveral } from "./several.mjs";
import { isSame } from "./sightings.mjs";

/**
 * @typedef {import("./layouts.mjs").Example} Example
 * @typedef {import("./sightings.mjs").Sighting} Sighting
 * @typedef {import("./routes.mjs").Context} Context
 * @typedef {import("./routes.mjs").Locator} Locator
 * @typedef {import("./routes.mjs").Route} Route
 * @typedef {import("./judge.mjs").Tried & {element: Element, example: string, isNamed: boolean}} Option A reading, and the sighting's element.
 */

const sightingsTried = 8;
const cutsTried = 3;
const textsJudged = 120;
/** A word no longer than this may be a part of any other, as "date" is of "update". */
const shortWord = 4;

/**
 * What can be taken from a route's node, with the cost of each way. Elements and lines come before patterns.
 * @param {Route} route
 * @param {Sighting} sighting
 * @param {string} value
 * @returns {{content: Locator, cost: number}[]}
 */
function contentsOf({ node, locator }, { attribute, picture }, value) {
  if (picture || attribute) return [{ content: { picture, attribute }, cost: 0 }];
  /** @type {{content: Locator, cost: number}[]} */
  const found = [{ content: {}, cost: 0 }];
  if (locator.label && !locator.css && !(isElement(node) && node.matches("td, dd, div, p, ul"))) {
    // Where the example is all that follows its label, another page may have two values there.
    found.push({ content: { restOfLine: true }, cost: -risk.trace });
  }
  if (!isElement(node)) return found;
  found.push({ content: { own: true }, cost: risk.slight });
  const lines = shownLines(node);
  const at = lines.findIndex((line) => indexOfWords(line, value) >= 0);
  if (at >= 0 && lines.length > 1) {
    for (const line of [at + 1, at - lines.length])
      found.push({ content: { line }, cost: Math.abs(line) * risk.slight + Number(line < 0) });
  }
  return found;
}

/**
 * A date or a price that is all of its element here may have a badge beside it on a page that nobody has seen.
 * @param {Route} route
 * @param {string} value
 * @returns {Route}
 */
function withForm(route, value) {
  const { node, locator } = route;
  const form = formsOf(value).at(-1);
  const isWhole = !(locator.attribute || locator.picture || locator.own || locator.line || locator.restOfLine);
  const isOnePiece = isElement(node) && textPieces(node).length === 1;
  return form && isWhole && isOnePiece ? { ...route, locator: { ...locator, piece: `^${form}$` } } : route;
}

/** The readings of one example. */
class Field {
  /** @type {Map<string, import("./patterns.mjs").Cut[]>} Many routes lead to the same texts. */
  #cuts = new Map();
  /** @type {Element[]} Texts are quick to judge, and their rare forms matter, so patterns see more records than routes do. */
  #many;

  /**
   * @param {Example} example
   * @param {Context} context
   */
  constructor(example, context) {
    this.example = example;
    this.value = tidy(example.value);
    this.context = context;
    const others = [...context.records].filter((record) => record !== context.row);
    this.#many = others.filter((_, index) => index % Math.ceil(others.length / textsJudged) === 0);
  }

  /**
   * The readings that take exactly the example from a route's node.
   * @param {Route} route
   * @param {Sighting} sighting
   * @returns {Route[]}
   */
  #cutsFrom(route, sighting) {
    const { peers, records, values } = this.context;
    const contents = contentsOf(route, sighting, this.value).map(({ content, cost }) => ({
      ...route,
      locator: { ...route.locator, ...content },
      cost: route.cost + cost,
      whole: contentOf(route.node, content) ?? "",
    }));
    const isAddress = sighting.picture || (sighting.attribute && !sighting.partly);
    const exact = contents.filter(({ whole }) => isAddress || isSame(whole, this.value));
    if (exact.length > 0) return peers.length > 0 ? exact : exact.map((one) => withForm(one, this.value));
    return contents.flatMap(({ whole, locator, cost, node }) => {
      if (indexOfWords(whole, this.value) < 0 || (locator.own && whole === text(node))) return [];
      const textsIn = (/** @type {Element[]} */ others) =>
        others.flatMap((other) => valueAt(other, locator, records) ?? []);
      const key = [whole, ...textsIn(peers)].join("\n");
      const cuts = this.#cuts.get(key) ?? cutsOf(whole, this.value, textsIn(this.#many), values).slice(0, cutsTried);
      this.#cuts.set(key, cuts);
      // The more text is left over, the more can go wrong in it.
      const cutting = risk.sign + risk.serious * (1 - this.value.length / whole.length);
      return cuts.map((cut) => ({
        ...route,
        locator: { ...locator, pattern: cut.pattern },
        cost: cost + cutting + cut.cost,
      }));
    });
  }

  /**
   * @param {Sighting} sighting
   * @returns {Route[]}
   */
  #routes({ element, attribute, picture }) {
    const { context } = this;
    if (attribute || picture) return routesTo(element, context);
    const around = wrappers(element, context.row);
    // Under a heading or a label, the outermost is the whole of what that names.
    const routes = around.flatMap((target, depth) =>
      routesTo(target, context).map((route) => ({
        ...route,
        isHooked: route.cost < anchor.id,
        cost: route.cost + depth * (route.locator.css ? risk.step : 0),
      })),
    );
    const isStruck = context.peers.some((peer) => peer.querySelector("del, s"));
    const standing = routes
      .filter(({ locator }) => isStruck && locator.css)
      .map((route) => ({
        ...route,
        locator: { ...route.locator, css: `${route.locator.css}:not(del, s, del *, s *)` },
      }));
    return [...routes, ...standing, ...routesInside(element, context)];
  }

  /**
   * @param {Sighting} sighting
   * @returns {Route[]}
   */
  #byWords({ element, attribute, picture }) {
    const outermost = wrappers(element, this.context.row).at(-1) ?? element;
    const holders = attribute || picture ? [] : [element, outermost.parentElement ?? []].flat();
    return holders.flatMap((holder) => routesByWords(holder, this.value, this.context));
  }

  /**
   * @param {Sighting} sighting
   * @returns {Route[]}
   */
  #ofOne(sighting) {
    const readings = this.#routes(sighting).flatMap((route) => this.#cutsFrom(route, sighting));
    // A tooltip has the whole of a value that is cut short.
    const tooltips = readings
      .filter(
        ({ node, locator }) =>
          !locator.pattern && !locator.attribute && contentOf(node, { attribute: "title" }) === this.value,
      )
      .map((route) => ({ ...route, locator: { ...route.locator, attribute: "title" }, cost: route.cost + risk.sign }));
    const byForm = sighting.attribute ? [] : routesByForm(sighting.element, this.value, this.context);
    return [...readings, ...tooltips, ...this.#byWords(sighting), ...byForm];
  }

  /**
   * @param {Sighting} sighting
   * @returns {Route[]}
   */
  #ofSeveral(sighting) {
    const { element, attribute, picture, partly } = sighting;
    const { context, example } = this;
    const texts = this.#routes(sighting).flatMap((route) =>
      contentsOf(route, sighting, this.value).map(({ content, cost }) => ({
        ...route,
        locator: { ...route.locator, ...content },
        cost: route.cost + cost + risk.sign,
      })),
    );
    const afterWords = shownLines(element).flatMap((line) =>
      routesByWords(element, line.replace(/^[^:]*:\s*/, ""), context),
    );
    const content = { attribute, picture, own: !attribute && !picture && !isSame(text(element), this.value) };
    const routes = [
      ...(partly ? [] : routesToEvery(element, content, context)),
      ...routesToMembers([...texts, ...afterWords], this.value, context),
    ];
    return routes.filter(({ locator }) => {
      const members = /** @type {string[]} */ (valueAt(context.row, locator, context.records) ?? []);
      return (example.more ?? []).every((more) => members.some((one) => isSame(one, tidy(more)) || one.endsWith(more)));
    });
  }

  /**
   * @param {Sighting[]} sightings
   * @param {(sighting: Sighting) => Route[]} readingsAt
   * @returns {Option[]}
   */
  #ranked(sightings, readingsAt) {
    const name = wordsOf(this.example.name);
    const options = sightings.slice(0, sightingsTried).flatMap((sighting) =>
      readingsAt(sighting).map((route) => {
        const { column, label, css, attribute, pattern } = route.locator;
        const isHeading = sighting.element.closest("h1, h2") && !sighting.partly && !label;
        const cues = wordsOf(
          [column, label, css, isHeading ? "title name" : "", attribute, pattern?.replace(/\\./g, " ")].join(" "),
        );
        const isNamed = name.some((word) =>
          cues.some(
            (cue) =>
              (word.length > shortWord ? cue.includes(word) : cue.startsWith(word)) ||
              (cue.length > 2 && word.startsWith(cue)),
          ),
        );
        // A cut at a word may be at this record's own, whatever its label says.
        const cutsAtWord = wordsOf(pattern?.replace(/\\./g, " ") ?? "").length > 0;
        const isCalledSo = name.length > 0 && !cutsAtWord && wordsOf(column ?? label ?? "").join() === name.join();
        const cost = route.cost + sighting.remoteness * 2 - (isCalledSo ? anchor.position : isNamed ? risk.sign : 0);
        return {
          ...tried(route, this.context),
          cost,
          isNamed,
          element: sighting.element,
          example: this.value,
        };
      }),
    );
    judge(options, this.value, this.context);
    return cheapestFirst(options);
  }

  /**
   * The readings, best first.
   * @param {Sighting[]} sightings
   */
  options(sightings) {
    if (this.example.list) return this.#ranked(sightings, (sighting) => this.#ofSeveral(sighting));
    const options = this.#ranked(sightings, (sighting) => this.#ofOne(sighting));
    const [best] = options;
    const direct = options.find(({ node, element }) => node === element && element === best.element);
    const isPlain = direct && !direct.locator.pattern && !direct.locator.attribute && !this.example.plain;
    if (!isPlain || !showsSeveral(best.element, direct.nodes, this.context)) return options;
    const own = sightings.filter(({ element }) => element === best.element);
    return [...this.#ranked(own, (sighting) => this.#ofSeveral(sighting)), ...options];
  }
}

/**
 * The readings of a field inside a record, best first.
 * @param {Example} example
 * @param {Sighting[]} sightings Those inside the record.
 * @param {Context} context
 */
export function optionsIn(example, sightings, context) {
  return new Field(example, context).options(sightings);
}

/**
 * The readings of a value that stands before its records, as the heading of a group does.
 * @param {Example} example
 * @param {Sighting} sighting
 * @param {Context} context
 * @returns {Option[]}
 */
export function optionsAbove(example, sighting, context) {
  const { namer, row, peers, values, records } = context;
  const { element, attribute } = sighting;
  const { body } = row.ownerDocument;
  const value = tidy(example.value);
  const path = namer.tagsTo(element, null);
  const selectors = [...namer.within(element, body), ...namer.byPosition(element, body)]
    .filter(({ css }) => !css.includes(":scope"))
    .map(({ css, cost }) => ({ css, cost, matches: [...body.querySelectorAll(css)] }))
    .filter(({ matches }) =>
      matches.every((match) => namer.tagsTo(match, null) === path && !namer.areClassedApart(match, element)),
    )
    // One that names this group alone would give its heading to all the later groups.
    .sort((a, b) => b.matches.length - a.matches.length || a.cost - b.cost);
  const selector = selectors.find(({ css }) => above(row, css) === element && peers.every((peer) => above(peer, css)));
  if (!selector) return [];
  const start = { node: element, locator: { above: selector.css }, cost: selector.cost + sighting.remoteness * 2 };
  const routes = contentsOf(start, { ...sighting, attribute }, value).flatMap(({ content, cost }) => {
    const locator = { ...start.locator, ...content };
    const whole = contentOf(element, content) ?? "";
    if (isSame(whole, value)) return { ...start, locator, cost: start.cost + cost };
    const others = peers.flatMap((peer) => valueAt(peer, locator, records) ?? []).filter((other) => other !== whole);
    const cuts = cutsOf(whole, value, [...new Set(others)], values).slice(0, 1);
    const cutting = start.cost + cost + risk.sign + risk.serious * (1 - value.length / whole.length);
    return cuts.map(({ pattern, cost: own }) => ({ ...start, locator: { ...locator, pattern }, cost: cutting + own }));
  });
  return routes.map((route) => ({ ...tried(route, context), element, example: value, isNamed: false }));
}

/**
 * Whether a record has a field's node.
 * @param {Element} record
 * @param {Option} option
 * @param {Set<Element>} records
 */
export function hasField(record, { locator }, records) {
  return nodeAt(record, locator, records) !== undefined;
}
