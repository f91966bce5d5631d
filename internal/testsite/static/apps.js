import { find, get } from "../../demo/sitekit/dom.js";
import { formatApps } from "./formats.js";
import { items, list, plain, show } from "./list.js";
import { pagingApps } from "./paging.js";

/** @typedef {import("./list.js").Row} Row */

/**
 * @param {string} text
 * @returns {string}
 */
function base64(text) {
  return btoa(String.fromCharCode(...new TextEncoder().encode(text)));
}

/**
 * Lists the issues of the project that a name leads to.
 * @param {(name: string) => Promise<string | undefined>} locate
 * @returns {Promise<void>}
 */
function projectIssues(locate) {
  return list(async (name, cursor) => {
    const project = cursor?.project ?? (name && (await locate(name)));
    if (!project) return { rows: [] };
    const { rows, next } = plain(await get(`/api/projects/${encodeURIComponent(project)}/issues`, { page: cursor?.page ?? 1 }));
    return { rows, next: next && { project, page: next } };
  });
}

/**
 * Runs a list for whoever is logged in, and sends anyone else to the login page.
 * @param {(account: Row) => string} authorization
 * @returns {unknown}
 */
function withAccount(authorization) {
  const account = localStorage.getItem("auth");
  return account ? list(items(undefined, { Authorization: authorization(JSON.parse(account)) })) : location.assign("/login");
}

/** @type {import("./list.js").Apps} */
const apps = {
  ...formatApps,
  ...pagingApps,

  "wrapped-parameter": () => list(items((q) => ({ filter: `kind = 'library' AND name ILIKE '%${q}%'` }))),
  "base64-parameter": () => list(items((q) => ({ term: base64(q) }))),
  "json-in-query": () => list(items((contains) => ({ where: JSON.stringify({ open: true, title: { contains } }) }))),
  "fragment-parameter": () => list(items(() => ({ queue: decodeURIComponent(location.hash.split("/")[2] ?? "default") }))),
  "short-parameter"() {
    const milestone = encodeURIComponent(new URLSearchParams(location.search).get("milestone") ?? "1");
    return list(async (_, page = 1) => plain(await get(`/api/v2/milestones/${milestone}/issues`, { depth: 2, page })));
  },
  "respelt-parameter": () => projectIssues(async (name) => name.toLowerCase().replaceAll(" ", "-")),
  "id-from-search": () => projectIssues(async (name) => (await get("/api/projects", { name })).projects[0]?.id),
  "clock-instant": () => list(items((q) => ({ q, time: Date.now() / 1000 }))),
  "clock-window": () =>
    list(
      items((q) => {
        const end = Date.now() * 1000;
        return { q, start: end - 3600e6, end };
      }),
    ),
  "token-from-page": () => list(items((q) => ({ q, nonce: find("#nonce").getAttribute("value") }))),

  "unfiltered-twin": () => list(async (q, page) => (await Promise.all([items()(q, page), get("/api/overview")]))[0]),
  "records-in-two-lists": () => list(async (q) => ({ rows: Object.values(await get("/api/board", { q })).flat() })),
  polling() {
    setInterval(() => get("/api/latest"), 300);
    return list(items());
  },
  "client-side-filter"() {
    /** @type {Promise<Row[]>} */
    const everyone = get("/api/all");
    return list(async (q) => ({ rows: (await everyone).filter(({ team }) => team.toLowerCase().includes(q.toLowerCase())) }));
  },
  async "detail-beside-list"() {
    await get("/api/packages");
    show([await get(location.pathname.replace("/package/", "/api/packages/"))]);
  },

  "header-from-cookie": () => list(items(undefined, { "X-XSRF-Token": /XSRF-TOKEN=(\w+)/.exec(document.cookie)?.[1] ?? "" })),
  "header-from-storage": () => withAccount(({ token }) => `Bearer ${token}`),
  "header-built-by-script": () => withAccount(({ user, token }) => `Basic ${base64(`${user}:${token}`)}`),
};

void (apps[document.body.dataset.app ?? ""] ?? (() => list(items())))();
