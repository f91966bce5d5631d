// Generated from forge.yaml. It imports nothing and does no I/O, so it runs in Node and in a page alike.
// `forge build` does not overwrite an edit made here unless it is given --force.

/** @typedef {import("../lib/types.mjs").Extractor} Extractor */

/** @type {Extractor["action"]} */
export const action = {
  name: "search",
  does: "Search the shop's products by name.",
  source: "api",
  hosts: ["127.0.0.1:8765"],
  baseURL: "http://127.0.0.1:8765",
  params: [
    {
      name: "query",
      example: "lantern",
      description: 'what goes in the "Search products" box',
    },
  ],
  fields: ["sku", "name", "price"],
  alwaysFilled: ["sku", "name", "price"],
  paging: { kind: "page", size: 12, ends: "empty" },
  search: "query",
};

/** @type {Extractor["pageURL"]} */
export const pageURL = () => "http://127.0.0.1:8765/shop";

/** @type {Extractor["request"]} */
export function request(args, cursor) {
  return { url: "http://127.0.0.1:8765/api/search", query: { q: args.query, page: cursor ?? 1 } };
}

/** @type {Extractor["read"]} */
export function read(response, args, cursor, kit) {
  const data = kit.json(response.body);
  const rows = kit.records(data, ["results", kit.each]);
  return {
    items: rows.map(({ row }) => ({
      sku: row.sku,
      name: row.name,
      price: row.price,
    })),
    keys: rows.map(({ row }) => row),
    next: (cursor ?? 1) + 1,
    total: data.total,
  };
}
