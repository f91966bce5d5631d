// Finds the records that are like one record, and a selector for exactly those.
import { isUnseen, text } from "../../../../../templates/skill/scripts/lib/dom.mjs";
import { idOf } from "./selectors.mjs";

/** @typedef {import("./selectors.mjs").Namer} Namer */

/**
 * The kinds of element inside a record.
 * @param {Element} element
 */
function skeleton(element) {
  return new Set(
    [...element.querySelectorAll("*")]
      .slice(0, 200)
      .map((inner) => `${inner.parentElement === element ? "" : inner.parentElement?.localName} ${inner.localName}`),
  );
}

/**
 * @param {Element} row
 * @param {Element} other
 * @param {Namer} namer
 */
export function areAlike(row, other, namer) {
  if (other.localName !== row.localName || isUnseen(other)) return false;
  if (row.localName === "tr") {
    return (
      other.children.length === row.children.length &&
      Boolean(other.querySelector("td")) === Boolean(row.querySelector("td"))
    );
  }
  const [mine, theirs] = [row, other].map((element) => namer.classesOf(element));
  if (mine.length + theirs.length > 0 && mine.length * theirs.length > 0 && !mine.some((name) => theirs.includes(name)))
    return false;
  const [a, b] = [skeleton(row), skeleton(other)];
  const shared = [...a].filter((kind) => b.has(kind)).length;
  // Bare words have no structure to compare, so one with a class is not like one without.
  if (a.size === 0 && row.matches("a, span") && namer.isClassed(row) !== namer.isClassed(other)) return false;
  if (a.size === 0 || b.size === 0) return a.size + b.size <= 2 && Boolean(text(other));
  return shared >= Math.min(a.size, b.size) * 0.6 && shared >= Math.max(a.size, b.size) * 0.3;
}

/**
 * The other records: siblings, and those in further groups of the same kind, such as a list for each day.
 * @param {Element} row
 * @param {Namer} namer
 */
export function peersOf(row, namer) {
  /** @type {(element: Element) => string} */
  const setting = (element) => {
    const ids = [];
    for (let above = element.parentElement; above; above = above.parentElement)
      ids.push(namer.isSteady(idOf(above)) ? idOf(above) : "");
    const table = element.localName === "tr" && element.closest("table")?.querySelector("th")?.parentElement;
    return `${namer.lineage(element.parentElement ?? element, null)} ${ids} ${table ? text(table) : ""}`;
  };
  const own = setting(row);
  /** @type {Map<Element | null, boolean>} */
  const parents = new Map([[row.parentElement, true]]);
  return [...row.ownerDocument.querySelectorAll(CSS.escape(row.localName))].filter((other) => {
    if (!parents.has(other.parentElement))
      parents.set(other.parentElement, setting(other) === own && !other.closest("[hidden], [data-forge-hidden]"));
    return other !== row && parents.get(other.parentElement) && areAlike(row, other, namer);
  });
}

/**
 * @param {Element[]} rows
 * @param {Namer} namer
 * @param {string[]} contents Selectors for what records hold, to tell them from other rows among them.
 * @returns {{records: string, container: string} | undefined}
 */
export function selectRows(rows, namer, contents) {
  const [row] = rows;
  const page = row.ownerDocument;
  const own = namer
    .describe(row)
    .filter(({ css }) => !css.startsWith("#") && rows.every((other) => other.matches(css)));
  const narrowed = [
    ...(row.localName === "tr" ? ["> td", `> :nth-child(${row.children.length})`] : []),
    ...contents,
  ].flatMap((content, index) =>
    own.slice(0, 2).map(({ css, cost }) => ({ css: `${css}:has(${content})`, cost: cost + 2 + index / 10 })),
  );
  const parent = row.parentElement ?? page.body;
  const counted = namer.byPosition(parent, page.body).flatMap((above) =>
    [...own, ...narrowed].map(({ css, cost }) => ({
      css: `${above.css.replace(":scope", "body")} > ${css}`,
      cost: above.cost + cost,
    })),
  );
  // A class that these rows share may be one that other results lack, so any child of their container is safer.
  const children = namer
    .within(row, page.documentElement, [{ css: CSS.escape(row.localName), cost: 0 }])
    .filter(({ css }) => /[.#[].* > /.test(css));
  const wanted = new Set(rows);
  const best = [...namer.within(row, page.documentElement, [...own, ...narrowed]), ...children, ...counted]
    // A bare selector would match whatever else of its kind other pages hold, nested lists included.
    .map(({ css, cost }) => ({
      css,
      cost:
        cost +
        (css.replace(/:has\(.*/, "").includes(" > ") ? 0 : 0.6) +
        (/[.#[]/.test(css.replace(/:has\(.*/, "")) ? 0 : 2),
    }))
    .sort((a, b) => a.cost - b.cost)
    .find(({ css }) => {
      const matched = [...page.querySelectorAll(css)].filter(
        (match) =>
          !isUnseen(match) && !(match.children.length === 1 && Number(match.children[0].getAttribute("colspan")) > 1),
      );
      return matched.length === wanted.size && matched.every((match) => wanted.has(match));
    });
  if (!best) return undefined;
  const holders = namer
    .pinpoint(parent, page.documentElement)
    .filter(({ css }) => /[.#[]|^table|^tbody/.test(css) && !css.includes(":scope"));
  return { records: best.css, container: holders[0]?.css ?? "" };
}
