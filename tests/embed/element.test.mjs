// <kubeplumb-playground> in Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { analyze } from "kubeplumb";
import { BROKEN_KUBEADM, KUBEADM, RESOLV_CONF } from "../package/support.mjs";
import { EMBED_FOLDER, example, playground, replaceText, report, SCRIPT, visit } from "./support.mjs";

const STYLES = '<link rel="stylesheet" href="site.css">';

const rulesOf = ({ diagnostics }) => diagnostics.map(({ rule }) => rule);
const styleOf = (locator, property) =>
  locator.evaluate((element, name) => getComputedStyle(element)[name], property);
const setAttribute = (page, ...pair) =>
  page
    .locator("kubeplumb-playground")
    .evaluate((element, [name, value]) => element.setAttribute(name, value), pair);

test("the manual's example comes alive, and can be fixed, edited and reset", async (t) => {
  const { page } = await visit(t, example("page.html"));
  assert.deepEqual(rulesOf(await report(page, 1)), ["resolv/search-localhost"]);
  assert.equal(await page.locator("kubeplumb-playground > pre").isVisible(), false);

  await page.locator(".kp-fix").click();
  assert.deepEqual(rulesOf(await report(page, 2)), []);
  await replaceText(page, page.locator(".cm-content"), KUBEADM);
  await page.locator(".kp-results").getByText("10.32.0.1", { exact: true }).first().waitFor();
  await page.getByRole("button", { name: "Reset" }).click();
  await page.locator('[data-rule="resolv/search-localhost"]').waitFor();
});

test("without JavaScript the code block shows", async (t) => {
  const { page } = await visit(t, example("page.html"), { context: { javaScriptEnabled: false } });
  assert.equal(await page.getByText("search localhost").isVisible(), true);
});

test("under 10 kB is loaded until an element comes into view, and then one module for all", async (t) => {
  const body = `${STYLES}${SCRIPT}${SCRIPT.replace(".js", ".js?again")}<p></p>${playground("", KUBEADM).repeat(3)}`;
  const { page, requests } = await visit(t, body, { files: { "site.css": "p { height: 3000px }" } });
  await page.waitForLoadState("networkidle");
  assert.deepEqual(new Set(requests), new Set(["/embed/element.js"]));
  assert.ok(gzipSync(readFileSync(join(EMBED_FOLDER, "element.js"))).length < 10_000);
  assert.equal(await page.locator("pre").first().isVisible(), true);

  await page.keyboard.press("End");
  await report(page, 3);
  assert.equal(requests.filter((path) => path.endsWith(".wasm")).length, 1);
});

test("attributes set the files and every option, and can change", async (t) => {
  const attributes = `files="kubeadm.yaml resolv.conf" tool-version="kubeadm=1.34" kubernetes-version="1.33" upgrade-to="1.35"
    namespace="shop" runtime="cri-o" resolver="musl" dns-policy="ClusterFirstWithHostNet" host-network
    lookups="db, db.example" zone='{"db.example": ["192.0.2.7"]}' verify="10.32.0.1" networks="vpn=10.244.0.0/24" ignore="resolv"`;
  const request = {
    files: [
      { name: "kubeadm.yaml", text: KUBEADM },
      { name: "resolv.conf", text: RESOLV_CONF },
    ],
    ...{ toolVersion: { kubeadm: "1.34" }, kubernetesVersion: "1.33", upgradeTo: "1.35", namespace: "shop" },
    ...{ runtime: "cri-o", resolver: "musl", dnsPolicy: "ClusterFirstWithHostNet", hostNetwork: true },
    ...{ lookups: ["db", "db.example"], zone: { "db.example": ["192.0.2.7"] }, verify: ["10.32.0.1"] },
    ...{ networks: [{ name: "vpn", cidr: "10.244.0.0/24" }], ignore: ["resolv"] },
  };
  const { page } = await visit(t, SCRIPT + playground(attributes, KUBEADM, RESOLV_CONF));
  assert.deepEqual(await report(page, 1), analyze(request));
  await page.locator(".kp-tabs").getByRole("button", { name: "resolv.conf" }).click();
  assert.match(await page.locator(".cm-content").textContent(), /search localhost/);

  await setAttribute(page, "resolver", "go");
  assert.deepEqual(await report(page, 2), analyze({ ...request, resolver: "go" }));
  const files = [{ name: "other.yaml", text: BROKEN_KUBEADM }];
  await setAttribute(page, "files", JSON.stringify(files));
  assert.deepEqual(await report(page, 3), analyze({ ...request, resolver: "go", files }));
});

test("show chooses the results, and readonly allows no edit and no fix", async (t) => {
  const { page } = await visit(t, SCRIPT + playground('show="problems" readonly', RESOLV_CONF));
  await report(page, 1);
  assert.deepEqual(await page.locator(".kp-results h2").allTextContents(), ["Problems"]);
  assert.equal(await page.locator(".kp-fix").count(), 0);
  await replaceText(page, page.locator(".cm-content"), "changed");
  for (const key of ["Enter", "End", "Enter", "Backspace", "Alt+ArrowUp", "ControlOrMeta+Shift+k"])
    await page.keyboard.press(key);
  assert.equal((await page.locator(".cm-line").allTextContents()).join("\n"), RESOLV_CONF);
});

test("the theme follows the page unless it is named", async (t) => {
  const files = { "site.css": "body { color-scheme: dark }" };
  const { page } = await visit(t, STYLES + SCRIPT + playground("", KUBEADM), { files });
  const isLight = async () =>
    (await styleOf(page.locator(".kp-embed"), "backgroundColor")) === "rgb(255, 255, 255)";
  assert.equal(await isLight(), false);
  await setAttribute(page, "theme", "light");
  assert.equal(await isLight(), true);
});

test("styles leak neither in nor out", async (t) => {
  const loud =
    "* { color: red !important; letter-spacing: 4px !important; text-transform: uppercase } h2 { display: none }";
  const body = `${STYLES}${SCRIPT}<button class="kp-button">Ours</button>${playground("", RESOLV_CONF)}`;
  const { page } = await visit(t, body, { files: { "site.css": loud } });
  const heading = page.getByRole("heading", { name: "Problems" });
  assert.notEqual(await styleOf(heading, "color"), "rgb(255, 0, 0)");
  assert.equal(await styleOf(heading, "letterSpacing"), "normal");
  assert.equal(await styleOf(page.locator(".cm-content"), "textTransform"), "none");
  assert.equal(await styleOf(page.getByText("Ours"), "borderRadius"), "0px");
  assert.equal(
    await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length),
    1,
  );
});

test("typing does not set off the page's shortcuts, and markup stays text", async (t) => {
  const { page } = await visit(t, SCRIPT + playground("", "search &lt;img/src=x&gt; localhost\n"));
  await page.evaluate(() => addEventListener("keydown", (event) => event.preventDefault()));
  await page.locator(".cm-line").last().click();
  await page.keyboard.type("# snp");
  assert.match(await page.locator(".cm-content").textContent(), /<img\/src=x>.*# snp/);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("it reads code blocks as MkDocs and Docusaurus write them", async (t) => {
  const [first, second] = RESOLV_CONF.split("\n");
  const mkdocs = `<div class="highlight"><table><tr><th><span class="filename">a.conf</span></th></tr><tr>
    <td class="linenos"><pre>1\n2</pre></td><td><pre><button>Copy</button><code>${RESOLV_CONF}</code></pre></td></tr></table></div>`;
  const docusaurus = `<pre><code><span class="token-line">${first}<br></span><span class="token-line">${second}<br></span></code></pre>`;
  const { page } = await visit(
    t,
    `${SCRIPT}<kubeplumb-playground>${mkdocs}${docusaurus}</kubeplumb-playground>`,
  );
  assert.deepEqual(
    await report(page, 1),
    analyze({ files: [{ name: "a.conf", text: RESOLV_CONF }, { text: RESOLV_CONF }] }),
  );
});

test("it lives through client-side navigation", async (t) => {
  const { page, requests } = await visit(t, `${SCRIPT}<main>${playground("", KUBEADM)}</main>`);
  const editor = page.locator(".cm-content");
  await replaceText(page, editor, BROKEN_KUBEADM);
  await report(page, 2);

  const left = await page.locator("kubeplumb-playground").elementHandle();
  await page.locator("main").evaluate(
    (main, html) => {
      history.pushState({}, "", "/deep/next/");
      main.innerHTML = html;
    },
    playground("", RESOLV_CONF),
  );
  assert.deepEqual(rulesOf(await report(page, 3)), ["resolv/search-localhost"]);

  // A router may also keep the element and change its text, or bring an earlier element back.
  await page
    .locator("kubeplumb-playground > pre > code")
    .evaluate((code, text) => code.replaceChildren(text), KUBEADM);
  assert.deepEqual(rulesOf(await report(page, 4)), []);
  await page.locator("main").evaluate((main, element) => main.replaceChildren(element), left);
  assert.deepEqual(rulesOf(await report(page, 5)), ["network/malformed-range"]);
  assert.match(await editor.textContent(), /\/33/);
  assert.equal(requests.filter((path) => path.endsWith(".wasm")).length, 1);
});

test("a wrong attribute is named beside the code block, until it is put right", async (t) => {
  const { page } = await visit(t, SCRIPT + playground("", KUBEADM));
  const attributes = [
    ["resolver", "bionic", /resolver: expected .* found `bionic`/, "musl"],
    ["theme", "drak", /theme: expected .* found drak/, "dark"],
    [
      "ignore",
      "resolv resolv/search-local",
      /ignore: .* resolv\/search-local$/,
      "resolv/ kops/service-range-moves",
    ],
    ["upgrade-to", "next", / upgrade-to: `next`/, "1.35"],
    ["tool-version", "kubeadm=new", / tool-version: `new`/, "kubeadm=1.34"],
    ["dns-policy", "First", / dns-policy: .*`First`/, "Default"],
    ["networks", "vpn=10.8", / networks: `10\.8`/, "10.244.0.0/24"],
  ];
  for (const [name, wrong, message, right] of attributes) {
    await setAttribute(page, name, wrong);
    await page.getByRole("status").getByText(message).waitFor();
    assert.equal(await page.locator("pre").isVisible(), true);
    await setAttribute(page, name, right);
    await page.locator(".cm-content").waitFor();
  }
  await page.locator('[data-rule="network/overlaps-outside"]').waitFor();
});

test("when the module cannot be loaded, the code block stays and says so", async (t) => {
  const override = (path) => (path.endsWith(".wasm") ? null : undefined);
  const { page } = await visit(t, SCRIPT + playground("", KUBEADM), { override, expectsErrors: true });
  assert.match(await page.getByRole("status").textContent(), /could not be loaded.*kubeplumb_bg\.wasm/);
  assert.equal(await page.locator("pre").isVisible(), true);
});

test("the wasm attribute names another address for the module", async (t) => {
  const { page, requests } = await visit(
    t,
    SCRIPT + playground('wasm="embed/wasm/kubeplumb_bg.wasm"', KUBEADM),
  );
  await report(page, 1);
  assert.deepEqual(
    requests.filter((path) => path.endsWith(".wasm")),
    [],
  );
});

test("axe finds nothing serious, and nothing overflows a phone", async (t) => {
  const context = { viewport: { width: 360, height: 700 } };
  const { page } = await visit(t, SCRIPT + playground('show="all"', KUBEADM, RESOLV_CONF), { context });
  await report(page, 1);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(
    violations.filter(({ impact }) => ["serious", "critical"].includes(impact)),
    [],
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("upstreams are given as JSON or as a list, and the query's way is drawn", async (t) => {
  const request = {
    files: [{ name: "resolv.conf", text: "nameserver 192.0.2.53\n" }],
    lookups: ["db.example"],
    upstreams: { "192.0.2.53": { "db.example": ["192.0.2.7"] }, "fd00::": "unreachable" },
  };
  for (const upstreams of [
    JSON.stringify(request.upstreams),
    "192.0.2.53: db.example=192.0.2.7; fd00:: unreachable",
  ]) {
    const attributes = `files="resolv.conf" lookups="db.example" upstreams='${upstreams}'`;
    const { page } = await visit(t, SCRIPT + playground(attributes, request.files[0].text));
    assert.deepEqual(await report(page, 1), analyze(request));
    assert.match(await page.locator(".kp-stop").last().textContent(), /Upstream.*192\.0\.2\.53/);
  }
});
