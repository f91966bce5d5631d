// The entry point behind run.mjs. Whatever happens, it prints one JSON document.
import { existsSync } from "node:fs";
import { badArguments, explain } from "../core/fault.mjs";
import { report } from "../core/report.mjs";
import { runBulk } from "./bulk.mjs";
import { loadExtractor, scriptsFolder } from "./bundle.mjs";
import { rememberChoices } from "./choices.mjs";
import { checkArguments, describe, parseCommand } from "./flags.mjs";
import { argumentSets } from "./input.mjs";
import { Job } from "./job.mjs";
import { setUp } from "./parser.mjs";
import { escaped, printable } from "./print.mjs";
import { rebase } from "./rebase.mjs";

/**
 * @typedef {import("../types.mjs").Extractor} Extractor
 * @typedef {import("./flags.mjs").Flags} Flags
 * @typedef {{action: string | null, job?: Job}} Underway
 */

const defaultLimit = 50;
const defaultPages = 20;

/** @param {string[]} names */
async function loadSkill(names) {
  const extractors = await Promise.all(names.map(loadExtractor));
  const hasCustom = existsSync(new URL("custom.mjs", scriptsFolder));
  // @ts-expect-error This file is the author's, and most skills have none.
  const custom = await (hasCustom ? import("../../custom.mjs") : undefined);
  const { hosts, baseURL } = extractors[0].action;
  const needs = ["numbers", "entities"];
  /** @type {Extractor[]} */
  const added = (custom?.actions ?? []).map((/** @type {Extractor} */ own) => ({
    ...own,
    action: Object.assign({ source: "api", params: [], fields: [], hosts, baseURL, needs }, own.action),
  }));
  return { extractors: [...extractors, ...added], custom };
}

/**
 * @param {import("../types.mjs").Action} action
 * @param {Flags} flags
 */
function optionsFor(action, flags) {
  const unbounded = flags.all || flags.output !== undefined || action.auxiliary;
  return {
    limit: flags.limit ?? (unbounded ? Infinity : defaultLimit),
    maxPages: flags["max-pages"] ?? (flags.limit || flags.sort || unbounded ? Infinity : defaultPages),
    resume: flags.resume,
  };
}

/**
 * @param {Job} job
 * @param {import("../types.mjs").Args} args
 */
async function runOnce(job, args) {
  const { extractor, flags } = job;
  const { action } = extractor;
  /** @type {import("../types.mjs").Item[][]} */
  const pages = [];
  const outcome = await job.run(args, optionsFor(action, flags), (items) => pages.push(items));
  const items = pages.flat();
  const isWhole = outcome.status === "completed" && !flags.where && !flags.fields;
  if (action.auxiliary && isWhole) rememberChoices(action, items);
  return report(action.name, outcome, items);
}

/**
 * @param {string[]} names
 * @param {string[]} words
 * @param {Underway} underway
 * @returns {Promise<any>} A document, or the text of --print-js.
 */
async function execute(names, words, underway) {
  const { extractors: recorded, custom } = await loadSkill(names);
  const actions = recorded.map(({ action }) => action);
  if (actions.length === 1) underway.action = actions[0].name;
  const { chosen, given, flags } = parseCommand(actions, words);
  if (flags.setup) {
    // A skill that serves no markup is bundled without the parser.
    const message = setUp ? `The HTML parser is in ${setUp()}.` : "This skill has nothing to set up.";
    return report(underway.action, { status: "completed", message }, []);
  }
  if (!chosen) return describe(actions);
  underway.action = chosen.name;
  const extractors = flags["base-url"] === undefined ? recorded : recorded.map((one) => rebase(one, flags["base-url"]));
  const extractor = extractors[actions.indexOf(chosen)];
  const { action } = extractor;
  if (flags["print-js"]) return printable(extractor, checkArguments(action, given), flags, custom);

  const runs =
    flags.input === undefined ? [checkArguments(action, given)] : await argumentSets(action, given, flags.input);
  if (flags.sort && runs.length > 1)
    throw badArguments("--sort orders the records of one run, so it takes no --input.");
  const job = (underway.job = new Job(extractors, extractor, flags, custom));
  try {
    const isBulk = flags.input !== undefined || flags.output !== undefined;
    /** @type {any} */
    const result = await (isBulk ? runBulk(job, runs, optionsFor(action, flags)) : runOnce(job, runs[0]));
    if (job.login.unsaved) (result.warnings ??= []).push({ code: "login_not_saved", message: job.login.unsaved });
    return result;
  } finally {
    await job.browser.close();
  }
}

/** @param {any} result */
function print(result) {
  // JSON.stringify leaves these control characters bare, and a terminal would obey them.
  const controls = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
  const text = typeof result === "string" ? result : JSON.stringify(result).replace(controls, escaped);
  const exitCode = result.code === "bad_arguments" ? 2 : result.error ? 1 : 0;
  process.stdout.write(`${text}\n`, () => process.exit(exitCode));
}

/** @param {string[]} names The skill's actions. */
export async function main(names) {
  /** @type {Underway} */
  const underway = { action: null };
  const fail = (/** @type {{code: string, message: string}} */ why) =>
    print(report(underway.action, { status: "failed", ...why }, []));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      if (underway.job) underway.job.interrupt();
      else fail({ code: "timeout", message: "The run was interrupted." });
    });
  }
  try {
    print(await execute(names, process.argv.slice(2), underway));
  } catch (error) {
    fail(explain(error));
  }
}
