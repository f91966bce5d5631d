/** A failure with one of the documented codes. */
export class Fault extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {number} [httpStatus]
   */
  constructor(code, message, httpStatus) {
    super(message);
    this.code = code;
    this.httpStatus = httpStatus;
  }
}

/** A fault that came before any byte of a request had left, so that a write is known not to be made. */
export class Unsent extends Fault {}

/** @param {string} message */
export function badArguments(message) {
  return new Fault("bad_arguments", message);
}

/**
 * The result of a request that a run can do without, or nothing if the site fails it.
 * @template T
 * @param {Promise<T>} attempt
 */
export function unlessFaulty(attempt) {
  return attempt.catch((error) => (error instanceof Fault ? undefined : Promise.reject(error)));
}

/** @type {Record<string, string>} */
const remedies = {
  login_required: "Log in again with `forge profile login`, or run with --headed.",
  blocked: "Ask the user to pass the check in a browser: run with --headed.",
  refused: "Tell the user what the site said, and change the request before trying again.",
  rate_limited: "Wait, then run again with a longer --delay.",
  not_found: "Check the arguments.",
  unreachable: "Check the network, and that the site is up.",
  server_error: "Try again later.",
  timeout: "Try again, or raise --timeout.",
  host_changed: "Check where the site has moved before trusting it.",
  site_changed: "The skill needs mending with `forge repair`.",
  incomplete: "Narrow the request, or tell the user that records may be missing.",
  browser_missing: "Install Chromium or Chrome, or name one in FORGE_BROWSER.",
  local_error: "The fault is on this machine, and not in the site or the skill.",
};

/**
 * An error that is neither ours nor the operating system's means that the extractor no longer fits.
 * @param {any} error
 */
function toFault(error) {
  if (error instanceof Fault) return error;
  if (error?.syscall) return new Fault("local_error", `${error.message}.`);
  if (error instanceof RangeError && /call stack/.test(error.message)) {
    return new Fault("server_error", "The site's reply is nested too deeply to read.");
  }
  return new Fault("site_changed", `The extractor failed: ${excerpt(String(error))}.`);
}

/**
 * Says what happened and what to do next.
 * @param {unknown} error
 */
export function explain(error) {
  const { code, message } = toFault(error);
  return { code, message: [message, remedies[code]].filter(Boolean).join(" ") };
}

/**
 * Quotes a little of the site's text, so that it reads as data.
 * @param {string} text
 */
export function excerpt(text) {
  return JSON.stringify(text.replace(/\s+/g, " ").trim().slice(0, 160));
}
