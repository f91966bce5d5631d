import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { afterEach, test } from "node:test";
import { Session } from "../skill/scripts/lib/core/session.mjs";
import { Chromium } from "../skill/scripts/lib/node/chromium.mjs";
import { findBrowser } from "../skill/scripts/lib/node/launch.mjs";
import { Tab } from "../skill/scripts/lib/node/tab.mjs";
import { listen, scratch } from "./site.mjs";

const usual = { ...process.env };
afterEach(() => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, usual);
});

function program(name, script) {
  mkdirSync(join(scratch, "bin"), { recursive: true });
  writeFileSync(join(scratch, "bin", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(scratch, "bin", name);
}

test("a browser goes through the proxy with its login as it was saved, and leaves no folder behind", async () => {
  const asked = new Map();
  // This proxy passes nothing on, so the browser reaches nothing else.
  const proxy = createServer(({ url, headers }, reply) => {
    if (!headers["proxy-authorization"]) return reply.writeHead(407, { "proxy-authenticate": "Basic" }).end();
    asked.set(url, headers);
    reply.end("Hello");
  });
  const address = (await listen(proxy)).replace("//", "//agent:secret@");
  const TMPDIR = mkdtempSync(join(scratch, "t"));
  Object.assign(process.env, { HTTP_PROXY: address, HTTPS_PROXY: address, FORGE_ALLOW_HOSTS: "", TMPDIR });
  const cookie = {
    value: "1",
    domain: "127.0.0.1",
    path: "/",
    expires: -1,
    secure: true,
    httpOnly: true,
    sameSite: "None",
  };
  const cookies = [
    { ...cookie, name: "wide" },
    { ...cookie, name: "refused", value: "a;b" },
    { ...cookie, name: "parted", partitionKey: "https://top.example" },
  ];
  const userAgent = "Mozilla/5.0 (Macintosh) Chrome/150.0.0.0";
  const login = new Session({
    cookies: [...cookies, { ...cookie, name: "deleted", expires: 0 }],
    forge: { userAgent },
  });
  const page = `${await listen((_, reply) => reply.end("Not through the proxy"))}/page`;

  const chromium = new Chromium();
  try {
    const tab = await Tab.open(chromium, login);
    tab.on("Fetch.requestPaused", ({ requestId }) => tab.call("Fetch.continueRequest", { requestId }).catch(() => {}));
    await tab.call("Fetch.enable", { handleAuthRequests: true });
    await tab.goto(page);
    await tab.exportTo(login);
  } finally {
    await chromium.close();
  }
  const headers = asked.get(page);
  assert.deepEqual(
    [headers.cookie, headers["user-agent"], headers["sec-ch-ua-platform"]],
    ["wide=1", userAgent, '"macOS"'],
  );
  assert.match(headers["sec-ch-ua"], /Chrom/);
  const saved = JSON.parse(JSON.stringify(login.cookies)).sort((a, b) => b.name.localeCompare(a.name));
  assert.deepEqual([saved, readdirSync(TMPDIR)], [cookies, []]);
});

test("a browser that cannot start says why", async () => {
  process.env.FORGE_BROWSER = program("broken", "echo '[1:1:FATAL:zygote.cc(1)] No usable sandbox!' >&2; exit 1");
  const chromium = new Chromium();
  await assert.rejects(chromium.openTab(), { code: "browser_crashed", message: /did not start: "No usable sandbox!"/ });
  await chromium.close();
});

test("a snap's stub does not win over a browser that works", () => {
  program("chromium-browser", "exec /snap/bin/chromium");
  const chrome = program("google-chrome", "true");
  Object.assign(process.env, { FORGE_BROWSER: "", PATH: join(scratch, "bin") + delimiter + scratch });
  assert.equal(findBrowser(), chrome);
});
