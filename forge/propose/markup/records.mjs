// Finds a selector for a list's records.
import { isNotice, isUnseen } from "../../../templates/skill/scripts/lib/page/dom.mjs";
import { lineTag } from "../../../templates/skill/scripts/lib/page/lines.mjs";
import { anchor, cheapestFirst, risk } from "./costs.mjs";

/**
 * @typedef {import("./selectors.mjs").Selector} Selector
 *
 * @typedef {object} Clues
 * @property {import("./selectors.mjs").Namer} namer
 * @property {string[]} marks Selectors for what every record holds.
 * @property {(row: Element) => boolean} isBlank Whether a row has none of the fields, so that a run passes over it.
 * @property {boolean} [isExact] No other row may match, since a match ends a record of several rows.
 */

const exclusionsTried = 4;

/**
 * Selectors for the rows by themselves: by what they are, by what they hold, and by what they are not.
 * @param {Element[]} rows
 * @param {Clues} clues
 * @returns {Selector[]}
 */
function descriptionsOf(rows, { namer, marks }) {
  const [row] = rows;
  const fitsAll = (/** @type {Selector} */ { css }) => rows.every((other) => other.matches(css));
  const own = namer.describe(row).filter((one) => !one.css.startsWith("#") && fitsAll(one));
  const cells = ["> td", `> :nth-child(${row.children.length})`, `> td:nth-child(${row.children.length})`];
  const contents = [...(row.localName === "tr" ? cells : []), ...marks.filter((css) => !css.includes(":has"))];
  const wanted = new Set(rows);
  const others = [...(row.parentElement?.children ?? [])].filter(
    (one) => one.localName === row.localName && !wanted.has(one),
  );
  const classes = [...new Set(others.flatMap((other) => [...other.classList]))].filter((name) => namer.isSteady(name));
  const exclusions = [...classes.slice(0, exclusionsTried).map((name) => `.${CSS.escape(name)}`), ":first-child"];
  const narrowings = [
    ...contents.map((css) => `:has(${css})`),
    ...(others.length > 0 ? exclusions : []).map((css) => `:not(${css})`),
  ];
  const bases = [...own.slice(0, 2), { css: CSS.escape(row.localName), cost: anchor.look }];
  const narrowed = narrowings.flatMap((narrowing, index) =>
    bases.map(({ css, cost }) => ({ css: css + narrowing, cost: cost + risk.sign + risk.slight + index * risk.trace })),
  );
  return [...own, ...narrowed.filter(fitsAll)];
}

/**
 * The selectors that may match the rows, steadiest first.
 * @param {Element[]} rows
 * @param {Clues} clues
 */
function candidatesFor(rows, clues) {
  const [row] = rows;
  const { namer } = clues;
  const page = row.ownerDocument;
  const own = descriptionsOf(rows, clues);
  const counted = namer
    .byPosition(row.parentElement ?? page.body, page.body)
    .flatMap((above) =>
      own.map(({ css, cost }) => ({ css: `${above.css.replace(":scope", "body")} > ${css}`, cost: above.cost + cost })),
    );
  // A class that these rows share may be one that other results lack, so any child of their container is safer.
  const children = namer
    .within(row, page.documentElement, [{ css: CSS.escape(row.localName), cost: 0 }])
    .filter(({ css }) => /[.#[].* > /.test(css));
  // A bare selector would match whatever else of its kind other pages hold, nested lists included.
  const withLooseness = (/** @type {Selector} */ { css, cost }) => {
    const path = css.replace(/:has\(.*|:not\(\..*/, "");
    return {
      css,
      cost: cost + (path.includes(" > ") ? 0 : risk.slight) + (/[.#[]/.test(path) ? 0 : risk.sign + risk.slight),
    };
  };
  const all = [...namer.within(row, page.documentElement, own), ...children, ...counted].map(withLooseness);
  return cheapestFirst(all.filter(({ css }) => row.localName !== lineTag || css.includes(` > ${lineTag}`)));
}

/**
 * The best selector for the rows, and some that would take more or fewer.
 * One that also matches blank rows is better than one that counts positions.
 * @param {Element[]} rows
 * @param {Clues} clues
 */
function selectorsFor(rows, clues) {
  const page = rows[0].ownerDocument;
  const wanted = new Set(rows);
  /** @type {Selector[]} */
  const fitting = [];
  /** @type {Map<number, Selector>} By the number of their rows. */
  const differing = new Map();
  const judged = new Set();
  for (const { css, cost } of candidatesFor(rows, clues)) {
    if (fitting.some((one) => one.cost <= cost)) break;
    const matched = [...page.querySelectorAll(css)];
    const found = matched.filter((match) => wanted.has(match)).length;
    // Most candidates match the same elements as an earlier one.
    const counts = `${found} ${matched.length}`;
    if (judged.has(counts)) continue;
    judged.add(counts);
    const extra = matched.filter((match) => !wanted.has(match) && !isUnseen(match) && !isNotice(match));
    if (found === wanted.size && extra.every((match) => !clues.isExact && clues.isBlank(match)))
      fitting.push({ css, cost: cost + (extra.length > 0 ? risk.serious : 0) });
    else if (found > 1 && !differing.has(found + extra.length)) differing.set(found + extra.length, { css, cost });
  }
  const wider = [...differing].filter(([count]) => count > rows.length).sort(([a], [b]) => a - b);
  return {
    best: cheapestFirst(fitting)[0]?.css,
    wider: wider[0]?.[1].css,
    others: [...differing.values()].map(({ css }) => css),
  };
}

/**
 * Parts rows into those that stand alike, for lists that no one selector covers.
 * @param {Element[]} rows
 * @param {import("./selectors.mjs").Namer} namer
 */
function groupsOf(rows, namer) {
  /** @type {Map<string, Element[]>} */
  const groups = new Map();
  for (const row of rows) {
    const key = namer.lineage(row.parentElement ?? row, null);
    groups.set(key, groups.get(key) ?? []);
    groups.get(key)?.push(row);
  }
  return [...groups.values()];
}

/**
 * @param {Element[]} rows The example's record first.
 * @param {Element[]} strangers Records of another layout.
 * @param {Clues} clues
 * @returns {{records: string, container: string, otherRecords: string[]} | undefined}
 */
export function selectRows(rows, strangers, clues) {
  const { best, wider, others } = selectorsFor(rows, clues);
  const groups = best ? [] : groupsOf(rows, clues.namer);
  const joined = groups.length === 2 ? groups.map((group) => selectorsFor(group, clues).best) : [];
  // Where nothing singles the records out, a few rows too many are better than no list.
  const own =
    best ?? (joined.length > 0 && joined.every(Boolean) ? joined.join(", ") : clues.isExact ? undefined : wider);
  const further = strangers.length > 0 ? selectorsFor(strangers, clues).best : "";
  if (!own || further === undefined) return undefined;
  const page = rows[0].ownerDocument;
  const holders = clues.namer
    .pinpoint(rows[0].parentElement ?? page.body, page.documentElement)
    .filter(({ css }) => /[.#[]|^table|^tbody|^pre/.test(css) && !/:scope|^body\S*$/.test(css));
  return {
    records: further ? `${own}, ${further}` : own,
    container: holders[0]?.css ?? "",
    otherRecords: [...(further ? [own] : []), ...others.slice(0, 2)],
  };
}
