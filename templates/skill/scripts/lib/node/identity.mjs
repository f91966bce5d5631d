// A login in the terms of the DevTools protocol: cookies, the browser's name, and passwords.
import { isCurrent } from "../core/session.mjs";
import { loginOf, proxyOf } from "./hosts.mjs";

/** @typedef {import("../core/session.mjs").Session} Session */

/** @param {Session} login */
export function toBrowserCookies(login) {
  return login.cookies.filter(isCurrent).map(({ expires, partitionKey, ...cookie }) => ({
    ...cookie,
    expires: expires > 0 ? expires : undefined,
    partitionKey: partitionKey && {
      topLevelSite: partitionKey,
      hasCrossSiteAncestor: crossesSites(cookie, partitionKey),
    },
  }));
}

/**
 * @param {{domain: string}} cookie
 * @param {string} topLevelSite
 */
function crossesSites({ domain }, topLevelSite) {
  return !`.${domain}`.endsWith(`.${new URL(topLevelSite).hostname}`);
}

/**
 * @param {any[]} cookies
 * @returns {import("../core/cookie.mjs").Cookie[]}
 */
export function fromBrowserCookies(cookies) {
  return cookies.map(({ name, value, domain, path, expires, secure, httpOnly, sameSite = "Lax", partitionKey }) => {
    return { name, value, domain, path, expires, secure, httpOnly, sameSite, partitionKey: partitionKey?.topLevelSite };
  });
}

/**
 * Without metadata, a browser that is given a user agent sends no client hints. It fills in its own brands.
 * @param {Session} login
 */
export function identityOf({ userAgent }) {
  const platform = userAgent.includes("Windows") ? "Windows" : userAgent.includes("Macintosh") ? "macOS" : "Linux";
  return {
    userAgent,
    userAgentMetadata: { platform, platformVersion: "", architecture: "", model: "", mobile: false },
  };
}

/**
 * @param {{source: "Server" | "Proxy", origin: string}} challenge
 * @param {Session} login
 */
export function passwordFor({ source, origin }, { basic }) {
  if (source !== "Proxy") return basic?.origin === origin && { username: basic.username, password: basic.password };
  const proxy = ["https:", "http:"].map(proxyOf).find((one) => one?.origin === origin && one.username);
  return proxy && loginOf(proxy);
}
