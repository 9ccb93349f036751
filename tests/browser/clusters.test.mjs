// Several clusters and pods: each panel says whose it is, and the choice follows the user.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { KOPS, KUBEADM, visit } from "./playground.mjs";

const spec = (host, cidr) => `${KUBEADM.replace("10.32.0.0/16", cidr)}controlPlaneEndpoint: ${host}\n`;

const PROD = spec("prod.example.com", "10.32.0.0/16");
const FAULTY = spec("staging.example.com", "10.244.0.0/20");

const chosen = (site) => site.page.getByLabel("Cluster", { exact: true }).locator(":checked").textContent();
const tab = (site, name) => site.page.locator(".kp-tab-name", { hasText: name }).click();

test("panels, problems, assumptions and versions name their cluster, and a tab or a problem chooses it", async (t) => {
  const site = await visit(t);
  await site.open({ "a.yaml": PROD, "b.yaml": FAULTY });
  assert.equal(await chosen(site), "staging.example.com");

  await tab(site, "a.yaml");
  for (const name of ["addresses", "resolv-conf", "sans", "namespaces", "lookups", "map"])
    assert.equal(
      await site.section(name).locator("hgroup .kp-owner").textContent(),
      "prod.example.com",
      name,
    );
  assert.equal(await site.page.locator("#versions .kp-owner").textContent(), "prod.example.com");
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
  assert.equal(await site.page.locator(".kp-problem .kp-owner").first().textContent(), "staging.example.com");
  assert.match(await site.section("assumptions").textContent(), /prod\.example\.com/);

  await site.page.locator(".kp-message").first().click();
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.244.0.1"]);
  assert.equal(await site.page.locator("#versions .kp-owner").textContent(), "staging.example.com");
});

test("the choice follows its cluster when another is put before it", async (t) => {
  const site = await visit(t);
  const shown = (name, text) => `$ cat ${name}\n${text}\n`;
  await site.paste(shown("a.yaml", PROD) + shown("b.yaml", FAULTY));
  await site.page.locator(".kp-message").first().click();
  assert.equal(await chosen(site), "staging.example.com");

  await site.editor.press("ControlOrMeta+Home");
  await site.pasteAtCursor(shown("c.yaml", spec("dev.example.com", "10.48.0.0/16")));
  assert.equal(await site.page.locator(".kp-clusters strong").textContent(), "Cluster 3 of 3");
  assert.equal(await chosen(site), "staging.example.com");
});

test("versions typed for kOps are not applied to kubeadm, and a half-typed one costs the other nothing", async (t) => {
  const site = await visit(t);
  await site.paste(KOPS.replace(/kubernetesVersion: .*/, "kubernetesVersion: 1.27.8"));
  await site.set("toolVersion", "1.27");
  await site.set("upgradeTo", "1.28");
  await site.open({ "kubeadm.yaml": PROD });
  assert.deepEqual(await site.versions(), ["", ""]);
  assert.equal(await site.field("toolVersion").getAttribute("placeholder"), "1.34.1 (inferred)");
  assert.ok(!(await site.faults()).some((rule) => /^(kubeadm|input)\//.test(rule)));

  await site.set("toolVersion", "1.");
  await tab(site, "paste");
  assert.deepEqual(await site.versions(), ["1.27", "1.28"]);
  assert.match(await site.section("upgrade").textContent(), /kOps 1\.27 → 1\.28/);
});

test("in an earlier link, a version for no named installer becomes the shown cluster's", async (t) => {
  const files = [
    { name: "kops.yaml", text: KOPS },
    { name: "kubeadm.yaml", text: PROD },
  ];
  const state = JSON.stringify({ files, shown: "kops.yaml", options: { toolVersion: "1.35" } });
  const site = await visit(t, { fragment: `#v1.${deflateSync(state).toString("base64url")}` });
  assert.deepEqual(await site.versions(), ["1.35", ""]);
  await tab(site, "kubeadm.yaml");
  assert.deepEqual(await site.versions(), ["", ""]);
});

test("the pod menu tells kinds apart, links to the manifest, and shows the pod's namespace", async (t) => {
  const workload = (kind, metadata) =>
    `apiVersion: apps/v1\nkind: ${kind}\nmetadata: {${metadata}}\nspec:\n  template:\n    spec:\n      containers: [{name: a, image: a}]\n`;
  const site = await visit(t);
  const pods = [workload("Deployment", "name: web"), workload("DaemonSet", "name: web, namespace: shop")];
  await site.paste([KUBEADM, ...pods].join("---\n"));
  await site.set("namespace", "blog");
  const menu = site.page.getByLabel("Pod", { exact: true });
  assert.deepEqual(await menu.locator("option").allTextContents(), [
    "Deployment blog/web",
    "DaemonSet shop/web",
  ]);

  await menu.selectOption({ index: 1 });
  assert.equal(await site.field("namespace").inputValue(), "shop");
  assert.equal(await site.page.locator(".kp-pod .kp-place").textContent(), "line 18");
  await site.page.locator(".kp-pod .kp-place").click();
  assert.equal(await site.selection(), "web");
});
