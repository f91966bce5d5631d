// --base-url: the same app at another address.
import { badArguments } from "../core/fault.mjs";
import { sources } from "./bundle.mjs";

/** @typedef {import("../types.mjs").Extractor} Extractor */

/**
 * @param {string} text
 * @param {string} prefix
 */
function isUnder(text, prefix) {
  return text.startsWith(prefix) && /^(?:[/?#]|$)/.test(text.slice(prefix.length));
}

/** @param {string} given */
function checkBase(given) {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash)) return url;
  throw badArguments("--base-url takes an http or https address, with no login or query.");
}

/**
 * The extractor with every address of the recorded app moved. It can reach no other host, the recorded one included.
 * @param {Extractor} extractor
 * @param {string} given
 * @returns {Extractor}
 */
export function rebase(extractor, given) {
  const { action, pageURL, lookups, request } = extractor;
  if (!action.baseURL) return extractor;
  const base = checkBase(given);
  const from = new URL(action.baseURL);
  const [oldPath, newPath] = [from, base].map(({ pathname }) => pathname.replace(/\/+$/, ""));

  /** @type {(path: string) => string} A path that has the new one already, as the site's own links do, stays. */
  const movePath = (path) =>
    isUnder(path, oldPath) && !(newPath && isUnder(path, newPath)) ? newPath + path.slice(oldPath.length) : path;
  /** @type {(url: any) => any} */
  const move = (url) =>
    typeof url === "string" && isUnder(url, from.origin) ? base.origin + movePath(url.slice(from.origin.length)) : url;
  /** @type {(kit: import("../types.mjs").Kit) => import("../types.mjs").Kit} */
  const moveKit = (kit) => ({
    ...kit,
    cookie: (/** @type {string} */ name, /** @type {string} */ url) => kit.cookie(name, move(url)),
    storage: (/** @type {any[]} */ ...[area, key, url, path]) => kit.storage(area, key, move(url), path),
  });
  /** @type {(request: import("../types.mjs").Request) => import("../types.mjs").Request} */
  const moveRequest = ({ url, headers = {}, visit, ...rest }) => ({
    ...rest,
    url: move(url),
    headers: { ...headers, origin: headers.origin && base.origin, referer: move(headers.referer) },
    visit: visit && {
      ...visit,
      steps: visit.steps?.map((step) => (step[0] === "goto" ? step.map(move) : step)),
      capture: visit.capture && { ...visit.capture, path: movePath(visit.capture.path) },
    },
  });

  const login = action.login && { ...action.login, url: move(action.login.url) };
  /** @type {Extractor} */
  const moved = {
    ...extractor,
    action: { ...action, baseURL: base.origin + newPath, hosts: [base.host], login },
    pageURL: pageURL && ((args, kit) => move(pageURL(args, kit))),
    lookups: lookups?.map((one) => ({ ...one, request: (args, kit) => moveRequest(one.request(args, moveKit(kit))) })),
    request: (args, cursor, kit) => moveRequest(request(args, cursor, moveKit(kit))),
  };
  sources.set(moved, () => sources.get(extractor)?.() ?? "");
  return moved;
}
