import assert from "node:assert/strict";
import { test } from "node:test";
import { wallFault } from "../skill/scripts/lib/core/verdict.mjs";

test("a captcha makes a challenge page only where the page shows it", () => {
  const codeOf = (body) => wallFault({ body })?.code;
  assert.equal(codeOf('<meta name="recaptcha-key" content="k"><h1>Boats</h1>'), undefined);
  assert.equal(codeOf('<h1>One moment</h1><div class="g-recaptcha"></div>'), "blocked");
});
