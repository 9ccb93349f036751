// A documentation page with a strict Content-Security-Policy, and the embed on a second origin.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { launch, serve } from "../browser/chromium.mjs";
import { codeBlocks, root } from "../package/support.mjs";

export const EMBED_FOLDER = join(root, "dist/embed");

/** Where the manual supposes the embed to be hosted. */
const HOST_IN_MANUAL = "https://kubeplumb.example.com";

const browser = await launch();
after(() => browser.close());

export const example = (title) => codeBlocks("embed.md").find((block) => block.title === title).code;

export const SCRIPT = `<script type="module" src="${HOST_IN_MANUAL}/embed/element.js"></script>`;

export const playground = (attributes, ...texts) =>
  `<kubeplumb-playground ${attributes}>${texts.map((text) => `<pre><code>${text}</code></pre>`).join("")}</kubeplumb-playground>`;

/**
 * Opens a page with this body, under the manual's policy. `files` are served beside it.
 * The test fails on any console error, which a breach of the policy is, unless it `expectsErrors`.
 */
export async function visit(t, body, { files = {}, override, context, clock, expectsErrors } = {}) {
  const cdn = await serve(EMBED_FOLDER, {
    base: "/embed/",
    headers: { "access-control-allow-origin": "*" },
    override,
  });
  const hosted = (text) => text.replaceAll(HOST_IN_MANUAL, new URL(cdn.url).origin);
  const pages = {
    "index.html": hosted(`<!doctype html><html lang="en"><title>Docs</title><body>${body}`),
    "favicon.ico": "",
    ...files,
  };
  const site = await serve(join(root, "dist"), {
    base: "/",
    headers: { "content-security-policy": hosted(example("Content-Security-Policy")).replace(/\s+/g, " ") },
    override: (path) => pages[path],
  });

  const page = await browser.newPage({ viewport: { width: 900, height: 700 }, ...context });
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.addInitScript(() => {
    window.reports = [];
    document.addEventListener("kubeplumb-report", ({ detail }) => window.reports.push(detail));
  });
  t.after(async () => {
    await Promise.all([page.close(), site.close(), cdn.close()]);
    if (!expectsErrors) assert.deepEqual(errors, []);
  });
  if (clock) await page.clock.install();
  await page.goto(site.url);
  return { page, requests: cdn.requests };
}

/** Waits for the page's nth report, counting from 1. */
export function report(page, number) {
  return page.evaluate(async (number) => {
    for (let frames = 0; window.reports.length < number; frames += 1) {
      if (frames > 1800) throw new Error(`only ${window.reports.length} reports came`);
      await new Promise(requestAnimationFrame);
    }
    return window.reports[number - 1];
  }, number);
}

export async function replaceText(page, editor, text) {
  await editor.click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}
