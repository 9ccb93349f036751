import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { KUBEADM, NODE_FILE, visit } from "./playground.mjs";

const MOVED = KUBEADM.replace("10.32.0.0", "10.33.0.0");

/** The cells of each row of the table of changes. */
function changes(site) {
  const rows = site.section("comparison").locator("tbody tr");
  return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

async function openVersion(site, label, name, text) {
  const [chooser] = await Promise.all([site.page.waitForEvent("filechooser"), site.button(label).click()]);
  await chooser.setFiles({ name, mimeType: "", buffer: Buffer.from(text) });
  await site.section("comparison").locator("table").waitFor();
}

async function comparing(t, old, now) {
  const site = await visit(t);
  await site.paste(old);
  await site.press("Compare");
  await site.pasteOverAll(now);
  return site;
}

test("Compare keeps the text as the baseline, and shows before and after", async (t) => {
  const site = await comparing(t, KUBEADM, KUBEADM);
  assert.match(await site.section("comparison").textContent(), /No address, SAN or resolv\.conf changes/);
  await site.pasteOverAll(MOVED);
  assert.equal(await site.verdict(), "Breaks the running cluster");
  assert.match(await site.section("problems").textContent(), /Was serviceSubnet: 10\.32\.0\.0\/16/);
  assert.deepEqual(await changes(site), [
    ["Service CIDR", "10.32.0.0/16", "10.33.0.0/16"],
    ["API Service", "10.32.0.1", "10.33.0.1"],
    ["DNS Service", "10.32.0.10", "10.33.0.10"],
    ["SANs", "10.32.0.1", "10.33.0.1"],
    ["Pod's resolv.conf", "nameserver 10.32.0.10", "nameserver 10.33.0.10"],
  ]);
  await site.press("Show the baseline");
  assert.equal(await site.page.getByRole("dialog").locator("pre").textContent(), KUBEADM);
});

test("a second file can be the old version or the new one", async (t) => {
  for (const [label, expected] of [
    ["Open the old file", ["API Service", "10.33.0.1", "10.32.0.1"]],
    ["Open the new file", ["API Service", "10.32.0.1", "10.33.0.1"]],
  ]) {
    const site = await comparing(t, KUBEADM, KUBEADM);
    await openVersion(site, label, "other.yaml", MOVED);
    assert.deepEqual((await changes(site))[1], expected);
  }
});

test("the baseline outlasts a reload, a new tab and a closed one, and stopping can be undone", async (t) => {
  const site = await comparing(t, KUBEADM, MOVED);
  await site.open({ "resolv.conf": NODE_FILE });
  await site.press("Close resolv.conf");
  await site.page.reload();
  await site.settled();
  assert.deepEqual(await site.faults(), ["change/service-cidr-moves"]);
  await site.press("Stop comparing");
  assert.deepEqual([await site.faults(), await site.section("comparison").count()], [[], 0]);
  await site.press("Undo");
  assert.deepEqual(await site.faults(), ["change/service-cidr-moves"]);
});

test("an example can be the baseline of a paste", async (t) => {
  const site = await visit(t);
  await site.press("Compare");
  await site.pasteOverAll(KUBEADM);
  assert.deepEqual([await site.isExample(), await site.section("comparison").count()], [false, 1]);
});

test("a link carries the baseline, shows it first, and blanks its secrets", async (t) => {
  const secret = "hunter2hunter2";
  const sender = await comparing(
    t,
    `k3s server --token ${secret}\n`,
    "k3s server --cluster-dns 10.43.0.53\n",
  );
  const link = await sender.shareLink();
  assert.match(
    await sender.page.getByRole("dialog").textContent(),
    /Baseline: pastek3s server --token REDACTED/,
  );
  assert.ok(!inflateSync(Buffer.from(link.split("#v2.")[1], "base64url")).includes(secret));
  const receiver = await visit(t, { url: link });
  assert.deepEqual(await receiver.faults(), ["change/dns-address"]);
});

test("a tab that was saved in format 1 opens whole", async (t) => {
  // As the release of that format wrote it. It is never edited.
  const saved =
    '{"version":1,"workspaces":[{"files":[{"name":"a.yaml","text":"cluster-init: true\\n","overrides":[]},' +
    '{"name":"node","text":"nameserver 192.0.2.1\\n","overrides":[]}],"shown":"node","options":{"namespace":"shop"}},' +
    '{"files":[{"name":"earlier","text":"k3s server\\n","overrides":[]}],"shown":"earlier","options":{}}]}';
  const site = await visit(t);
  await site.page.addInitScript((text) => sessionStorage.setItem("kubeplumb", text), saved);
  await site.page.reload();
  await site.settled();
  assert.deepEqual([await site.tabs(), await site.text()], [["a.yaml", "node"], "nameserver 192.0.2.1\n"]);
  assert.equal(await site.field("namespace").inputValue(), "shop");
  assert.equal(await site.section("comparison").count(), 0);
  await site.example("earlier");
  assert.equal(await site.text(), "k3s server\n");
});

test("clusters that are named as peers share a map, and the fix moves one", async (t) => {
  const site = await visit(t);
  await site.open({ "a.yaml": KUBEADM, "b.yaml": MOVED });
  assert.deepEqual(await site.faults(), []);
  await site.set("peers", "*");
  assert.deepEqual(await site.faults(), ["peers/overlap"]);
  assert.equal(await site.section("peers").locator("li[data-conflict]").count(), 2);
  await site.press(/^Move the pod/);
  assert.deepEqual(await site.faults(), []);
});
