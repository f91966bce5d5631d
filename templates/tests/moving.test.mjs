// Sites that change under a run, or answer otherwise than they did when the skill was made.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gather } from "../skill/scripts/lib/core/collect.mjs";
import * as helpers from "../skill/scripts/lib/core/kit.mjs";

const goods = (count, kind = "desk") =>
  Array.from({ length: count }, (_, n) => ({ id: 100 + n, name: `${kind} ${n}`, maker: `Works ${n}` }));
const cut = (rows, page) => rows.slice(page * 10 - 10, page * 10);
const shown = (rows) => rows.map(({ name, maker }) => ({ name, maker }));
const desks = goods(47);

/** Runs an action on a live site, which is given the request's query and answers with a body or [body, status]. */
function run(site, { paging, lookups, next, q = "desk" } = {}) {
  const extractor = {
    action: {
      name: "list",
      source: "api",
      hosts: ["shop.test"],
      params: [{ name: "q", example: "lamp" }],
      search: "q",
      fields: ["name", "maker"],
      paging: { kind: "page", size: 10, ends: "empty", ...paging },
    },
    lookups,
    request: ({ q, token }, page = 1) => ({ url: "http://shop.test/", query: { q, token, page } }),
    read({ body }, _, page = 1, kit) {
      const data = kit.json(body);
      const rows = kit.records(data, ["results", kit.each]).map(({ row }) => row);
      return {
        items: shown(rows),
        keys: rows.map(({ id }) => id),
        total: data.total,
        next: next ? data.next : page + 1,
      };
    },
  };
  const send = async ({ url }) => {
    const [body, status = 200] = [site(Object.fromEntries(new URL(url).searchParams))].flat();
    return { status, url, headers: {}, body: JSON.stringify(body) };
  };
  return gather(extractor, { q }, { send, helpersFor: () => helpers, now: 0, deadline: Infinity, isLive: true });
}

async function gives(running, rows, end = "completed") {
  const { status, code, items, message } = await running;
  assert.deepEqual([code ?? status, items], [end, shown(rows)], message);
}

/** A list with no total, which loses some rows when a page is first asked for. */
function shrinking(rows, at, start, count) {
  const now = [...rows];
  return ({ page }) => {
    if (Number(page) === at && now.length === rows.length) now.splice(start, count);
    return page > 1 && cut(now, page).length === 0 ? [{}, 404] : { results: cut(now, page) };
  };
}

test("a row that slides past a page break is found without a total", async () => {
  const paging = { ends: "error" };
  await gives(run(shrinking(desks, 2, 3, 1), { paging }), desks);
  await gives(run(shrinking(desks, 4, 12, 3), { paging }), desks);
  await gives(run(shrinking(goods(11), 2, 0, 1), { paging }), goods(11));
  for (const site of [shrinking(desks, 2, 0, 15), shrinking(desks, 2, 9, 1)]) {
    const { code, items } = await run(site, { paging });
    assert.ok(code === "incomplete" || items.length === desks.length, `${code} with ${items.length}`);
  }
});

test("a list that only shuffles its pages, or ends each in another advert, has not slid", async () => {
  let served = 0;
  const shuffled = ({ page }) => ({ results: served++ % 2 ? cut(desks, page).reverse() : cut(desks, page) });
  const advert = () => ({ id: -++served, name: `desk offer ${served}`, maker: "Adverts" });
  const withAdverts = ({ page }) => ({ results: page > 5 ? [] : [...cut(desks, page), advert()] });
  for (const site of [shuffled, withAdverts]) {
    const { status, items } = await run(site);
    assert.deepEqual([status, items.filter(({ maker }) => maker !== "Adverts").length], ["completed", desks.length]);
  }
});

test("a page is not read again where a total tells, or where that would use up its cursor", async () => {
  let asked = 0;
  await gives(
    run(({ page }) => (asked++, { total: 47, results: cut(desks, page) })),
    desks,
  );
  assert.equal(asked, 5);
  let place;
  const scroll = ({ page }) => {
    // Asking for the first page again starts no new scroll here.
    const number = page === "1" ? 1 : ++place;
    place ??= 1;
    return { results: cut(desks, number), next: number < 5 ? `scroll-${"abcde"[number]}` : undefined };
  };
  await gives(run(scroll, { paging: { kind: "link" }, next: true }), desks);
});

test("a token that expires is looked up again, and a login that has ended is reported", async () => {
  const lookups = [{ request: () => ({ url: "http://shop.test/" }), read: ({ body }) => JSON.parse(body) }];
  const tokens = (lifetime, refusal, lastPage = Infinity) => {
    let [current, uses] = [0, 0];
    return ({ token, page }) => {
      if (!page) return ((uses = 0), { token: ++current });
      const isValid = Number(token) === current && uses++ < lifetime && page <= lastPage;
      return isValid ? { results: cut(desks, page) } : refusal;
    };
  };
  for (const refusal of [[{}, 401], [{}, 403], { error: "token expired" }]) {
    for (const lifetime of [1, 3]) await gives(run(tokens(lifetime, refusal), { lookups }), desks);
  }
  await gives(run(tokens(9, [{}, 401], 2), { lookups }), desks.slice(0, 20), "login_required");
});

test("a cursor that comes percent-encoded is sent as the site takes it", async () => {
  const cursorOf = (page) => `page+${page}==`;
  const site = (spelt, otherwise) => (query) => {
    const page = query.page === "1" ? 1 : [2, 3, 4, 5].find((one) => spelt(cursorOf(one)) === query.page);
    if (!page && otherwise) return otherwise;
    return { results: cut(desks, page ?? 1), next: page === 5 ? null : encodeURIComponent(cursorOf((page ?? 1) + 1)) };
  };
  const options = { paging: { kind: "cursor", ends: "absent" }, next: true };
  for (const otherwise of [[{}, 400], [{}, 500], undefined]) await gives(run(site(String, otherwise), options), desks);
  await gives(run(site(encodeURIComponent, [{}, 400]), options), desks);
});

test("a list of one may come as the bare record", async () => {
  for (const count of [1, 21]) {
    const rows = goods(count).map((row) => ({ ...row, shop: { name: "Depot" } }));
    const site = ({ page }) => ({ results: cut(rows, page).length === 1 ? rows.at(-1) : cut(rows, page) });
    await gives(run(site), rows);
  }
});

test("an empty page is an error in whatever words the site says so", async () => {
  const site =
    (last, status) =>
    ({ page }) =>
      page < 3 ? { status: "OK", results: cut(desks, page) } : [{ status: "OK", results: [], ...last }, status];
  for (const last of [
    { status: "ÜBERLASTET" },
    { status: undefined },
    { error_message: "quota" },
    { errorCode: "E42" },
    { meta: { code: 503 } },
    { Success: false },
    { hasErrors: true },
    { throttled: true },
    { warning: "The backend timed out" },
    { errors: { base: ["timeout"] } },
    { exception: "NullPointerException" },
  ]) {
    await gives(run(site(last)), desks.slice(0, 20), "server_error");
  }
  await gives(run(site({}, 202)), desks.slice(0, 20), "server_error");
  for (const last of [
    { status: "ZERO_RESULTS" },
    { errmsg: "ok", errno: 0 },
    { errors: {} },
    { errors: [] },
    { isEnd: true },
    { message: "No more results" },
    { filters: { status: "failed", code: 10115 } },
    { error_message: "" },
  ]) {
    await gives(run(site(last)), desks.slice(0, 20));
  }
});

test("a search that the site has begun to ignore, or to answer with other things, is noticed", async () => {
  const site = (rowsFor) => (query) => ({ results: cut(rowsFor(query.q), query.page) });
  await gives(run(site(() => goods(7, "chair"))), [], "site_changed");
  const inOrder = site((order) => (order === "lamp" ? goods(7, "chair").reverse() : goods(7, "chair")));
  await gives(run(inOrder), goods(7, "chair"));
  await gives(run(site((q) => goods(7, q === "lamp" ? q : "chair"))), [], "not_found");
  await gives(run(site((q) => goods(q === "desk" ? 7 : 0, "table"))), goods(7, "table"));
});

test("pages that the site has made smaller are all read", async () => {
  await gives(
    run(({ page }) => ({ results: desks.slice(page * 6 - 6, page * 6) })),
    desks,
  );
});
