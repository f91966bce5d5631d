// Parameters with a fixed set of values. The set is the recorded one, and the one last listed from the site.
import { readFileSync } from "node:fs";
import { badArguments, excerpt } from "../core/fault.mjs";
import { inState, savePrivately } from "./home.mjs";
import { digest } from "../core/resume.mjs";

/** @typedef {import("../types.mjs").Action} Action */

const mostListed = 30;

/**
 * @param {string[]} hosts
 * @param {string} lister
 */
function listingPath(hosts, lister) {
  return inState("choices", `${digest([hosts, lister])}.json`);
}

/**
 * @param {Action} lister
 * @param {import("../types.mjs").Item[]} items
 */
export function rememberChoices(lister, items) {
  savePrivately(listingPath(lister.hosts, lister.name), items);
}

/**
 * Takes a choice's value or its label, and returns its value.
 * @param {Action} action
 * @param {import("../types.mjs").Param} param
 * @param {string} given
 */
export function checkChoice(action, { name, choices, choicesFrom }, given) {
  if (!choices) return given;
  try {
    if (choicesFrom) choices = JSON.parse(readFileSync(listingPath(action.hosts, choicesFrom), "utf8")) ?? choices;
  } catch {
    // The current choices have not been listed on this machine.
  }
  const known = /** @type {{value: any, label?: string}[]} */ (choices);
  const match =
    known.find(({ value }) => String(value ?? "") === given) ??
    known.find(({ value, label }) => [value, label].some((word) => String(word).toLowerCase() === given.toLowerCase()));
  if (match) return String(match.value ?? "");
  const some = known.slice(0, mostListed).map(({ value }) => excerpt(String(value ?? "")));
  const refresh = choicesFrom ? ` The action ${choicesFrom} lists the current ones.` : "";
  throw badArguments(`--${name} takes one of ${some.join(", ")}${known.length > mostListed ? ", ..." : ""}.${refresh}`);
}
