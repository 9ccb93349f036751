// The iframe form in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { KUBEADM } from "../package/support.mjs";
import { example, replaceText, visit } from "./support.mjs";

const IFRAME = `<link rel="stylesheet" href="site.css">${example("iframe.html")}`;
const STYLES = example("site.css");
const STYLES_WITHOUT_SIZING = STYLES.replace(/frame-sizing.*/, "");

async function assertFits(page) {
  const [, frame] = page.frames();
  const overhangs = () =>
    frame.evaluate(() => {
      const { width, height } = document.body.getBoundingClientRect();
      return [width - innerWidth, height - innerHeight];
    });
  const fits = (sides) => sides.every((overhang) => Math.abs(overhang) <= 1);
  let last = await overhangs();
  for (let tries = 0; tries < 200 && !fits(last); tries += 1) last = await setTimeout(50).then(overhangs);
  assert.ok(fits(last), `${last}`);
}

/** The frame fits the manual's example, and follows as its content grows and shrinks. */
async function assertSizesItself(page) {
  const frame = page.frameLocator("iframe");
  const address = frame.locator(".kp-results").getByText("10.32.0.1", { exact: true }).first();
  await frame.locator('[data-rule="resolv/search-localhost"]').waitFor();
  await assertFits(page);
  await replaceText(page, frame.locator(".cm-content"), KUBEADM);
  await address.waitFor();
  await assertFits(page);
  await replaceText(page, frame.locator(".cm-content"), " ");
  await address.waitFor({ state: "detached" });
  await assertFits(page);
}

test("from another origin, with no script in the page", async (t) => {
  const { page } = await visit(t, IFRAME, { files: { "site.css": STYLES } });
  const isSupported = await page.evaluate(() => CSS.supports("frame-sizing", "content-height"));
  if (isSupported) await assertSizesItself(page);
  else await page.frameLocator("iframe").locator('[data-rule="resolv/search-localhost"]').waitFor();
});

test("from another origin, with the manual's listener", async (t) => {
  const files = { "site.css": STYLES_WITHOUT_SIZING, "site.js": example("site.js") };
  await assertSizesItself((await visit(t, `<script src="site.js"></script>${IFRAME}`, { files })).page);
});

test("from the page's own origin", async (t) => {
  const files = { "site.css": STYLES_WITHOUT_SIZING };
  await assertSizesItself((await visit(t, IFRAME.replace(/https:\/\/[^/]+/, ""), { files })).page);
});

test("its address sets files and options, but never the module or a handler", async (t) => {
  const fragment = new URLSearchParams({
    files: "a.yaml",
    text: KUBEADM,
    namespace: "shop",
    wasm: "other.wasm",
    onclick: "1",
  });
  const { page } = await visit(t, `<iframe title="Example" src="/embed/iframe.html#${fragment}"></iframe>`);
  const element = page.frameLocator("iframe").locator("kubeplumb-playground");
  await element.locator(".kp-results").waitFor();
  const seen = await element.evaluate((playground) => [
    playground.report.inputs[0].file,
    playground.report.pods[0].namespace,
    playground.getAttributeNames().sort(),
  ]);
  assert.deepEqual(seen, ["a.yaml", "shop", ["files", "namespace", "style", "theme"]]);
});

for (const [way, script, styles] of [
  ["the manual's styles", "", STYLES],
  ["the manual's listener", '<script src="site.js"></script>', STYLES_WITHOUT_SIZING],
  ["both", '<script src="site.js"></script>', STYLES],
]) {
  test(`with ${way}, a cluster's example fits from another origin, at each width of the window`, async (t) => {
    const body = script + IFRAME.replace(/#[^"]+/, `#${new URLSearchParams({ text: KUBEADM })}`);
    const { page } = await visit(t, body, { files: { "site.css": styles, "site.js": example("site.js") } });
    if (!script && !(await page.evaluate(() => CSS.supports("frame-sizing", "content-height"))))
      return t.skip("This Chromium does not know frame-sizing.");
    await page.frameLocator("iframe").locator(".kp-results").waitFor();
    await assertFits(page);
    for (const width of [360, 1200, 600]) {
      await page.setViewportSize({ width, height: 700 });
      const [, frame] = page.frames();
      while (Math.abs((await frame.evaluate(() => innerWidth)) - width) > 40) await setTimeout(50);
      await assertFits(page);
    }
  });
}

test("if its script fails, the frame says so", async (t) => {
  const override = (path) => (path === "iframe.js" ? null : undefined);
  const { page } = await visit(t, IFRAME, { files: { "site.css": STYLES }, override, expectsErrors: true });
  assert.match(await page.frameLocator("iframe").locator("body").innerText(), /reload the page/);
});

test("if the module stalls, the frame keeps the text, says so, and can try again", async (t) => {
  let isStalled = true;
  const override = (path) => (isStalled && path.endsWith(".wasm") ? new Promise(() => {}) : undefined);
  const options = { files: { "site.css": STYLES }, override, clock: true, expectsErrors: true };
  const { page } = await visit(t, IFRAME, options);
  const frame = page.frameLocator("iframe");
  while (!(await frame.getByText("slow to load").isVisible())) await page.clock.fastForward(5000);
  assert.match(await frame.locator("pre").innerText(), /search localhost/);

  isStalled = false;
  await frame.getByRole("button", { name: "Reload the page" }).click();
  await frame.locator('[data-rule="resolv/search-localhost"]').waitFor();
});
