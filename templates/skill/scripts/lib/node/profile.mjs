// Saved logins: choosing one for a site, and keeping it as the site renews it.
import { readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeFile } from "../core/charset.mjs";
import { cookieKey, domainCovers } from "../core/cookie.mjs";
import { Fault, badArguments, excerpt } from "../core/fault.mjs";
import { Session, mergeLogins } from "../core/session.mjs";
import { inHome, savePrivately, spareHome } from "./home.mjs";

/** @typedef {import("../core/session.mjs").State} State */

/** @param {string} name */
function pathOf(name) {
  return inHome("profiles", `${name}.json`);
}

/**
 * Where a renewed login waits while its profile cannot be written. Saving the profile changes this path.
 * @param {string} name
 */
function renewalPath(name) {
  return join(spareHome(), "renewed", name, `${statSync(pathOf(name), { bigint: true }).mtimeMs}.json`);
}

/**
 * @param {string} name
 * @returns {State}
 */
function waitingRenewal(name) {
  try {
    return JSON.parse(readFileSync(renewalPath(name), "utf8"));
  } catch {
    return {};
  }
}

/**
 * Whether this is Playwright's storage state, and not another tool's export of cookies.
 * @param {any} state
 */
function isState(state) {
  const isCookie = (/** @type {any} */ cookie) =>
    ["name", "value", "domain", "path"].every((key) => typeof cookie?.[key] === "string");
  const isKnown = Boolean(state?.cookies ?? state?.origins ?? state?.forge);
  return isKnown && Boolean((state.cookies ?? []).every?.(isCookie));
}

/**
 * @param {string} name
 * @returns {State}
 */
export function loadProfile(name) {
  if (!/^\w[\w.-]*$/.test(name)) throw badArguments(`${excerpt(name)} is not a profile's name.`);
  /** @type {(fault: string) => Fault} */
  const unusable = (fault) => new Fault("login_required", `The profile ${name} ${fault}.`);
  let state;
  try {
    state = JSON.parse(decodeFile(readFileSync(pathOf(name))) ?? "");
  } catch (/** @type {any} */ error) {
    if (error.code === "ENOENT") throw unusable("does not exist");
    throw error.syscall ? error : unusable("is not valid JSON in UTF-8");
  }
  if (state?.forge?.version > 1) throw unusable("is from a newer forge");
  if (!isState(state))
    throw unusable('needs "cookies", each with a name, value, domain and path, as Playwright saves them');
  return { ...state, ...waitingRenewal(name) };
}

/** A session, and the profile that it came from. */
export class Login {
  /** @type {string | undefined} Why the renewed login could not be saved. */
  unsaved;
  #saved;

  /**
   * @param {string} [name]
   * @param {State} [state]
   */
  constructor(name, state = {}) {
    this.name = name;
    this.session = new Session(structuredClone(state));
    this.#saved = { cookies: state.cookies ?? [], origins: state.origins ?? [] };
  }

  /** Saves the login if the site has changed a part of it. Sites may do so with any reply, and accept the old one no more. */
  keepRenewed() {
    const { cookies, origins } = this.session;
    const isCookieRenewed = this.#saved.cookies.some((old) => {
      const now = cookies.find((cookie) => cookieKey(cookie) === cookieKey(old));
      return now?.value !== old.value || Math.abs(now.expires - old.expires) >= 1;
    });
    const isStorageRenewed = this.#saved.origins.some((old) => {
      const now = origins.find(({ origin }) => origin === old.origin);
      const isKept = (/** @type {"localStorage" | "sessionStorage"} */ area) =>
        (old[area] ?? []).every((item) =>
          now?.[area]?.some(({ name, value }) => name === item.name && value === item.value),
        );
      return !isKept("localStorage") || !isKept("sessionStorage");
    });
    if (isCookieRenewed || isStorageRenewed) this.save();
  }

  /** Never fails, since the run's records matter more. */
  save() {
    if (!this.name) return;
    const { cookies, origins } = this.session;
    try {
      this.#store(this.name);
      this.#saved = structuredClone({ cookies, origins });
      this.unsaved = undefined;
    } catch (/** @type {any} */ error) {
      this.unsaved = `The site renewed the login, and the profile ${this.name} could not be saved (${error.code}).`;
    }
  }

  /** @param {string} name */
  #store(name) {
    const isNew = this.#saved.cookies.length + this.#saved.origins.length === 0 && !profileNames().includes(name);
    const stored = isNew ? {} : loadProfile(name);
    const renewed = mergeLogins({ before: this.#saved, after: this.session, stored });
    const waiting = !isNew && waitingRenewal(name).cookies && renewalPath(name);
    try {
      const forge = { version: 1, ...stored.forge, userAgent: this.session.userAgent };
      savePrivately(pathOf(name), { ...stored, ...renewed, forge });
    } catch (error) {
      if (isNew) throw error;
      return savePrivately(renewalPath(name), renewed);
    }
    if (waiting) rmSync(waiting, { force: true });
  }
}

function profileNames() {
  try {
    return readdirSync(inHome("profiles")).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);
  } catch {
    return [];
  }
}

/** One damaged profile does not hide the others. */
export function readableProfiles() {
  return profileNames().flatMap((name) => {
    try {
      return { name, state: loadProfile(name) };
    } catch {
      return [];
    }
  });
}

/**
 * The origin at which a login was made, if its profile says.
 * @param {State} state
 */
function homeOf({ forge }) {
  return forge?.url ? new URL(forge.url) : undefined;
}

/**
 * @param {State} state
 * @param {string} host
 */
function covers(state, host) {
  const { hostname } = new URL(`http://${host}`);
  // Cookies ignore ports, but two ports of one machine are two sites.
  if (homeOf(state)?.hostname === hostname) return homeOf(state)?.host === host;
  return (
    state.cookies?.some(({ domain }) => domainCovers(domain, hostname)) ||
    state.origins?.some(({ origin }) => new URL(origin).host === host)
  );
}

/**
 * Whether a login may go to an action's site. An app that runs in many places takes only one made at the same origin.
 * @param {State} state
 * @param {import("../types.mjs").Action} action
 */
export function isLoginFor(state, { hosts, baseURL }) {
  const home = homeOf(state);
  return baseURL && home ? home.origin === new URL(baseURL).origin : hosts.some((host) => covers(state, host));
}

/**
 * Picks the only profile that holds a login for an action's site.
 * @param {import("../types.mjs").Action} action
 */
export function chooseProfile(action) {
  const profiles = readableProfiles();
  const fitting = profiles.filter(({ state }) => isLoginFor(state, action));
  // A login made on the site itself comes before one whose cookies merely reach it.
  const own = fitting.filter(({ state }) => action.hosts.includes(homeOf(state)?.host ?? ""));
  const candidates = own.length > 0 ? own : fitting;
  if (candidates.length === 1) return candidates[0].name;
  if (candidates.length === 0) {
    const damaged = profileNames().filter((name) => !profiles.some((profile) => profile.name === name));
    const unread = damaged.length > 0 ? ` These cannot be read: ${damaged.join(", ")}.` : "";
    throw new Fault("login_required", `This needs a login, and no profile is for ${action.hosts[0]}.${unread}`);
  }
  const listed = candidates.map(({ name, state }) => `${name} (${excerpt(state.forge?.description ?? "")})`);
  throw badArguments(`Several profiles fit. Pass --profile with one of: ${listed.sort().join(", ")}.`);
}
