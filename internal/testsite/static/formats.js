import { address, el, find, get, post } from "../../demo/sitekit/dom.js";
import { items, list, plain, show } from "./list.js";

/** @typedef {import("./list.js").Row} Row */

const ISSUES = `query Issues($filter: IssueFilter, $first: Int!, $after: String) {
  issues(filter: $filter, first: $first, after: $after) {
    edges { cursor node { number title label project milestone author { name } } }
    pageInfo { endCursor hasNextPage }
  }
}`;

let requests = 0;

/**
 * @param {Row} query
 * @returns {Promise<Row>}
 */
function jsonp(query) {
  const callback = `jsonp_${Date.now()}_${++requests}`;
  return new Promise((resolve) => {
    Object.assign(window, { [callback]: resolve });
    document.head.append(el("script", { src: address("/search.js", { ...query, callback }) }));
  });
}

/**
 * @param {string} path
 * @param {Row} query
 * @returns {Promise<string[]>}
 */
async function lines(path, query) {
  return (await (await fetch(address(path, query))).text()).split("\n").filter(Boolean);
}

/**
 * @param {string} url
 * @returns {Promise<Row>}
 */
function throughWorker(url) {
  const worker = new Worker("/static/worker.js", { type: "module" });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(url);
  });
}

/** @type {import("./list.js").Apps} */
export const formatApps = {
  jsonp: () =>
    list(async (q, page = 1) => {
      const { results, count } = await jsonp({ q, page });
      return { rows: results, next: page * 10 < count && page + 1 };
    }),

  ndjson: () => list(async (q) => ({ rows: (await lines("/api/export", { q })).map((line) => JSON.parse(line)) })),

  "guarded-json": () =>
    list(async (q, S = 0) => {
      const rows = JSON.parse((await lines("/changes/", { q, S })).slice(1).join(""));
      return { rows, next: rows.at(-1)?._more_changes && S + rows.length };
    }),

  async "graphql-cursor"() {
    await post("/graphql", { operationName: "Viewer", query: "query Viewer { viewer { name pinned { number title author label } } }" });
    await list(async (text, after = null) => {
      const { data } = await post("/graphql", { operationName: "Issues", query: ISSUES, variables: { filter: { text }, first: 10, after } });
      const { edges, pageInfo } = data.issues;
      const rows = edges.map((/** @type {Row} */ { node }) => ({ ...node, author: node.author.name }));
      return { rows, next: pageInfo.hasNextPage && pageInfo.endCursor };
    });
  },

  "rows-as-arrays": () =>
    list(async (query, start = 0) => {
      const body = new URLSearchParams({ draw: String(++requests), start, length: "10", "search[value]": query });
      const { data, recordsFiltered } = await (await fetch("/jobs/datatable", { method: "POST", body })).json();
      const rows = data.map((/** @type {string[]} */ [id, , task, worker, state]) => ({ id, task, worker, state }));
      return { rows, next: start + 10 < recordsFiltered && start + 10 };
    }),

  columnar: () =>
    list(async (contains) => {
      /** @type {{schema: {fields: Row[]}, data: {values: unknown[][]}}} */
      const { schema, data } = (await post("/api/ds/query", { datasource: "traces", query: { contains } })).frame;
      const record = (/** @type {number} */ at) => Object.fromEntries(schema.fields.map(({ name }, column) => [name, data.values[column]?.[at]]));
      return { rows: (data.values[0] ?? []).map((_, at) => record(at)) };
    }),

  "key-value-arrays": () =>
    list(async (q, page = 1) =>
      plain(await get("/api/items", { q, page }), ({ info, tags }) => ({
        ...info,
        ...Object.fromEntries(tags.map((/** @type {Row} */ tag) => [tag.key, tag.value])),
      })),
    ),

  "keyed-list": () => list(async (q) => ({ rows: Object.entries(await get("/api/tasks", { q })).map(([id, job]) => ({ id, ...job })) })),

  "highlighted-api": () =>
    list(async (q, page = 1) =>
      plain(await get("/api/items", { q, page }), ({ _formatted }) => ({
        ..._formatted,
        title: Object.assign(el("span", {}), { innerHTML: _formatted.title }),
      })),
    ),

  async "keys-are-data"() {
    const answer = await get(location.pathname.replace("/package/", "/registry/"));
    show([answer.versions[answer["dist-tags"].latest]]);
  },

  worker: () => list(async (q, page = 1) => plain(await throughWorker(address("/api/items", { q, page })))),

  "iframe-api": () => list(items(() => ({ service: new URLSearchParams(location.search).get("service") }))),

  "javascript-literal": () => show(Reflect.get(window, "tracker").issues),

  "pager-of-another-list": () => show(Reflect.get(window, "tracker").issues),

  "json-in-attribute": () => show(JSON.parse(find("#root").dataset.page ?? "").props.topics),
};
