// Whether the open page has a way to send that watch.mjs cannot wrap, since it comes to a page that is already running.
import { deepAll } from "./target.mjs";

/** A means of sending that is named without being called may have been copied. The others are never wrapped. */
const unwrapped =
  /\b(?:fetch|send|sendBeacon|postMessage)\b(?!\s*\()|\b(?:iframe|EventSource|SharedWorker|WebTransport|new Image)\b/;

/** A browser lists no more resources than this, so a longer list has lost some. */
const mostListed = 250;

/** The page's own code. It rejects if some of that cannot be read. */
async function readScripts() {
  const listed = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  if (listed.length >= mostListed) throw new RangeError("Some scripts may not be listed.");
  const loaded = listed.filter(({ name, initiatorType }) => initiatorType === "script" || /\.m?js\b/.test(name));
  const addresses = new Set([
    ...loaded.map(({ name }) => name),
    ...[...document.scripts].flatMap(({ src }) => src || []),
  ]);
  const files = [...addresses].map(async (address) => (await fetch(address, { cache: "force-cache" })).text());
  const handlers = deepAll("*").flatMap((/** @type {Element} */ { attributes }) =>
    [...attributes].filter(({ name, value }) => name.startsWith("on") || value.startsWith("javascript:")),
  );
  return [
    ...(await Promise.all(files)),
    ...[...document.scripts].map(({ text }) => text),
    ...handlers.map(({ value }) => value),
  ];
}

/** A frame has its own means of sending, and code that cannot be read may have any. */
export async function hasBlindSpot() {
  if (deepAll("iframe, frame, object, embed").length > 0) return true;
  return readScripts().then(
    (scripts) => scripts.some((script) => unwrapped.test(script)),
    () => true,
  );
}
