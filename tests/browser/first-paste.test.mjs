// An example is never part of the user's work.

import assert from "node:assert/strict";
import { test } from "node:test";
import { KOPS, KUBEADM, NODE_FILE, visit } from "./playground.mjs";

const UPGRADE = "The kOps 1.28 service CIDR";

/** Each way in which the user's spec arrives, and the tab that it gets. */
const ARRIVALS = {
  "a click and a paste": ["paste", (site) => site.paste(KOPS)],
  "a paste over all": ["paste", (site) => site.pasteOverAll(KOPS)],
  "a paste outside the editor": [
    "paste",
    (site) =>
      site.page
        .locator("h1")
        .click()
        .then(() => site.pasteAtCursor(KOPS)),
  ],
  "a new tab": ["paste", (site) => site.press("Add a file").then(() => site.pasteAtCursor(KOPS))],
  "a drop": ["mine.yaml", (site) => site.drop("mine.yaml", KOPS)],
  Open: ["mine.yaml", (site) => site.open({ "mine.yaml": KOPS })],
};

const isInView = (locator) =>
  locator.evaluate(async (element) => {
    const ratio = new Promise((resolve) =>
      new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(element),
    );
    return (await ratio) > 0.9;
  });

test("a newcomer's click and paste shows only the spec's own answers", async (t) => {
  const site = await visit(t);
  await site.paste(KOPS);

  assert.deepEqual(await site.pieces(), ["kOps Cluster"]);
  assert.deepEqual(await site.faults(), []);
  assert.deepEqual(await site.fact("apiServiceIp"), ["100.64.0.1"]);
  assert.doesNotMatch(await site.page.locator("#output").textContent(), /10\.96\.0\.1|k8s\.example\.com/);
  assert.equal(await site.field("lookups").inputValue(), "");
});

for (const [way, [tab, arrive]] of Object.entries(ARRIVALS)) {
  test(`${way} replaces an example whose fix was tried, and keeps only the typed versions`, async (t) => {
    const site = await visit(t);
    await site.example(UPGRADE);
    await site.page.locator(".kp-fix").first().click();
    await site.set("upgradeTo", "1.35");
    await arrive(site);

    assert.equal(await site.isExample(), false);
    assert.deepEqual(await site.tabs(), [tab]);
    assert.deepEqual(await site.pieces(), ["kOps Cluster"]);
    assert.deepEqual(await site.versions(), ["", "1.35"]);
    assert.deepEqual(await site.faults(), []);
  });
}

test("the replacement is undone by the notice or the keyboard, and the paste is not lost", async (t) => {
  const site = await visit(t);
  await site.example("Two cluster domains");
  const example = await site.text();
  const expectExample = async () => {
    assert.equal(await site.text(), example);
    assert.equal(await site.isExample(), true);
    assert.equal(await site.field("lookups").inputValue(), "kubernetes.default");
  };

  await site.paste(NODE_FILE);
  await site.press("Undo");
  await expectExample();
  await site.press("Bring it back");
  assert.equal(await site.text(), NODE_FILE);

  await site.example("Two cluster domains");
  await site.paste(KUBEADM);
  await site.type("#");
  await site.keys("ControlOrMeta+z");
  assert.equal(await site.text(), KUBEADM);
  await site.keys("ControlOrMeta+z");
  await expectExample();
  await site.keys("ControlOrMeta+Shift+z");
  assert.equal(await site.text(), KUBEADM);
  assert.equal(await site.isExample(), false);
});

test("undo never brings an example in among the user's files", async (t) => {
  const site = await visit(t);
  await site.paste(KUBEADM);
  await site.open({ "resolv.conf": "nameserver 192.168.1.1\n" });
  await site.press("paste");
  await site.editor.click();
  await site.keys("ControlOrMeta+z");
  assert.equal(await site.text(), KUBEADM);
  assert.deepEqual(await site.tabs(), ["paste", "resolv.conf"]);
});

test("typing, a pasted word and the example's own lines edit it, and those edits are kept", async (t) => {
  const site = await visit(t);
  await site.page.locator(".kp-problem-head .kp-place").first().click();
  await site.pasteAtCursor("corp.example.com");
  await site.type(" lab.example.com");
  await site.keys("Shift+Home", "ControlOrMeta+x", "ControlOrMeta+End", "ControlOrMeta+v");
  assert.match(await site.text(), /kubeadm\.yaml[\s\S]*\.1\nsearch corp\.example\.com lab\.example\.com$/);
  assert.equal(await site.isExample(), true);

  await site.paste(KUBEADM);
  await site.example("Edited example: search localhost");
  assert.match(await site.text(), /lab\.example\.com$/);
});

test("a document of one line replaces the example too", async (t) => {
  const json = '{"apiVersion":"kubeadm.k8s.io/v1beta4","kind":"ClusterConfiguration"}';
  const site = await visit(t);
  for (const line of ["kubeadm init --service-cidr 10.32.0.0/16", json]) {
    await site.example("Dual stack");
    await site.paste(line);
    assert.equal(await site.text(), line);
  }
});

test("typing over the whole example ends it, and goes on where it began", async (t) => {
  const site = await visit(t);
  await site.example(UPGRADE);
  await site.editor.press("ControlOrMeta+a");
  await site.type("search localhost");
  assert.equal(await site.text(), "search localhost");
  assert.deepEqual(await site.versions(), ["", ""]);
});

test("a typed version stays through a reload, another example and the closing of its tab", async (t) => {
  const site = await visit(t);
  await site.set("toolVersion", "1.27");
  await site.example(UPGRADE);
  await site.page.reload();
  await site.settled();
  await site.press("Close cluster.yaml");
  assert.deepEqual(await site.versions(), ["1.27", ""]);
});

test("versions typed before Open still find the upgrade's fault", async (t) => {
  const site = await visit(t);
  await site.set("toolVersion", "1.27");
  await site.set("upgradeTo", "1.28");
  const spec = KOPS.replace(/kubernetesVersion: .*/, "kubernetesVersion: 1.27.8");
  await site.open({ "cluster.yaml": spec.replace("100.64.0.0/10", "10.128.0.0/10") });
  assert.ok((await site.faults()).includes("kops/service-range-moves"));
});

test("after a paste the editor shows the first problem, or else the top", async (t) => {
  const site = await visit(t);
  const padding = "# a line of notes\n".repeat(150);
  const line = (text) => site.editor.locator(".cm-line", { hasText: text });
  await site.paste(`${KUBEADM}${padding}`);
  assert.ok(await isInView(line("apiVersion")));

  await site.pasteOverAll(`${padding}${NODE_FILE}${padding}`);
  assert.ok(await isInView(line("localhost")));

  await site.open({ "kubeadm.yaml": `${padding}${KUBEADM.replace("10.32.0.0", "10.32.0")}${padding}` });
  assert.ok(await isInView(line("serviceSubnet")));
});
