// Numbers the controls of a live page, and finds the step that names each. Only authoring uses this, never a skill.
import { tidy } from "../../templates/skill/scripts/lib/page/dom.mjs";
import {
  clickables,
  deepAll,
  findTarget,
  isVisible,
  namesOf,
  typables,
} from "../../templates/skill/scripts/lib/page/target.mjs";

const controls = `${clickables}, ${typables}, [role=switch], [role=radio], [role=combobox], [role=treeitem]`;
const longestName = 80;

/** @type {Record<string, string>} */
const roles = { a: "link", summary: "button", select: "select", iframe: "frame", checkbox: "checkbox", radio: "radio" };

/**
 * @param {any} element
 * @returns {Element[]} Its children as they are displayed.
 */
function childrenOf(element) {
  if (element.localName === "iframe") return element.contentDocument?.body ? [element.contentDocument.body] : [];
  if (element.localName === "slot" && element.assignedElements().length > 0) return element.assignedElements();
  return [...(element.shadowRoot ?? element).children];
}

/**
 * @param {any} element
 * @param {boolean} [isInside] In a control, whose pointer cursor its children inherit.
 * @returns {Element[]} The visible controls, in reading order.
 */
export function controlsIn(element = document.documentElement, isInside = false) {
  const isControl =
    element.localName === "iframe"
      ? !element.contentDocument
      : element.matches(controls) || (!isInside && getComputedStyle(element).cursor === "pointer");
  const repeatsField = element.localName === "label" && (!element.control || isVisible(element.control));
  const isListed = isControl && !repeatsField && isVisible(element) && !element.matches(":disabled");
  const inner = childrenOf(element).flatMap((child) => controlsIn(child, isInside || isControl));
  return isListed ? [element, ...inner] : inner;
}

/**
 * The names that will last. The text beside a field may be only the content of another field.
 * @param {Element} element
 */
function lastingNames(element) {
  if (verbOf(element) === "click") return namesOf(element);
  const contents = deepAll("select, textarea").map((field) => tidy(field.textContent ?? ""));
  return namesOf(element).filter((name) => !contents.includes(name));
}

/** @param {Element} element */
function verbOf(element) {
  return element.localName === "select" ? "select" : element.matches(typables) ? "type" : "click";
}

/** @param {any} element */
function roleOf(element) {
  if (verbOf(element) === "type") return element.type === "password" ? "password" : "textbox";
  const input = element.control ?? element;
  return element.getAttribute("role") ?? roles[input.localName === "input" ? input.type : input.localName] ?? "button";
}

/**
 * Selectors for an element among its siblings, the most telling first.
 * @param {Element} element
 */
function selectorsOf(element) {
  const tag = CSS.escape(element.localName);
  const hooks = ["data-testid", "id", "name", "href", "value", "aria-label"].flatMap((name) => {
    const value = element.getAttribute(name);
    // A long or numbered value is likely to be made afresh for each visit, and a field's value may be private.
    if (!value || value.length > 60 || /\d{5}|[\n\r]/.test(value)) return [];
    if (name === "value" && element.matches(typables)) return [];
    return name === "id" ? `#${CSS.escape(value)}` : `${tag}[${name}='${value.replace(/['\\]/g, "\\$&")}']`;
  });
  const siblings = [...(element.parentNode?.children ?? [])];
  const isAlone = siblings.filter((sibling) => sibling.localName === element.localName).length === 1;
  return [...hooks, isAlone ? tag : `${tag}:nth-child(${siblings.indexOf(element) + 1})`];
}

/**
 * A selector that finds this element alone, or "". Twin frames can hold elements that none tells apart.
 * @param {Element} element
 * @param {(Document | ShadowRoot)[]} roots
 */
function selectorFor(element, roots) {
  const matches = (/** @type {string} */ css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);
  const isExact = (/** @type {string} */ css) => {
    const found = matches(css);
    return found.length === 1 && found[0] === element;
  };
  let below = "";
  for (let node = /** @type {Element | null} */ (element); node; node = node.parentElement) {
    const selectors = selectorsOf(node).map((selector) => selector + below);
    const exact = selectors.find(isExact);
    if (exact) return exact;
    below = `>${selectors.at(-1)}`;
  }
  const { host } = /** @type {ShadowRoot} */ (element.getRootNode());
  const scopes = host ? selectorsOf(host).map((selector) => `:host(${selector})`) : [];
  for (let outer = host?.parentElement; outer; outer = outer.parentElement) {
    scopes.push(...selectorsOf(outer).map((selector) => `:host-context(${selector})`));
  }
  return scopes.map((scope) => scope + below).find(isExact) ?? "";
}

/**
 * Makes a function that gives an element's target. It indexes the names once, since findTarget reads the whole page.
 * @returns {(element: Element) => string}
 */
export function targetFinder() {
  const all = deepAll("*");
  const roots = [...new Set(all.map((element) => /** @type {Document} */ (element.getRootNode())))];
  /** @type {Map<string, Element[]>} */
  const bearers = new Map();
  for (const element of all.filter((one) => one.closest(controls) && isVisible(one))) {
    for (const name of namesOf(element)) bearers.get(name)?.push(element) ?? bearers.set(name, [element]);
  }
  return (element) => {
    const verb = verbOf(element);
    const isRival = (/** @type {any} */ other) =>
      !element.contains(other) &&
      other.closest("label")?.control !== element &&
      (verb === "click" ? !other.contains(element) : verbOf(other) === verb);
    const name = lastingNames(element).find(
      (one) =>
        one.length <= longestName &&
        !one.startsWith("css=") &&
        !bearers.get(one)?.some(isRival) &&
        (element.matches(clickables) || element.contains(findTarget(verb, one) ?? null)),
    );
    const selector = name ? "" : selectorFor(element, roots);
    return name ?? (selector && `css=${selector}`);
  };
}

/**
 * What tells an element from one that has taken its place: where it leads, and the row that it is in.
 * @param {any} element
 * @param {Element[]} all
 */
function identityOf(element, all) {
  const [name = ""] = namesOf(element);
  const up = (/** @type {any} */ node) => node.parentElement ?? node.getRootNode().host;
  let row = element.closest("tr, li, article, dialog, [role=row], [role=listitem], [role=dialog]");
  if (!row && all.some((other) => other !== element && other.textContent === element.textContent)) {
    for (row = up(element); row && [name, ""].includes(tidy(row.innerText ?? ""));) row = up(row);
  }
  const surroundings = element.matches("a[href]:not([href^='#'], [href^='javascript:'])") ? "" : row?.innerText;
  const leads = element.getAttribute("href") ?? element.form?.getAttribute("action");
  return JSON.stringify([roleOf(element), name, leads, tidy(surroundings ?? "").slice(0, 400)]);
}

/**
 * Whether a short listing can do without it: it is in the site's frame, or in a late row of a long list of records.
 * @param {Element} element
 */
function isMinor(element) {
  if (element.closest("header, footer, aside")?.matches(":not(main *, article *, section *)")) return true;
  const row = element.closest("tr, li, article, [role=row], [role=listitem]");
  if (!row?.matches(":nth-child(n+3)") || row.closest("nav") || (row.parentElement?.childElementCount ?? 0) < 6)
    return false;
  // A row that is nothing but its link belongs to a menu or a pager.
  return tidy(row.textContent ?? "") !== tidy(element.textContent ?? "");
}

/** The page's controls, each with the words of a step that hits it. */
export function listElements() {
  const targetOf = targetFinder();
  return controlsIn().map((element, _, all) => describe(element, all, targetOf));
}

/**
 * What an editor holds. One such as CodeMirror draws its placeholder inside, as a part that cannot be edited.
 * @param {HTMLElement} editor
 */
function writtenIn(editor) {
  const drawn = [...editor.querySelectorAll("[contenteditable=false]")].map((part) => tidy(part.textContent ?? ""));
  return drawn.includes(tidy(editor.innerText)) ? "" : editor.innerText;
}

/**
 * @param {any} element
 * @param {Element[]} all
 * @param {(element: Element) => string} targetOf
 */
export function describe(element, all, targetOf) {
  const verb = verbOf(element);
  const isSecret = element.type === "password";
  const typed = verb === "type" && !isSecret ? (element.value ?? writtenIn(element)) : "";
  return {
    role: roleOf(element),
    name: lastingNames(element)[0] ?? "",
    // Another site's frame is closed to this page, but can be opened alone.
    ...(element.localName === "iframe" ? { verb: "goto", target: element.src } : { verb, target: targetOf(element) }),
    value: verb === "select" ? tidy(element.selectedOptions[0]?.text ?? "") : typed,
    options: verb === "select" ? [...element.options].map((option) => tidy(option.text)) : undefined,
    checked: (element.control ?? element).checked === true || element.ariaChecked === "true",
    isMinor: isMinor(element),
    identity: identityOf(element, all),
  };
}

/** The page's text in its own lines, with a bar between cells, so that one value can be told from the next. */
export function textLines() {
  const shadowed = deepAll("*").flatMap((host) =>
    [...(host.shadowRoot?.childNodes ?? [])].filter((node) =>
      node instanceof Element ? isVisible(node) : node.nodeType === Node.TEXT_NODE && isVisible(host),
    ),
  );
  return [...deepAll("body"), ...shadowed]
    .flatMap((/** @type {any} */ part) => {
      if (part.nodeType === Node.TEXT_NODE) return part.nodeValue;
      const text = [...part.querySelectorAll("select")].reduce(
        (rest, select) => (select.length > 1 ? rest.replace(select.innerText, "") : rest),
        part.innerText ?? "",
      );
      return text.replaceAll("\t", " | ").split("\n");
    })
    .map(tidy)
    .filter(Boolean)
    .join("\n");
}
