// The lab's browser, and the functions under markup/ that run in it.
import { bundle } from "../../../../templates/skill/scripts/lib/bundle.mjs";
import { LazyBrowser } from "../../../../templates/skill/scripts/lib/world.mjs";

export const browser = new LazyBrowser();

const markupModules = ["layouts", "controls", "wording", "prune"];

/** @type {WeakMap<object, Promise<unknown>>} By browser. */
const installed = new WeakMap();

/**
 * @param {string} name
 * @param {any[]} args
 * @param {string} [first] An expression for a further, first argument.
 */
export async function inMarkup(name, args, first) {
  const browsing = await browser.get();
  const source = () => bundle(markupModules.map((module) => new URL(`markup/${module}.mjs`, import.meta.url)));
  const exported = markupModules.map((module) => `...modules.${module}`).join(", ");
  if (!installed.has(browsing)) {
    installed.set(
      browsing,
      browsing.evaluate(`globalThis.markup = (() => {${source()}\nreturn { ${exported} };})(); 0`),
    );
  }
  await installed.get(browsing);
  return browsing.evaluate(`markup.${name}(${first ? `${first}, ` : ""}...${JSON.stringify(args)})`);
}
