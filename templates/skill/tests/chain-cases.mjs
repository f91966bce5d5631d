// The cases for an action that follows another. The second action always gives its recorded answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runChain } from "../scripts/lib/core/chain.mjs";
import * as kit from "../scripts/lib/core/kit.mjs";
import { browser } from "./cases.mjs";
import { answerFrom, recordedWorld } from "./recorded.mjs";

/**
 * @param {import("./cases.mjs").Actions} actions
 * @param {string} name
 */
export function chainCases(actions, name) {
  const chained = actions[name].extractor;
  const { chain } = chained.action;
  const [first, then] = [actions[chain?.first ?? ""], actions[chain?.then ?? ""]];
  const limit = Math.min(first.fixture.items.length, 3);

  /** @param {boolean} failing Whether the last record cannot be followed. */
  async function run(failing) {
    const answer = answerFrom([...first.fixture.exchanges, ...then.fixture.exchanges]);
    let left = limit;
    const follow = (/** @type {any} */ record) => {
      assert.deepEqual(
        Object.keys(chained.follow?.(record, kit) ?? {}).filter((key) => !(key in then.fixture.args)),
        [],
      );
      return failing && --left === 0 ? { gone: null } : then.fixture.args;
    };
    /** @type {any[]} */
    const items = [];
    const world = recordedWorld(first.fixture.now, answer, browser);
    const extractors = [first.extractor, then.extractor];
    const action = { ...chained.action, chain: chain && { ...chain, link: undefined } };
    const outcome = await runChain(
      extractors,
      { ...chained, action, follow },
      first.fixture.args,
      world,
      { limit },
      (found) => items.push(...found),
    );
    return { ...outcome, items };
  }

  test(`${name}: every record gives the arguments of the next action`, () => {
    const values = first.fixture.items.flatMap((/** @type {any} */ record) =>
      Object.values(chained.follow?.(record, kit) ?? {}),
    );
    assert.ok(values.length > 0 && values.every((/** @type {any} */ value) => value !== undefined));
  });

  test(`${name}: merges each record with what follows it`, async () => {
    const found = then.extractor.action.single
      ? then.fixture.items[0]
      : { [then.extractor.action.name]: then.fixture.items };
    const added = Object.fromEntries(
      Object.entries(found).map(([key, value]) => [chain?.renamed?.[key] ?? key, value]),
    );
    const expected = first.fixture.items.slice(0, limit).map((/** @type {any} */ record) => ({ ...added, ...record }));
    assert.deepEqual((await run(false)).items, expected);
  });

  test(`${name}: a record that cannot be followed makes the run partial`, async () => {
    const { status, items } = await run(true);
    assert.deepEqual([status, items.length, items.at(-1).error], ["partial", limit, "not_found"]);
  });
}
