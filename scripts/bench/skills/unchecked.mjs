// Copies a skill without its run-time checks, to time what they cost. The copy trusts every page and every value.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";

const [forge, skill, copy] = process.argv.slice(2);

/** Stands in the runtime for the walk that accounts for each row, and that compares the readings of each value. */
const trustingWalk = `async function* walk(site, args, position) {
  for (let cursor, count = 0; ; ) {
    const { items, next, total } = await site.read(await site.send(wireFor(site, args, cursor)), args, cursor);
    yield { items, position };
    count += items.length;
    if (items.length === 0 || !next || count >= (total ?? Infinity)) return "absent";
    cursor = next;
  }
}
`;

/** @type {(path: string, change: (text: string) => string) => void} */
const edit = (path, change) => writeFileSync(`${copy}/${path}`, change(readFileSync(`${copy}/${path}`, "utf8")));

cpSync(skill, copy, { recursive: true });
edit("forge.yaml", (recipe) => recipe.replace(/^( +)(?:rivals|spares|digits|lookalikes|seen):.*\n(?:\1 .*\n)*/gm, ""));
execFileSync(forge, ["build", copy]);
edit("scripts/lib/runtime.mjs", (runtime) => {
  assert.match(runtime, /^async function\* walk\(/m);
  return runtime.replace(/^async function\* walk\(/m, `${trustingWalk}async function* checkedWalk(`);
});
