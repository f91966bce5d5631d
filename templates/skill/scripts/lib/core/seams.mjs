// Notices rows that a site leaves out between its pages, where it states no total to miss them by.
import { numberOf } from "./ledger.mjs";

/** So many equal steps show that a list's ids have no gaps of their own. */
const leastSteps = 9;

/**
 * Whether a page that another followed has fewer rows than the list's pages do.
 * @param {number[]} sizes The rows on each page.
 * @param {{size?: number, longest?: number}} paging
 */
export function hasShortPage([first, ...later], { size = 0, longest = 0 }) {
  // A first page may have rows of its own, so it is the measure only if the example's second page was as long.
  const measures = longest > size * 2 ? [first, ...later] : later;
  const fullest = measures.reduce((most, rows) => Math.max(most, rows), 0);
  return [first, ...later].slice(0, -1).some((rows) => rows < Math.min(size, fullest));
}

/** Follows the numbers in a list's ids. A deleted row leaves a gap anywhere, and a skipped one only where pages meet. */
export class Seams {
  #isEven = true;
  #steps = 0;
  #step = 0;
  /** @type {number | undefined} */
  #last;
  /** The steps from each page to the next. */
  #across = new Set();

  /**
   * @param {import("./ledger.mjs").Row[]} rows Those that were delivered.
   * @param {boolean} opensPage
   */
  add(rows, opensPage) {
    // A site that goes on after an empty page has filtered those rows out.
    if (opensPage && rows.length === 0) this.#last = undefined;
    for (let index = 0; this.#isEven && index < rows.length; index++) {
      const [before, number] = [this.#last, numberOf(rows[index])];
      this.#last = number;
      if (before === undefined) continue;
      if (index === 0 && opensPage) this.#across.add(number - before);
      else if (this.#steps++ === 0) this.#step = number - before;
      else this.#isEven = number - before === this.#step;
    }
  }

  /** Whether the ids run evenly within every page, and pass over one between two pages. */
  get passOver() {
    const isJump = (/** @type {number} */ step) => step / this.#step > 1 && step % this.#step === 0;
    return this.#isEven && this.#steps >= leastSteps && [...this.#across].some(isJump);
  }
}
