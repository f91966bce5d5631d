// Runs the real extractors against recorded responses. It needs no network.
// The examples are what the page showed. Unlike a fixture's records, they did not come from an extractor.
import { loadActions, readingCases } from "./cases.mjs";

const actions = await loadActions(["search", "stores", "journal"]);

readingCases(actions, "search", [
  {
    args: { query: "lantern" },
    record: { sku: "TT-1000", name: "Storm Lantern 100", price: 14.5 },
  },
]);

readingCases(actions, "stores");

readingCases(actions, "journal", [
  {
    args: { query: "knots" },
    record: {
      title: "A beginner's guide to knots, part 1",
      url: "http://127.0.0.1:8765/journal/knots-1",
      author: "Maren Ødegård",
      topic: "Seamanship",
      published: "2025-12-01",
    },
  },
]);
