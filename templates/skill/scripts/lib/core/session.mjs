// Cookies and storage for one run, in Playwright's storage-state format.
import { cookieKey, domainCovers, isSecure, parseCookie } from "./cookie.mjs";
import { base64, storedValue } from "./kit.mjs";

/**
 * @typedef {import("./cookie.mjs").Cookie} Cookie
 * @typedef {{name: string, value: string}} Stored
 * @typedef {{origin: string, localStorage?: Stored[], sessionStorage?: Stored[]}} Origin
 * @typedef {{origin: string, username: string, password: string}} Basic HTTP basic authentication, for one origin.
 * @typedef {{name: string, origin: string, value: string}} Key
 * @typedef {{version?: number, description?: string, url?: string, userAgent?: string, basic?: Basic, keys?: Key[]}} About
 * @typedef {{cookies?: Cookie[], origins?: Origin[], forge?: About}} State
 */

/** @param {Cookie} cookie */
export function isCurrent({ expires }) {
  return !((expires ?? -1) >= 0) || expires * 1000 > Date.now();
}

/**
 * Applies changes to a list that others may have changed meanwhile. Where both changed one member, the stored one stays:
 * whoever stored it had the login while it was valid.
 * @template T
 * @param {(T[] | undefined)[]} lists As it was, as it has become, and as it is stored.
 * @param {(member: T) => string} keyOf
 * @param {(member: T | undefined) => unknown} contentOf What the site gave, without what only extends it.
 */
function merge(lists, keyOf, contentOf) {
  const [before, after, stored] = lists.map((list) => new Map(list?.map((member) => [keyOf(member), member])));
  /** @type {(a: unknown, b: unknown) => boolean} */
  const isEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  return [...new Set([...stored.keys(), ...after.keys()])].flatMap((key) => {
    const isChanged = !isEqual(before.get(key), after.get(key));
    const isUncontested = isEqual(contentOf(before.get(key)), contentOf(stored.get(key)));
    return (isChanged && isUncontested ? after : stored).get(key) ?? [];
  });
}

/** @param {{before: State, after: State, stored: State}} logins */
export function mergeLogins({ before, after, stored }) {
  const itemsOf = (/** @type {Origin | undefined} */ one) => [one?.localStorage ?? [], one?.sessionStorage ?? []];
  return {
    cookies: merge([before.cookies, after.cookies, stored.cookies], cookieKey, (cookie) => cookie?.value).filter(
      isCurrent,
    ),
    origins: merge([before.origins, after.origins, stored.origins], ({ origin }) => origin, itemsOf),
  };
}

export class Session {
  /** @param {State} [state] */
  constructor(state = {}) {
    this.cookies = state.cookies ?? [];
    this.origins = state.origins ?? [];
    this.basic = state.forge?.basic;
    // Some sites tie a login to the browser that made it.
    this.userAgent = state.forge?.userAgent ?? "forge-skill/1";
  }

  /** @param {string} address */
  cookiesFor(address) {
    const url = new URL(address);
    return this.cookies
      .filter(isCurrent)
      .filter(({ domain, secure }) => domainCovers(domain, url.hostname) && (!secure || isSecure(url)))
      .filter(({ path }) => `${url.pathname}/`.startsWith(path.endsWith("/") ? path : `${path}/`))
      .sort((a, b) => b.path.length - a.path.length);
  }

  /** @param {string} url */
  cookieHeader(url) {
    return this.cookiesFor(url)
      .map(({ name, value }) => (name ? `${name}=${value}` : value))
      .join("; ");
  }

  /** @param {string} url */
  authorization(url) {
    const { basic } = this;
    return basic?.origin === new URL(url).origin ? `Basic ${base64(`${basic.username}:${basic.password}`)}` : undefined;
  }

  /**
   * @param {string} url
   * @param {string[]} lines Set-Cookie headers.
   */
  setCookies(url, lines) {
    for (const cookie of lines.flatMap((line) => parseCookie(line, new URL(url)) ?? [])) {
      const { name, domain, path } = cookie;
      const old = this.cookies.find((one) => one.name === name && one.domain === domain && one.path === path);
      // A renewed cookie keeps its place in the header, and its partition.
      if (old) Object.assign(old, cookie);
      else this.cookies.push(cookie);
    }
    this.cookies = this.cookies.filter(isCurrent);
  }

  /**
   * @param {string} name
   * @param {string} url
   */
  cookie(name, url) {
    return this.cookiesFor(url).find((cookie) => cookie.name === name)?.value;
  }

  /**
   * @param {"local" | "session"} area
   * @param {string} key
   * @param {string} url
   * @param {(string | number)[]} [path] Where the value is, if the item is JSON.
   */
  storage(area, key, url, path) {
    const origin = this.origins.find((stored) => stored.origin === new URL(url).origin);
    return storedValue(origin?.[`${area}Storage`]?.find(({ name }) => name === key)?.value, path);
  }
}
