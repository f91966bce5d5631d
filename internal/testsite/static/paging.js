import { address, el, find, formValues, get, onSubmit, post } from "../../demo/sitekit/dom.js";
import { button, list, show, whenSeen } from "./list.js";

/** @typedef {import("./list.js").Row} Row */

const ROW_HEIGHT = 40;

/** @type {import("./list.js").Load} */
const endless = async (q, page = 1) => ({ rows: await get("/api/items", { q, page }), next: page + 1 });

/**
 * Keeps in the document only the rows that are in view.
 * @returns {Promise<void>}
 */
function virtualList() {
  const viewport = Object.assign(find("#list"), { className: "viewport" });
  /** @type {Row[]} */
  let rows = [];
  let latest = 0;
  const paint = () => {
    const first = Math.floor(viewport.scrollTop / ROW_HEIGHT);
    show(rows.slice(first, first + 10));
    find("table").style.margin = `${first * ROW_HEIGHT}px 0 ${Math.max(0, rows.length - first - 10) * ROW_HEIGHT}px`;
  };
  const search = async () => {
    const request = ++latest;
    const found = await get("/api/all", formValues());
    if (request === latest) rows = found;
    paint();
  };
  viewport.addEventListener("scroll", paint);
  onSubmit(search);
  return search();
}

/** @type {import("./list.js").Apps} */
export const pagingApps = {
  "link-header": () =>
    list(async (q, url = address("/api/v1/issues", { q })) => {
      const response = await fetch(url);
      return { rows: await response.json(), next: /<([^>]+)>; rel="next"/.exec(response.headers.get("Link") ?? "")?.[1] };
    }),

  "clamped-offset": () =>
    list(async (q, start = 0) => {
      const { messages, total } = await get("/api/messages", { q, start, limit: 50 });
      return { rows: messages, next: start + messages.length < total && start + messages.length };
    }),

  "page-token": () =>
    list(async (text, token) => {
      const answer = await post("/api/jobs/search", { text, max_results: 10, page_token: token });
      return { rows: answer.jobs ?? [], next: answer.next_page_token };
    }),

  "unpaged-first-request": () =>
    list(
      async (q, p) => {
        const { content, last } = await get("/api/items", { q, p });
        return { rows: content, next: !last && (p ?? 0) + 1 };
      },
      { control: (advance) => Object.assign(el("button", {}, el("i", { class: "icon chevron-right" })), { onclick: advance }) },
    ),

  "api-next-by-post": () =>
    list(async (q, scroll) => {
      const answer = await (scroll ? post("/api/scroll", { scroll }) : get("/api/search", { q }));
      return { rows: answer.hits, next: answer.scroll_id };
    }),

  "api-end-repeats": () => list(endless),

  "api-end-wraps": () => list(endless, { control: button("Weiter") }),

  "api-load-more": () =>
    list(
      async (q, before) => {
        const answer = await get("/api/messages", { q, before });
        return { rows: answer.messages, next: answer.has_more && answer.messages.at(-1).id };
      },
      { control: button("Load older messages"), grows: true },
    ),

  "api-infinite-scroll"() {
    find("#list").className = "tall";
    return list(
      async (q, url = address("/latest.json", { q })) => {
        const answer = (await get(url)).topic_list;
        return { rows: answer.topics, next: answer.more_topics_url };
      },
      { control: (advance) => whenSeen(el("p", {}, "Loading…"), advance), grows: true },
    );
  },

  "virtual-list": virtualList,
};
