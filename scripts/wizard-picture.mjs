// Runs `forge demo` in tmux, and draws its table of records as docs/images/wizard.svg.
// Usage: make build && node scripts/wizard-picture.mjs
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const screen = { columns: 106, rows: 27 };
const cell = { width: 8.4, height: 19 };
const padding = { side: 10, top: 44, bottom: 16 };
const [background, foreground] = ["#17171f", "#e4e4ec"];
const wide = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/;

/** @typedef {{colour?: string, bold?: boolean, faint?: boolean, reverse?: boolean}} Style */
/** @typedef {{text: string, row: number, column: number, cells: number, style: Style}} Run */

/** @param {number} number One of the 256 colours, past the first 16. */
function colourOf(number) {
  const level = (/** @type {number} */ step) => (step === 0 ? 0 : 55 + 40 * step);
  const cube = [36, 6, 1].map((size) => level(Math.floor((number - 16) / size) % 6));
  return `rgb(${number >= 232 ? Array(3).fill(8 + 10 * (number - 232)) : cube})`;
}

/**
 * @param {Style} style
 * @param {number[]} codes
 * @returns {Style}
 */
function restyle(style, [code, ...rest]) {
  if (code === undefined) return style;
  if (code === 38) return restyle({ ...style, colour: colourOf(rest[1]) }, rest.slice(2));
  /** @type {Record<number, Style>} */
  const changes = { 1: { bold: true }, 2: { faint: true }, 7: { reverse: true }, 39: { colour: undefined } };
  return restyle(code === 0 ? {} : { ...style, ...changes[code] }, rest);
}

/**
 * Cuts a screen into runs that each have one style and a place, so that any monospaced font lines up.
 * @param {string} text
 */
function runsOf(text) {
  /** @type {Run[]} */
  const runs = [];
  let style = {};
  for (const [row, line] of text.split("\n").entries()) {
    let column = 0;
    for (const [index, part] of line.split("\x1b").entries()) {
      const [sequence = "", codes = ""] = (index > 0 && /^\[([\d;]*)m/.exec(part)) || [];
      if (sequence) style = restyle(style, codes.split(";").map(Number));
      for (const piece of part.slice(sequence.length).split(new RegExp(`(${wide.source}+| {2,})`))) {
        const cells = [...piece].length * (wide.test(piece) ? 2 : 1);
        runs.push({ text: piece, row, column, cells, style });
        column += cells;
      }
    }
  }
  return runs.filter((run) => run.text.trim());
}

/** @param {Run} run */
function draw({ text, row, column, cells, style }) {
  const [x, length] = [padding.side + column * cell.width, cells * cell.width].map((number) => number.toFixed(1));
  const y = padding.top + row * cell.height;
  const colour = style.colour ?? foreground;
  const box = `<rect x="${x}" y="${y}" width="${length}" height="${cell.height}" rx="2" fill="${colour}"/>`;
  const looks = `${style.bold ? ' font-weight="bold"' : ""}${style.faint ? ' opacity=".5"' : ""}`;
  const escaped = text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const fill = style.reverse ? background : colour;
  return `${style.reverse ? box : ""}<text x="${x}" y="${y + 14}" textLength="${length}" fill="${fill}"${looks}>${escaped}</text>`;
}

/** @param {string} text */
function pictureOf(text) {
  const width = Math.round(2 * padding.side + screen.columns * cell.width);
  const height = padding.top + screen.rows * cell.height + padding.bottom;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img">`,
    "<title>The forge wizard shows the records that it read from a shop, for the author to correct.</title>",
    "<style>text { font: 14px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; white-space: pre }",
    "[font-weight] { font-weight: bold }</style>",
    `<rect width="${width}" height="${height}" rx="10" fill="${background}"/>`,
    ...[0, 1, 2].map((place) => `<circle cx="${32 + 20 * place}" cy="22" r="6" fill="#3a3a48"/>`),
    ...runsOf(text).map(draw),
    "</svg>\n",
  ].join("\n");
}

const scratch = mkdtempSync(join(tmpdir(), "forge-picture-"));

/** @param {string[]} args */
function tmux(...args) {
  return execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(scratch, "tmux"), ...args], { encoding: "utf8" });
}

/** @param {string} wanted */
async function waitFor(wanted) {
  for (let tries = 0; tries < 600; tries++) {
    const shown = tmux("capture-pane", "-p");
    if (shown.includes(wanted) && !shown.includes("esc stop")) return;
    await sleep(200);
  }
  throw new Error(`the wizard did not show "${wanted}":\n${tmux("capture-pane", "-p")}`);
}

try {
  const environment = ["-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "NO_COLOR", "-u", "CI", "TERM=xterm-256color"];
  const demo = [`FORGE_HOME=${scratch}`, join(root, "bin", "forge"), "demo", "--out", scratch];
  tmux("new-session", "-d", "-x", `${screen.columns}`, "-y", `${screen.rows}`, "env", ...environment, ...demo);
  for (const title of ["What should", "Here is the plan", "Boxes and links", "the skill's flags"]) {
    await waitFor(title);
    tmux("send-keys", "Enter");
  }
  await waitFor("take them all");
  // A pick moves on to the next value, and Down passes over the link.
  for (const key of ["Space", "Space", "Down", "Space", "Space", "Space", "Enter"]) {
    tmux("send-keys", key);
    await sleep(500);
    await waitFor("");
  }
  await waitFor("Are these the records");
  writeFileSync(join(root, "docs", "images", "wizard.svg"), pictureOf(tmux("capture-pane", "-p", "-e")));
} finally {
  tmux("kill-server");
  rmSync(scratch, { recursive: true, force: true });
}
