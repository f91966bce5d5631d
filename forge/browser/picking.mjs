// Lets the author click a value in the window, and shows what forge would read. It changes no element of the page.
import { tidy } from "../../templates/skill/scripts/lib/page/dom.mjs";
import { deepAll } from "../../templates/skill/scripts/lib/page/target.mjs";

const mouseEvents = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick"];
/** A value may be the clicked element, or one that has it as a stressed word. */
const levelsAround = 3;

/** @type {string[][]} */
const picked = [];
/** @type {AbortController | undefined} */
let picking;
const look = new CSSStyleSheet();

/** @param {Event} event */
function pick(event) {
  // The click is meant for forge, so it must not follow a link or press a button.
  event.stopImmediatePropagation();
  if (event.type.endsWith("click")) event.preventDefault();
  if (event.type !== "click" || !event.isTrusted) return;
  const selected = tidy(String(getSelection()));
  const texts = selected ? [selected] : textsUnder(/** @type {MouseEvent} */ (event));
  getSelection()?.removeAllRanges();
  if (texts.length > 0) picked.push(texts);
}

/**
 * The texts that a click may mean, from the innermost outwards. A click on nothing but a gap between texts means none.
 * @param {MouseEvent} event
 */
function textsUnder(event) {
  const path = event.composedPath().filter((node) => node instanceof HTMLElement);
  const isUnder = (/** @type {Node} */ node) =>
    [...rangeOf(node).getClientRects()].some(
      (box) => box.left <= event.x && event.x <= box.right && box.top <= event.y && event.y <= box.bottom,
    );
  const own = [...(path[0]?.shadowRoot ?? path[0]).childNodes].filter((node) => node instanceof Text);
  const words = own.find(isUnder) ?? (path[0].childElementCount === 0 ? path[0] : undefined);
  if (!words) return [];
  const around = path.slice(0, levelsAround).map((element) => element.innerText);
  return [words.textContent ?? "", ...around].map(tidy).filter(Boolean);
}

/** @param {Node} node */
function rangeOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

/**
 * Turns clicks into picks, or back into clicks.
 * @param {boolean} isOn
 */
export function setPicking(isOn) {
  picking?.abort();
  document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== look);
  if (!isOn) return;
  picking = new AbortController();
  for (const type of mouseEvents) addEventListener(type, pick, { capture: true, signal: picking.signal });
  look.replaceSync("* { cursor: crosshair !important } ::highlight(forge) { background: #ffd54f; color: #000 }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, look];
}

/** What was clicked or selected since the last call. */
export function takePicks() {
  return picked.splice(0);
}

/**
 * Highlights each text node or element that reads as one of the values, and counts them.
 * @param {string[]} values
 */
export function highlight(values) {
  const lettersOf = (/** @type {string | null | undefined} */ text) => (text ?? "").replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = new Set(values.map(lettersOf).filter(Boolean));
  const ranges = deepAll("*").flatMap((element) => {
    const holder = element.shadowRoot ?? element;
    const texts = [...holder.childNodes].filter((node) => node instanceof Text && lettersOf(node.data));
    const isWanted = (/** @type {Node} */ node) => wanted.has(lettersOf(node.textContent));
    return (texts.length > 0 && isWanted(holder) ? [holder] : texts.filter(isWanted)).map(rangeOf);
  });
  /** @type {any} */ (CSS.highlights).set("forge", new Highlight(...ranges));
  return ranges.length;
}
