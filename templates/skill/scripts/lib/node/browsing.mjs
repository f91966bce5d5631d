// What a run needs a browser for: visiting pages, and parsing markup.
import { extractorCode, portableCode } from "./bundle.mjs";
import { Chromium } from "./chromium.mjs";
import { received } from "../page/remote.mjs";
import { PageVisit } from "./visit.mjs";

/** @typedef {import("../types.mjs").Response} Response */

/** A run compares two lists at once when it checks a login. */
const mostIdleVisits = 2;

export class Browsing {
  /** @type {Map<object, string>} The global name of each extractor in the parsing tab. */
  #installed = new Map();
  /** @type {{visit: PageVisit, key: string, login: object}[]} Visits that may go on to their next page. */
  #idle = [];
  /** @type {Promise<{session: string}> | undefined} */
  #parser;

  /** @param {Chromium} chromium */
  constructor(chromium) {
    this.chromium = chromium;
  }

  static async launch() {
    const browsing = new Browsing(new Chromium());
    await browsing.evaluate("0").catch(async (error) => {
      await browsing.close();
      throw error;
    });
    return browsing;
  }

  /**
   * Evaluates in a blank tab, which never loads a site.
   * @param {string} expression
   */
  async evaluate(expression) {
    const { session } = await (this.#parser ??= this.chromium.openTab());
    return this.chromium.evaluate(session, expression);
  }

  /** @type {import("../types.mjs").World["readDocument"]} */
  async readDocument(extractor, response, args, cursor) {
    let name = this.#installed.get(extractor);
    let install = "";
    if (!name) {
      this.#installed.set(extractor, (name = `extractor${this.#installed.size}`));
      const shared =
        this.#installed.size === 1 ? `globalThis.modules = (() => {\n${portableCode()}\nreturn modules;})();` : "";
      const reader = `(() => {\n${extractorCode(extractor)}\nreturn modules.remote.reader(extractor, helpers);})()`;
      install = `${shared}globalThis.${name} = ${reader};`;
    }
    return received(await this.evaluate(`${install}${name}(${JSON.stringify({ response, args, cursor })})`));
  }

  /**
   * @param {import("../types.mjs").Wire} wire
   * @param {string[]} hosts
   * @param {import("../core/session.mjs").Session} login
   * @param {number} deadline
   * @returns {Promise<Response>}
   */
  async visit(wire, hosts, login, deadline) {
    const { page = 1, ...plan } = wire.visit ?? {};
    const key = JSON.stringify([wire.url, plan]);
    const kept = this.#idle.findIndex(
      (idle) => idle.key === key && idle.login === login && idle.visit.page === page - 1,
    );
    const visit =
      kept < 0 ? await PageVisit.prepare(this.chromium, wire, hosts, login) : this.#idle.splice(kept, 1)[0].visit;
    visit.tab.deadline = deadline;
    try {
      let response;
      if (kept < 0) {
        const language = wire.headers["accept-language"];
        if (language) await visit.tab.call("Network.setExtraHTTPHeaders", { headers: { "Accept-Language": language } });
        await visit.begin();
        response = await visit.answer();
      }
      while (visit.page < page && (!response || response.status < 400)) {
        if (!(await visit.advance())) return { status: 200, url: wire.url, headers: {}, body: "", ended: true };
        response = await visit.answer();
      }
      return /** @type {Response} */ (response);
    } finally {
      // A visit that failed may have renewed the login too. A browser that has died has nothing to give back.
      await visit.tab.exportTo(login).catch(() => {});
      this.#idle.push({ visit, key, login });
      for (const { visit: oldest } of this.#idle.splice(0, this.#idle.length - mostIdleVisits)) {
        oldest.tab.close().catch(() => {});
      }
    }
  }

  close() {
    return this.chromium.close();
  }
}
