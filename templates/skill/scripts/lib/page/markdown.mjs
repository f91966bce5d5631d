// Turns an article's markup into Markdown, without the furniture around it. Runs in a browser.
import { isBlock, isElement, parse, picture, tidy } from "./dom.mjs";
import { withoutFurniture } from "./furniture.mjs";
import { spanOf } from "./locate.mjs";

/** @param {string} plain */
function escapeMarks(plain) {
  return plain.replace(/[\\`*[\]<]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}

/**
 * @param {string} inner
 * @param {string} before
 * @param {string} after
 */
function wrap(inner, before, after = before) {
  return inner.replace(/^(\s*)([^]*?)(\s*)$/, (_, lead, core, trail) => lead + (core && before + core + after) + trail);
}

/**
 * @param {string} code
 * @param {number} least
 */
function fenceFor(code, least) {
  return "`".repeat(Math.max(least, ...(code.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

/**
 * @param {Element} element
 */
function targetOf(element) {
  const target = element.localName === "img" ? picture(element) : element.getAttribute("href");
  if (!target || !URL.canParse(target, element.baseURI)) return undefined;
  const url = new URL(target, element.baseURI);
  return /^(https?|mailto):$/.test(url.protocol) ? url.href.replaceAll("(", "%28").replaceAll(")", "%29") : undefined;
}

/**
 * @param {Node} node
 * @returns {string}
 */
function inline(node) {
  if (!isElement(node)) {
    const plain = node.nodeName === "#text" ? (node.nodeValue ?? "") : "";
    return escapeMarks(tidy(`|${plain}|`).slice(1, -1));
  }
  const inner = [...node.childNodes].map(inline).join("");
  switch (node.localName) {
    case "br":
      return "\n";
    case "strong":
    case "b":
      return wrap(inner, "**");
    case "em":
    case "i":
      return wrap(inner, "*");
    case "del":
    case "s":
      return wrap(inner, "~~");
    case "code":
    case "kbd":
    case "tt":
      return wrap(node.textContent ?? "", fenceFor(node.textContent ?? "", 1));
    case "img":
      return targetOf(node) ? `![${escapeMarks(tidy(node.getAttribute("alt") ?? ""))}](${targetOf(node)})` : "";
    case "a":
      return targetOf(node) ? wrap(inner, "[", `](${targetOf(node)})`) : inner;
    default:
      return isBlock(node) ? ` ${inner} ` : inner;
  }
}

/** @param {Element} element */
function oneLine(element) {
  return tidy([...element.childNodes].map(inline).join(""));
}

/** @param {Element} table */
function tableOf(table) {
  const lines = [...table.querySelectorAll("tr")].map((row) =>
    [...row.children].flatMap((cell) => [
      oneLine(cell).replaceAll("|", "\\|"),
      ...Array(spanOf(cell, "colspan") - 1).fill(""),
    ]),
  );
  if (lines.length === 0) return "";
  const width = Math.max(...lines.map((cells) => cells.length));
  lines.splice(1, 0, Array(width).fill("---"));
  const grid = lines.map(
    (cells) => `| ${Array.from({ length: width }, (_, index) => cells[index] ?? "").join(" | ")} |`,
  );
  const caption = table.querySelector("caption");
  return (caption ? `${oneLine(caption)}\n\n` : "") + grid.join("\n");
}

/** @param {Element} list */
function listOf(list) {
  const first = Number(list.getAttribute("start") ?? 1);
  const entries = [...list.children];
  return entries
    .map((entry, index) => {
      const marker = list.localName === "ol" ? `${first + index}. ` : "- ";
      return (
        marker +
        blocksOf(entry)
          .join("\n")
          .replaceAll("\n", `\n${" ".repeat(marker.length)}`)
      );
    })
    .join("\n");
}

/**
 * @param {Element} element
 * @returns {string[]}
 */
function block(element) {
  const name = element.localName;
  if (/^h[1-6]$/.test(name)) return [wrap(oneLine(element), `${"#".repeat(Number(name[1]))} `, "")];
  if (name === "hr") return ["---"];
  if (name === "ul" || name === "ol") return [listOf(element)];
  if (name === "blockquote") return [blocksOf(element).join("\n\n").replace(/^/gm, "> ")];
  if (name === "dt") return [wrap(oneLine(element), "**")];
  if (name === "table" && !element.querySelector("pre, table")) return [tableOf(element)];
  if (name !== "pre") return blocksOf(element);
  const code = (element.textContent ?? "").replace(/^\n|\s+$/g, "");
  const language = /\blang(?:uage)?-([\w+-]+)/.exec(`${element.className} ${element.firstElementChild?.className}`);
  return [`${fenceFor(code, 3)}${language?.[1] ?? ""}\n${code}\n${fenceFor(code, 3)}`];
}

/**
 * @param {Element} parent
 * @returns {string[]}
 */
function blocksOf(parent) {
  const found = [];
  let run = "";
  const endRun = () => {
    const lines = run.split("\n").map(tidy).filter(Boolean);
    found.push(lines.map((line) => line.replace(/^(?=[#>]|[-+] )/, "\\").replace(/^(\d+)\. /, "$1\\. ")).join("  \n"));
    run = "";
  };
  for (const child of parent.childNodes) {
    const holdsBlocks = isElement(child) && child.localName !== "a" && child.querySelector("p, div, pre, ul, ol, tr");
    if (isElement(child) && child.localName !== "br" && (isBlock(child) || holdsBlocks)) {
      endRun();
      found.push(...block(child));
    } else {
      run += inline(child);
    }
  }
  endRun();
  return found.filter(Boolean);
}

/** @param {Element | null | undefined} element */
export function markdown(element) {
  return element ? blocksOf(withoutFurniture(element)).join("\n\n") || null : undefined;
}

/**
 * @param {any} html Markup that came as a value in JSON.
 * @param {string} url
 */
export function htmlToMarkdown(html, url) {
  return typeof html === "string" ? markdown(parse({ body: html, url }).body) : html;
}
