// --print-js: the extractor and its runtime as one expression, for a browser that is already open.
import { bundleExtractor } from "./bundle.mjs";
import { badArguments } from "../core/fault.mjs";
import { fromToken } from "../core/resume.mjs";

/**
 * An async function of one argument, in ASCII, that reads a page of records.
 * @param {import("../types.mjs").Extractor} extractor
 */
function pageFunction(extractor) {
  const { action } = extractor;
  if (action.write || action.keys || action.chain || action.source === "intercept" || action.stepped) {
    throw badArguments(`${action.name} needs more than one page can do for itself. Run it without --print-js.`);
  }
  const lines = `${bundleExtractor(extractor)}\nreturn modules.inpage.runInPage(extractor, helpers, input);`.split(
    "\n",
  );
  const code = lines.map((line) => line.trim()).filter((line) => line && !line.startsWith("//"));
  return toASCII(`(async (input) => {\n${code.join("\n")}\n})`);
}

/** @param {string} char */
export function escaped(char) {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** @param {string} source */
function toASCII(source) {
  return source.replace(/[^\t\n\x20-\x7e]/g, escaped);
}

/**
 * @param {import("../types.mjs").Extractor} extractor
 * @param {import("../types.mjs").Args} args
 * @param {import("./flags.mjs").Flags} flags
 * @param {import("../types.mjs").World["custom"]} custom
 */
export function printable(extractor, args, { limit, resume }, custom) {
  if (custom?.request || custom?.record)
    throw badArguments("--print-js cannot carry the changes in scripts/custom.mjs.");
  if (resume) fromToken(extractor.action.name, args, resume);
  return `${pageFunction(extractor)}(${toASCII(JSON.stringify({ args, limit, resume }))})`;
}
