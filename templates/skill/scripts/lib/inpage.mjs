// The world as a page sees it, for the expression that --print-js prints.
import { gather } from "./collect.mjs";
import { Fault, explain } from "./fault.mjs";
import { storedValue } from "./kit.mjs";
import { report } from "./report.mjs";
import { checkHost } from "./site.mjs";

/**
 * @typedef {import("./types.mjs").Wire} Wire
 * @typedef {import("./types.mjs").Response} Response
 */

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {Wire} wire
 * @param {string[]} hosts
 * @returns {Promise<Response>}
 */
async function fetchWire({ url, method, headers, body, anonymous }, hosts) {
  const sameOrigin = new URL(url).origin === location.origin;
  const credentials = anonymous ? "omit" : "same-origin";
  const response = await fetch(url, { method, headers, body, credentials }).catch(() => {
    const advice = sameOrigin ? "" : ` Open a page of ${new URL(url).origin} first.`;
    throw new Fault("unreachable", `The page could not reach ${new URL(url).host}.${advice}`);
  });
  checkHost(response.url, hosts);
  const charset = /charset=["']?([\w-]+)/i.exec(response.headers.get("content-type") ?? "")?.[1];
  const isMarkup = response.headers.get("content-type")?.includes("html");
  const text = new TextDecoder(charset ?? (isMarkup && sameOrigin ? document.characterSet : undefined)).decode(
    await response.arrayBuffer(),
  );
  return { status: response.status, url: response.url, headers: Object.fromEntries(response.headers), body: text };
}

/**
 * A script cannot outlive a navigation, so it reads the page that is open, and turns it where needed.
 * @param {Wire} wire
 * @param {Record<string, any>} modules
 * @returns {Promise<Response>}
 */
async function readOpenPage({ url, visit = {} }, { target, snapshot }) {
  const { page = 1, advance, ready } = visit;
  const state = /** @type {any} */ (globalThis);
  if (page === 1 && location.href === url && state.forgeVisit?.url !== url) state.forgeVisit = { url, page };
  if (state.forgeVisit?.url !== url || ![page - 1, page].includes(state.forgeVisit.page)) {
    throw new Fault("bad_arguments", `Open ${url} afresh, then run this without --resume.`);
  }
  const before = state.forgeVisit.page < page && snapshot.snapshot();
  if (before) {
    const point = advance === "scroll" ? target.scrollOn(true) && {} : target.prepareTurn(advance, page);
    if (!point) return { status: 200, url, headers: {}, body: "", ended: true };
    if (point.x !== undefined)
      document
        .elementFromPoint(point.x, point.y)
        ?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    state.forgeVisit.page = page;
  }
  for (const began = Date.now(); Date.now() - began < 2000; await sleep(50)) {
    if (advance === "scroll" && snapshot.snapshot() === before) target.scrollOn(true);
    else if (snapshot.stillFor() > 200 && target.shows(`css=${ready}`) && snapshot.snapshot() !== before) break;
  }
  const body = snapshot.snapshot();
  return { status: 200, url, headers: {}, body, ended: body === before };
}

/**
 * @param {import("./types.mjs").Extractor} extractor
 * @param {import("./types.mjs").Kit} helpers
 * @param {Record<string, any>} modules
 * @param {{args: import("./types.mjs").Args, limit?: number, resume?: string}} input
 */
export async function runInPage(extractor, helpers, modules, { args, limit, resume }) {
  /** @type {import("./types.mjs").World} */
  const world = {
    helpersFor: () => helpers,
    send: (wire, hosts) => (wire.visit ? readOpenPage(wire, modules) : fetchWire(wire, hosts)),
    readDocument: async (_, response, values, cursor) => extractor.read(response, values, cursor, helpers),
    credentials: {
      cookie: (name) =>
        document.cookie
          .split("; ")
          .find((pair) => pair.startsWith(`${name}=`))
          ?.slice(name.length + 1),
      storage: (area, key, _, path) =>
        storedValue((area === "local" ? localStorage : sessionStorage).getItem(key), path),
    },
    now: Date.now(),
    deadline: Date.now() + 4000,
    sleep,
  };
  try {
    const outcome = await gather(extractor, args, world, { limit, resume, maxPages: 1 });
    return JSON.parse(JSON.stringify(report(extractor.action.name, outcome, outcome.items)));
  } catch (error) {
    return JSON.parse(JSON.stringify(report(extractor.action.name, { status: "failed", ...explain(error) }, [])));
  }
}
