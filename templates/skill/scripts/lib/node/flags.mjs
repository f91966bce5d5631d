// The command line: which action, its arguments, and the options that every skill has.
import { checkChoice } from "./choices.mjs";
import { badArguments, excerpt } from "../core/fault.mjs";

/**
 * @typedef {import("../types.mjs").Action} Action
 * @typedef {Record<string, any>} Flags
 */

/** @type {Record<string, [kind: "switch" | "count" | "seconds" | "text" | "texts", help: string]>} */
const options = {
  limit: ["count", "at most this many records (default 50)"],
  all: ["switch", "every record, with no limit"],
  fields: ["text", "only these fields, as a,b"],
  where: ["texts", "only records that meet this, as 'price>100', with =, !=, <, <=, >, >= or ~ (contains); repeatable"],
  sort: ["text", "read all the records and order them by a field, or the other way by --sort=-FIELD"],
  "max-pages": ["count", "at most this many pages (default 20, unless --limit or --all is given)"],
  resume: ["text", "go on from the `next` token of an earlier run"],
  timeout: ["seconds", "stop after this many seconds (default 120, unless --all or --output is given)"],
  delay: ["seconds", "seconds between requests (default 1, or 0 on this machine)"],
  profile: ["text", "the saved login to use"],
  "base-url": ["text", "the same app at another address, in a skill that was made with --any-host"],
  headed: ["switch", "on a login or a challenge, open a window and wait for a person"],
  input: ["text", "run once for each row of this file: CSV with a header, JSON, or a value a line"],
  output: ["text", "write records to this .jsonl or .csv file as they come; the same command resumes it"],
  confirm: ["text", "send the write that this token was issued for"],
  "print-js": ["switch", "print a JavaScript expression that reads one page in an open browser"],
  setup: ["switch", "install the HTML parser, once, so that markup which the site serves needs no browser"],
  help: ["switch", "describe the actions and flags"],
};

/**
 * @param {string} name
 * @param {string} value
 */
function convert(name, value) {
  const [kind] = options[name];
  if (kind === "count" && !/^[1-9]\d*$/.test(value)) throw badArguments(`--${name} takes a whole number above 0.`);
  if (kind === "seconds" && !/^\d*\.?\d+$/.test(value)) throw badArguments(`--${name} takes a number of seconds.`);
  return kind === "text" ? value : Number(value);
}

/**
 * @param {string[]} words
 * @param {(name: string) => boolean} isSwitch
 */
function splitWords(words, isSwitch) {
  const positional = [];
  /** @type {[name: string, value: string][]} */
  const pairs = [];
  for (let index = 0; index < words.length; index++) {
    const [, name, attached] = /^--([^=]+)(?:=([^]*))?$/.exec(words[index] === "-h" ? "--help" : words[index]) ?? [];
    if (!name) {
      positional.push(words[index]);
      continue;
    }
    if (isSwitch(name) && attached !== undefined) throw badArguments(`--${name} takes no value.`);
    const value = isSwitch(name) ? "" : (attached ?? words[++index]);
    if (value === undefined || (attached === undefined && /^--[a-z]/.test(value))) {
      throw badArguments(`--${name} needs a value. Write --${name}=VALUE if it starts with dashes.`);
    }
    pairs.push([name, value]);
  }
  return { positional, pairs };
}

/**
 * @param {Action} action
 * @param {string} name
 */
function hasParam({ params }, name) {
  return params.some((param) => param.name === name);
}

/**
 * @param {Action} action
 * @param {Flags} flags
 */
function checkTogether({ name, write, baseURL }, flags) {
  const isBulk = flags.input !== undefined || flags.output !== undefined;
  if (flags.all && flags.limit) throw badArguments("Give --all or --limit, not both.");
  if (write && (isBulk || flags.resume)) throw badArguments("A write is confirmed and sent one at a time.");
  if (!write && flags.confirm) throw badArguments(`${name} only reads, so it takes no --confirm.`);
  if (flags["base-url"] !== undefined && !baseURL) {
    throw badArguments("This skill is for one site. Only one made with `forge new --any-host` takes --base-url.");
  }
  const unprintable = flags["print-js"] && ["fields", "where", "sort", "base-url"].find((other) => other in flags);
  if (unprintable) throw badArguments(`--print-js reads one page as it is, so it takes no --${unprintable}.`);
}

/**
 * Reads a command. A parameter of the action's own wins over an option of the same name. --help and --setup choose none.
 * @param {Action[]} actions
 * @param {string[]} words
 * @returns {{chosen?: Action, given: Record<string, string>, flags: Flags}}
 */
export function parseCommand(actions, words) {
  const isSwitch = (/** @type {string} */ name) =>
    options[name]?.[0] === "switch" && !actions.some((action) => hasParam(action, name));
  const { positional, pairs } = splitWords(words, isSwitch);
  const given = Object.create(null);
  const flags = Object.create(null);
  const [alone] = pairs.find(([name]) => (name === "help" || name === "setup") && isSwitch(name)) ?? [];
  if (alone) return { given, flags: { [alone]: true } };
  const chosen = chooseAction(actions, positional);
  for (const [name, value] of pairs) {
    const kind = Object.hasOwn(options, name) && !hasParam(chosen, name) ? options[name][0] : undefined;
    if (kind === "texts") (flags[name] ??= []).push(value);
    else if (name in given || name in flags) throw badArguments(`--${name} is given twice.`);
    else if (kind) flags[name] = kind === "switch" || convert(name, value);
    else given[name] = value;
  }
  checkTogether(chosen, flags);
  return { chosen, given, flags };
}

/**
 * @param {Action[]} actions
 * @param {string[]} positional
 */
function chooseAction(actions, [name, ...extra]) {
  const main = actions.filter(({ auxiliary }) => !auxiliary);
  const action = name === undefined && main.length === 1 ? main[0] : actions.find((one) => one.name === name);
  const names = actions.map((one) => one.name).join(", ");
  if (!action)
    throw badArguments(
      `${name ? `There is no action ${excerpt(name)}.` : "Name an action."} The actions are: ${names}.`,
    );
  if (extra.length > 0) throw badArguments(`${excerpt(extra[0])} is not a flag. Quote a value that has spaces.`);
  return action;
}

/** @param {import("../types.mjs").Param} param */
export function isRequired({ unused, optional }) {
  return !unused && !optional;
}

/**
 * @param {Action} action
 * @param {Record<string, any>} given
 * @returns {Record<string, string>}
 */
export function checkArguments(action, given) {
  const names = action.params.map(({ name }) => name);
  const takes = `${action.name} takes ${names.map((name) => `--${name}`).join(", ") || "no arguments"}.`;
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) throw badArguments(`There is no flag ${excerpt(`--${unknown}`)}. ${takes}`);
  return Object.fromEntries(
    action.params.map((param) => {
      if (param.optional && (given[param.name] ?? null) === null) return [param.name, param.default ?? ""];
      const value = given[param.name] ?? (param.unused ? param.example : undefined);
      if (value === undefined) throw badArguments(`--${param.name} is missing. ${takes}`);
      if (typeof value === "object") throw badArguments(`--${param.name} takes text or a number.`);
      return [param.name, checkChoice(action, param, String(value))];
    }),
  );
}

/** @param {Action[]} actions */
export function describe(actions) {
  return {
    usage: "node scripts/run.mjs [ACTION] --NAME VALUE ... [--limit N]",
    actions: actions.map(({ name, does, params, fields }) => ({ name, does, params, fields })),
    flags: Object.fromEntries(Object.entries(options).map(([name, [, help]]) => [`--${name}`, help])),
  };
}
