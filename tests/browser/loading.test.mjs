// What the page does until the module has loaded, and when it never does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST, host, KUBEADM, NODE_FILE, visit } from "./playground.mjs";

const MODULE = /\.wasm$/;
const MAIN_SCRIPT = /assets\/index.*\.js$/;

/** A host that does not answer for the files that match, until `release` is called. */
async function stalling(t, pattern) {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const server = await host(t, { override: (path) => (pattern.test(path) ? held : undefined) });
  return { ...server, release: () => release() };
}

async function retry(site) {
  await Promise.all([site.page.waitForEvent("load"), site.button("Try again").click()]);
  await site.settled();
}

test("the first example's answers show within 160 kB gzipped, and are those that the module gives", async (t) => {
  const server = await stalling(t, MODULE);
  const site = await visit(t, { url: server.url });
  assert.deepEqual(await site.faults(), ["resolv/search-localhost"]);
  const paths = server.requests.map(
    (path) => path.slice(new URL(server.url).pathname.length) || "index.html",
  );
  const sizes = paths
    .filter((path) => !MODULE.test(path))
    .map((path) => gzipSync(readFileSync(join(DIST, path))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 160_000, `${sizes}`);

  await site.press("Explain resolv/search-localhost");
  const early = await site.page.locator("main").innerText();
  server.release();
  await site.page.locator("#toolbar .primary:enabled").waitFor();
  assert.equal(await site.page.locator("main").innerText(), early);
});

test("a paste made meanwhile is kept, never stands beside the example's answers, and shows its problem", async (t) => {
  const server = await stalling(t, MODULE);
  const site = await visit(t, { url: server.url });
  await site.page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    "# notes\n".repeat(200) + NODE_FILE,
  );
  await site.editor.click();
  await site.page.keyboard.press("ControlOrMeta+v");
  assert.equal(await site.page.locator("#output").innerText(), "Loading the checker…");
  assert.deepEqual(await site.pieces(), []);

  server.release();
  await site.settled();
  assert.deepEqual(await site.faults(), ["resolv/search-localhost"]);
  assert.deepEqual(await site.fact("apiServiceIp"), []);
  await site.editor.getByText("localhost").waitFor();
});

test("a field typed in meanwhile keeps the focus, and a file waits for the module", async (t) => {
  const server = await stalling(t, MODULE);
  const site = await visit(t, { url: server.url });
  await site.field("namespace").pressSequentially("shop");
  assert.equal(await site.field("namespace").inputValue(), "shop");
  assert.match(await site.page.locator("#status").innerText(), /^Loading/);
  await site.choose({ "kubeadm.yaml": KUBEADM });
  await site.notice.getByText("will open once").waitFor();

  server.release();
  await site.button("kubeadm.yaml").waitFor();
  await site.settled();
  assert.match((await site.resolvConf())[0], /^search shop\./);
});

for (const missing of [MODULE, /assets\/worker/]) {
  test(`without ${missing}, the page says what to do, and a retry keeps the text`, async (t) => {
    let isMissing = true;
    const server = await host(t, {
      override: (path) => (isMissing && missing.test(path) ? null : undefined),
    });
    const site = await visit(t, { url: server.url });
    assert.match(await site.page.getByRole("alert").textContent(), /did not load.*\.wasm file/);

    await site.paste(KUBEADM);
    isMissing = false;
    await retry(site);
    assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
  });
}

test("if the main script fails, the page says so, and a retry keeps the text", async (t) => {
  let isMissing = false;
  const server = await host(t, {
    override: (path) => (isMissing && MAIN_SCRIPT.test(path) ? null : undefined),
  });
  const site = await visit(t, { url: server.url });
  await site.paste(KUBEADM);
  isMissing = true;
  await site.page.reload();
  assert.match(await site.page.locator("#output").innerText(), /^The page has not loaded/);

  isMissing = false;
  await retry(site);
  assert.equal(await site.text(), KUBEADM);
});

for (const [stalled, message] of [
  [MODULE, /slow to load/],
  [MAIN_SCRIPT, /has not loaded/],
]) {
  test(`if ${stalled} stalls, the page says so with a retry, and still starts when it comes`, async (t) => {
    const server = await stalling(t, stalled);
    const site = await visit(t, { url: server.url, wait: false, clock: true });
    while (!(await site.button("Try again").isVisible())) await site.page.clock.fastForward(5000);
    assert.match(await site.page.getByRole("alert").textContent(), message);

    server.release();
    await site.page.getByRole("alert").waitFor({ state: "detached" });
    await site.page.locator("#toolbar .primary:enabled").waitFor();
    assert.deepEqual(await site.faults(), ["resolv/search-localhost"]);
  });
}

test("a check that hangs is given up, and the next edit is checked", async (t) => {
  const hang = `addEventListener("message", (event) => {
    if (JSON.stringify(event.data).includes("#!")) event.stopImmediatePropagation();
  });`;
  const override = (path) =>
    path.startsWith("assets/worker") ? hang + readFileSync(join(DIST, path)) : undefined;
  const site = await visit(t, { url: (await host(t, { override })).url, clock: true });
  await site.paste(KUBEADM);
  await site.page.keyboard.insertText("#!");
  while (!(await site.button("Try again").isVisible())) await site.page.clock.fastForward(10_000);
  assert.match(await site.page.getByRole("alert").textContent(), /could not be checked.*no answer/);

  await site.keys("ControlOrMeta+z");
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
});
