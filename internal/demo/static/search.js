import { get, post } from "../sitekit/dom.js";
import { listed, numbered } from "./browse.js";

/** @typedef {import("./browse.js").Load} Load */

const PRODUCTS = `query Products($text: String!, $after: String) {
  products(text: $text, after: $after) {
    totalCount
    nodes { sku name maker origin price stock }
    pageInfo { hasNextPage endCursor }
  }
}`;

const original = listed("/api/search");

/**
 * @param {(row: Record<string, any>) => Record<string, any>} convert
 * @returns {Load} the original request, with each result converted
 */
function converted(convert) {
  return async (form, page) => {
    const listing = await original(form, page);
    return { ...listing, results: listing.results.map(convert) };
  };
}

/** @type {Record<string, Load>} */
const redesigned = {
  "renamed-keys": converted((row) => ({
    sku: row.code,
    name: row.title,
    maker: row.brand,
    origin: row.madeIn,
    price: row.unitPrice,
  })),
  "swapped-fields": converted((row) => ({ ...row, maker: row.origin, origin: row.maker })),
  "moved-endpoint": listed("/api/v2/catalogue/find"),
  "renamed-parameter": ({ q }, page) => original({ term: q }, page),
  "prices-in-cents": converted((row) => ({ ...row, price: row.price / 100 })),
  "nested-values": converted((row) => ({ ...row, maker: row.maker.label, price: Number(row.price.amount) })),
  "required-parameter": ({ q }, page) => original({ term: q }, page),
  "reused-key": converted((row) => ({ ...row, price: row.net })),
  "lookalike-field": converted((row) => ({ ...row, maker: row.supplier })),
  "reworded-search": listed("/api/v2/catalogue/find"),
  async "posted-tuples"({ q }, from = 0) {
    const { rows, count } = await post("/api/query", { text: q, from });
    /** @type {(tuple: any[]) => Record<string, any>} */
    const named = ([origin, maker, , price, name, sku]) => ({ origin, maker, price, name, sku });
    return { results: rows.map(named), total: count, next: from + rows.length < count && from + rows.length };
  },
  async "new-wrapper"({ q }, page = 1) {
    const { data, meta } = await get("/api/search", { q, page });
    return numbered({ ...meta, results: data.hits.map((/** @type {any} */ hit) => hit.document) });
  },
  async "pages-to-cursors"({ q }, after) {
    const answer = await get("/api/search", { q, after });
    return { ...answer, next: answer.nextCursor };
  },
  async "rest-to-graphql"({ q }, after = null) {
    const { data } = await post("/graphql", {
      operationName: "Products",
      query: PRODUCTS,
      variables: { text: q, after },
    });
    const { nodes, totalCount, pageInfo } = data.products;
    return { results: nodes, total: totalCount, next: pageInfo.hasNextPage && pageInfo.endCursor };
  },
};

/** Searches the way that the site's current design does. */
export const searchProducts = redesigned[document.body.dataset.release ?? ""] ?? original;
