import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { launch, serve } from "../tests/browser/chromium.mjs";
import { gzipped, kB, median, ms, quantile, SPEC } from "./figures.mjs";

const BASE = "/";
const TWO_FRAMES = 2000 / 60;
const KEYSTROKES = 60;
const SETTLED = '#output[aria-busy="false"]';

export async function measure() {
  const [browser, site] = await Promise.all([launch(), serve("dist", { base: BASE })]);
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(site.url);
    await page.locator(SETTLED).waitFor();
    await page.evaluate(() => navigator.serviceWorker.ready);
    const rows = [firstLoad(site.requests), await keystrokes(page)];
    return [await firstAnswer(browser, site), ...rows];
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}

/** Each file counts once. */
function weigh(requests) {
  const files = new Set(requests.map((path) => (path === BASE ? "/index.html" : path)));
  return [...files].reduce((sum, path) => sum + gzipped(readFileSync(`dist${path}`)), 0);
}

/** What a new visitor has asked for when the answers show, while the module is held back. */
async function firstAnswer(browser, site) {
  const context = await browser.newContext({ serviceWorkers: "block" });
  await context.route("**/*.wasm", () => {});
  const before = site.requests.length;
  const page = await context.newPage();
  await page.goto(site.url);
  await page.locator('[data-key="sans"]').first().waitFor();
  const size = weigh(site.requests.slice(before));
  return {
    what: "bytes before the page's first answer, gzipped",
    result: kB(size),
    target: "at most 160 kB",
    holds: size <= 160_000,
  };
}

/** Every file that the page, its worker and its service worker asked for. */
function firstLoad(requests) {
  return { what: "the playground's whole first load, gzipped", result: kB(weigh(requests)) };
}

/** Types into the cluster's name, so that each key changes a SAN on the page. */
async function keystrokes(page) {
  await page.getByRole("button", { name: "New", exact: true }).click();
  await page.keyboard.insertText(SPEC);
  for (const key of ["ControlOrMeta+Home", ...Array(4).fill("ArrowDown"), "End"])
    await page.keyboard.press(key);
  await page.locator(SETTLED).waitFor();
  await page.evaluate(recordDelays);
  for (let count = 1; count <= KEYSTROKES; count += 1) {
    await page.keyboard.press(count % 2 ? "x" : "Backspace");
    await page.waitForFunction((count) => window.delays.length >= count, count, { polling: 100 });
    const sans = await page.locator('[data-key="sans"]').first().textContent();
    assert.equal(sans.includes("api.internal.shop.example.comx"), count % 2 === 1);
  }
  const delays = await page.evaluate(() => window.delays);
  return {
    what: "keystroke to updated results in Chromium",
    result: `${ms(median(delays))}; 95% within ${ms(quantile(delays, 0.95))}`,
    target: "two frames, 33 ms",
    holds: quantile(delays, 0.95) <= TWO_FRAMES,
  };
}

/** Runs in the page. The clock stops once the new results are laid out. */
function recordDelays() {
  const output = document.querySelector("#output");
  let pressed;
  window.delays = [];
  window.addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    if (output.getAttribute("aria-busy") !== "false") return;
    output.getBoundingClientRect();
    window.delays.push(performance.now() - pressed);
  }).observe(output, { attributeFilter: ["aria-busy"] });
}
