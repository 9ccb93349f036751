// The built site in Chromium, as each test file uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, serve } from "./chromium.mjs";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

export const KUBEADM = `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.1
networking:
  serviceSubnet: 10.32.0.0/16
  podSubnet: 10.244.0.0/16
`;

export const KOPS = readFileSync(new URL("../../www/examples/healthy.txt", import.meta.url), "utf8");

export const NODE_FILE = "search corp.example.com localhost\nnameserver 192.168.1.1\n";

let browser;
let site;

before(async () => {
  [browser, site] = await Promise.all([launch(), serve(DIST)]);
});

after(() => Promise.all([browser.close(), site.close()]));

/** A server of the test's own, with `serve`'s options. */
export async function host(t, options) {
  const server = await serve(DIST, options);
  t.after(server.close);
  return server;
}

/**
 * Opens the page in a new profile. Every visit fails its test on an uncaught error, on a breach of
 * the Content-Security-Policy, and on a request to any other origin.
 */
export async function visit(
  t,
  { url = site.url, fragment = "", wait = true, clock = false, ...options } = {},
) {
  const context = await browser.newContext({
    viewport: { width: 1366, height: 768 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    ...options,
  });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on(
    "console",
    (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
  );
  context.on(
    "request",
    (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (clock) await context.clock.install();
  const playground = new Playground(await context.newPage());
  await playground.page.goto(url + fragment, { waitUntil: wait ? "load" : "commit" });
  if (wait) await playground.settled();
  return playground;
}

class Playground {
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: /^Text of/ });
    this.notice = page.locator("#notice");
  }

  async settled() {
    await this.page.locator('#output[aria-busy="false"]').waitFor();
  }

  section(name) {
    return this.page.locator(`.kp-results :is(section, .kp-verdict)[data-key="${name}"]`);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  field(name) {
    return this.page.locator(`.field[data-key="${name}"] > :is(input, select)`);
  }

  async press(name) {
    await this.button(name).click();
    await this.settled();
  }

  async set(name, value) {
    const isChoice = await this.field(name).evaluate((field) => field.tagName === "SELECT");
    await this.field(name)[isChoice ? "selectOption" : "fill"](value);
    await this.settled();
  }

  /** As a newcomer does: a click in the editor, and a paste with nothing selected. */
  async paste(text) {
    await this.page.locator(".kp-editor").click();
    await this.pasteAtCursor(text);
  }

  /** As one replaces one's own text. */
  async pasteOverAll(text) {
    await this.editor.press("ControlOrMeta+a");
    await this.pasteAtCursor(text);
  }

  async pasteAtCursor(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.keys("ControlOrMeta+v");
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  async type(text) {
    await this.page.keyboard.type(text);
    await this.settled();
  }

  /** `files` maps names to text or bytes. */
  async open(files) {
    await this.choose(files);
    await this.page
      .locator(".kp-tab-name", { hasText: Object.keys(files).at(-1) })
      .last()
      .waitFor();
    await this.settled();
  }

  /** As `open`, but waits for nothing. */
  async choose(files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open").click()]);
    const chosen = Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(text),
    }));
    await chooser.setFiles(chosen);
  }

  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [name, [...Buffer.from(content)]],
    );
    await this.editor.dispatchEvent("drop", { dataTransfer });
    await this.page.locator(".kp-tab-name", { hasText: name }).waitFor();
    await this.settled();
  }

  async rename(name, to) {
    await this.press(`Rename ${name}`);
    await this.type(`${to}\n`);
  }

  async example(title) {
    await this.press("Examples");
    await this.page.getByRole("dialog").getByText(title, { exact: true }).click();
    await this.settled();
  }

  async shareLink() {
    await this.press("Share");
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }

  /** Of a text short enough to be drawn whole. */
  async text() {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  selection() {
    return this.editor.evaluate((content) => content.getRootNode().getSelection().toString());
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  verdict() {
    return this.section("verdict").locator("strong").textContent();
  }

  /** The rules of the errors and warnings, in the order shown. */
  faults() {
    const problems = this.page.locator('.kp-problem:not([data-tone="info"])');
    return problems.evaluateAll((items) => items.map((item) => item.dataset.rule));
  }

  fact(name) {
    return this.section("addresses").locator(`[data-key="${name}"] .kp-value`).allTextContents();
  }

  sans() {
    return this.section("sans").locator(".kp-row .kp-value").allTextContents();
  }

  resolvConf() {
    return this.section("resolv-conf").locator(".kp-file > div").allTextContents();
  }

  pieces() {
    return this.page.locator(".pieces strong").allTextContents();
  }

  versions() {
    return Promise.all(["toolVersion", "upgradeTo"].map((name) => this.field(name).inputValue()));
  }

  async isExample() {
    return (await this.page.locator("p.example").count()) > 0;
  }

  tabs() {
    return this.page.locator(".kp-tab-name").allTextContents();
  }
}
