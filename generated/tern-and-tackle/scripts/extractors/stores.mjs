// Generated from forge.yaml. It imports nothing and does no I/O, so it runs in Node and in a page alike.
// `forge build` does not overwrite an edit made here unless it is given --force.

/** @typedef {import("../lib/types.mjs").Extractor} Extractor */

/** @type {Extractor["action"]} */
export const action = {
  name: "stores",
  does: "List the stores in a region.",
  source: "embedded",
  hosts: ["127.0.0.1:8765"],
  baseURL: "http://127.0.0.1:8765",
  params: [{ name: "region", example: "north" }],
  fields: ["id", "manager", "name", "phone", "region", "town"],
  alwaysFilled: ["id", "manager", "name", "phone", "region", "town"],
  needs: ["literal"],
  paging: { kind: "unproved", seen: 12 },
};

/** @type {Extractor["pageURL"]} */
export const pageURL = (args) => `http://127.0.0.1:8765/stores?region=${encodeURIComponent(args.region)}`;

/** @type {Extractor["request"]} */
export function request(args) {
  return {
    url: "http://127.0.0.1:8765/stores",
    query: { region: args.region },
    headers: { accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8" },
  };
}

/** @type {Extractor["read"]} */
export function read(response, args, cursor, kit) {
  const data = kit.embedded(response.body, 'id="page-data"');
  const rows = kit.records(data, ["stores", kit.each]);
  return {
    items: rows.map(({ row }) => ({
      id: row.id,
      manager: row.manager,
      name: row.name,
      phone: row.phone,
      region: row.region,
      town: row.town,
    })),
    keys: rows.map(({ row }) => row.id),
  };
}
