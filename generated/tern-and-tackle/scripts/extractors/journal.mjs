// Generated from forge.yaml. It imports nothing and does no I/O, so it runs in Node and in a page alike.
// `forge build` does not overwrite an edit made here unless it is given --force.

/** @typedef {import("../lib/types.mjs").Extractor} Extractor */

/** @type {Extractor["action"]} */
export const action = {
  name: "journal",
  does: "Search the journal's articles.",
  source: "dom",
  hosts: ["127.0.0.1:8765"],
  baseURL: "http://127.0.0.1:8765",
  params: [
    {
      name: "query",
      example: "knots",
      description: 'what goes in the "Search the journal" box',
      optional: true,
    },
  ],
  fields: ["title", "url", "author", "topic", "published"],
  alwaysFilled: ["title", "url", "author", "published"],
  needs: ["dates", "dom", "locate", "pager"],
  paging: { kind: "control", size: 12, ends: "absent", pagedArgs: { query: "knots" } },
  search: "query",
};

/** @type {Extractor["pageURL"]} */
export const pageURL = (args) => `http://127.0.0.1:8765/journal?q=${encodeURIComponent(args.query)}`;

/** @type {Extractor["request"]} */
export function request(args, cursor) {
  if (cursor) return cursor;
  return {
    url: "http://127.0.0.1:8765/journal",
    query: { q: args.query || undefined },
    headers: { accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8" },
  };
}

/** @type {Extractor["read"]} */
export function read(response, args, cursor, kit) {
  const page = kit.parse(response);
  const rows = kit.rows(
    page,
    "table.posts > tbody > tr",
    { container: "tbody", emptyText: "No articles match your search." },
  );
  return {
    items: rows.map((row) => ({
      title: kit.text(kit.cell(row, "Title")),
      url: kit.attribute(kit.cell(row, "Title")?.querySelector("a.post-title"), "href"),
      author: kit.text(kit.cell(row, "Author")),
      topic: kit.text(kit.cell(row, "Topic")),
      published: kit.toDate(
        kit.machineDate(kit.cell(row, "Published"), kit.text(kit.cell(row, "Published"))),
        { locale: "en" },
      ),
    })),
    keys: rows.map(kit.identity),
    next: kit.nextPage(page, { css: 'a[rel="next"]' }, cursor, { url: response.url, rows, args }),
  };
}
