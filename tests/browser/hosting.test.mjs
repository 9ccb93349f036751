import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST, host, KUBEADM, visit } from "./playground.mjs";

const isControlled = () => navigator.serviceWorker.controller !== null;

/** `waitForFunction` evaluates a string, which the page's policy forbids. */
async function until(page, condition) {
  while (!(await page.evaluate(condition))) await page.waitForTimeout(20);
}

test("the page ships a policy that allows nothing inline and no other origin", async (t) => {
  const site = await visit(t);
  const policy = await site.page
    .locator('meta[http-equiv="Content-Security-Policy"]')
    .getAttribute("content");
  const sources = new Set(policy.split("; ").flatMap((directive) => directive.split(" ").slice(1)));

  assert.match(policy, /^default-src 'none';/);
  assert.deepEqual([...sources].sort(), ["'none'", "'self'", "'wasm-unsafe-eval'"]);
});

test("pasted markup stays text, in the page and in the Markdown report", async (t) => {
  const markup = "<img/src=x/onerror=alert(1)>";
  const site = await visit(t);
  await site.open({
    "<b>a.yaml": `${KUBEADM}clusterName: "${markup}"\napiServer:\n  certSANs: ["${markup}"]\n"${markup}": 1\n`,
    "resolv.conf": `search ${markup}\nnameserver 192.168.1.1\n`,
  });
  await site.set("verify", markup);

  assert.ok((await site.section("problems").textContent()).includes(markup));
  assert.ok((await site.resolvConf())[0].endsWith(markup));
  assert.equal(await site.page.locator("main img, main b").count(), 0);
  await site.press("Markdown");
  const outsideCode = (await site.clipboard()).replace(/(`+)[\s\S]*?\1/g, "");
  assert.doesNotMatch(outsideCode, /(?<!\\)</);
});

test("after one visit, which loads the module once, it works with the server gone", {
  timeout: 60_000,
}, async (t) => {
  const server = await host(t, { headers: { "cache-control": "max-age=0" } });
  const site = await visit(t, { url: server.url, serviceWorkers: "allow" });
  await until(site.page, isControlled);
  assert.equal(server.requests.filter((path) => path.endsWith(".wasm")).length, 1);

  await server.close();
  await site.page.reload();
  await site.paste(KUBEADM);
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
});

test("a new release shows at the next load, and then is the one kept offline", {
  timeout: 60_000,
}, async (t) => {
  const edits = new Map();
  const server = await host(t, {
    override: (path) => edits.get(path)?.(readFileSync(join(DIST, path), "utf8")),
  });
  const site = await visit(t, { url: server.url, serviceWorkers: "allow" });
  await until(site.page, isControlled);

  edits.set("index.html", (html) => html.replace("<title>", "<title>next "));
  edits.set("service-worker.js", (script) => script.replace(/"id":"\w+"/, '"id":"next"'));
  await site.page.reload();
  assert.match(await site.page.title(), /^next /);
  await until(site.page, async () => (await caches.keys()).every((name) => name.endsWith(" next")));

  await server.close();
  await site.page.reload();
  await site.settled();
  assert.match(await site.page.title(), /^next /);
  assert.deepEqual(await site.faults(), ["resolv/search-localhost"]);
});

test("a release whose module or page the host gets wrong is not kept, and the good one stays", {
  timeout: 120_000,
}, async (t) => {
  const read = (path) => readFileSync(join(DIST, path));
  let faulty = () => undefined;
  const server = await host(t, { override: (path) => faulty(path) });
  const site = await visit(t, { url: server.url, serviceWorkers: "allow" });
  await until(site.page, isControlled);

  const html = "<!doctype html><title>Sign in</title>";
  const answers = [
    ["next.wasm", html],
    ["next.wasm", "\0asm"],
    ["index.html", html],
  ];
  for (const [turn, [wrong, answer]] of answers.entries()) {
    const script = `${read("service-worker.js")}`;
    const [module] = script.match(/assets\/[^"]+\.wasm/);
    const next = {
      "service-worker.js": script.replace(/"id":"\w+"/, `"id":"${turn}"`).replace(module, "next.wasm"),
      "next.wasm": read(module),
      [wrong]: answer,
    };
    faulty = (path) => next[path];
    const state = await site.page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
      return installing.state;
    });
    assert.equal(state, "redundant", wrong);
  }

  await server.close();
  await site.page.reload();
  await site.paste(KUBEADM);
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
});

test("everything but the module is under 190 kB gzipped", () => {
  const assets = readdirSync(join(DIST, "assets")).map((name) => join("assets", name));
  const files = ["index.html", "service-worker.js", ...assets].filter((name) => !name.endsWith(".wasm"));
  const size = files.reduce((sum, name) => sum + gzipSync(readFileSync(join(DIST, name))).length, 0);
  assert.ok(size < 190_000, `${size} bytes`);
});
