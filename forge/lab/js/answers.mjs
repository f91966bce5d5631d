// Tells the answer of a GET that did something from that of one which read.
import { askingOf } from "../../../templates/skill/scripts/lib/core/asking.mjs";
import { wordsOf } from "../../../templates/skill/scripts/lib/core/vocabulary.mjs";
import { signsInData } from "../../../templates/skill/scripts/lib/node/remarks.mjs";

/**
 * Whether an answer is blank, says only that all went well, or leads to a page that is not what was asked for.
 * @param {import("../../../templates/skill/scripts/lib/core/asking.mjs").Outgoing} request
 * @param {{status: number, location: string, body: string}} answer
 */
export function onlyAcknowledges(request, { status, location, body }) {
  if (location && URL.canParse(location, request.url)) {
    const [asked, target] = [askingOf(request), askingOf({ url: new URL(location, request.url).href })];
    const named = (/** @type {typeof asked} */ { path, members }) => wordsOf([path, ...members.keys()].join(" "));
    // A page that has moved keeps its name, or says that the move is permanent.
    return status !== 301 && status !== 308 && !named(asked).every((word) => named(target).includes(word));
  }
  if (status >= 300 || /\[|<|"_?(?:id|uuid)"/.test(body)) return false;
  return body.trim() === "" || signsInData(body, []).some(({ tone }) => tone === "good");
}
