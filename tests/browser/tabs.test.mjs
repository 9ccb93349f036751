import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { KUBEADM, NODE_FILE, visit } from "./playground.mjs";

const CHANGED = KUBEADM.replace("10.32.", "10.48.");

async function reopen(site, files) {
  await site.choose(files);
  await site.notice.getByText("Updated").waitFor();
  await site.settled();
}

test("opening a changed file again updates its tab, with a way back and a way to keep both", async (t) => {
  const site = await visit(t);
  await site.open({ "kubeadm.yaml": KUBEADM, "resolv.conf": NODE_FILE });
  await reopen(site, { "resolv.conf": NODE_FILE, "kubeadm.yaml": CHANGED });
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml", "resolv.conf"]);
  assert.equal(await site.text(), CHANGED);
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.48.0.1"]);

  await site.press("Undo");
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);

  await reopen(site, { "resolv.conf": NODE_FILE, "kubeadm.yaml": CHANGED });
  await site.press("Keep both");
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml", "resolv.conf", "kubeadm.yaml (2)"]);
  await site.press("kubeadm.yaml");
  assert.equal(await site.text(), KUBEADM);
});

test("an overrule survives the update of its file", async (t) => {
  const site = await visit(t);
  await site.open({ "dns.txt": NODE_FILE });
  await site.page.getByLabel("Read lines 1–2 as").selectOption("pod-resolv-conf");
  await reopen(site, {
    "dns.txt": `${KUBEADM}\n$ cat /etc/resolv.conf\n${NODE_FILE.replace("corp", "lab")}`,
  });
  assert.deepEqual(await site.pieces(), ["kubeadm ClusterConfiguration", "pod's resolv.conf"]);
});

test("a file that is not text is not opened, and changes nothing", async (t) => {
  const picture = readFileSync(new URL("../../docs/playground.png", import.meta.url));
  const site = await visit(t);
  await site.choose({ "shot.yaml": picture });
  await site.notice.getByText("shot.yaml is not a text file").waitFor();
  assert.equal(await site.isExample(), true);

  await site.open({ "shot.png": picture, "kubeadm.yaml": KUBEADM });
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml"]);
  assert.match(await site.notice.textContent(), /shot\.png is not a text file/);
});

test("a file that is too large for the editor is refused", async (t) => {
  const text = "#".repeat(8 * 2 ** 20 + 1);
  const site = await visit(t);
  await site.choose({ "dump.yaml": text });
  await site.notice.getByText("dump.yaml is over 8 MiB").waitFor();
  assert.equal(await site.isExample(), true);
});

test("a tab is renamed by its button or a double click, and keeps its history", async (t) => {
  const site = await visit(t);
  await site.open({ "kubeadm.yaml": KUBEADM });
  await site.press("Add a file");
  await site.pasteAtCursor(NODE_FILE);
  await site.rename("paste", "worker-1");
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml", "worker-1"]);
  assert.equal(await site.page.locator(".kp-problem-head .kp-place").first().textContent(), "worker-1:1");

  await site.press("Rename worker-1");
  await site.type("never mind");
  await site.keys("Escape");
  await site.rename("worker-1", " ");
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml", "worker-1"]);

  await site.button(/^worker-1 warning/).dblclick();
  await site.type("kubeadm.yaml");
  await site.editor.click();
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml", "kubeadm.yaml (2)"]);
  await site.keys("ControlOrMeta+z");
  assert.deepEqual(await site.faults(), []);
});

test("a double click closes one tab", async (t) => {
  const site = await visit(t);
  await site.open({ a: KUBEADM, b: KUBEADM, c: NODE_FILE, d: NODE_FILE });
  await site.button("Close a").dblclick();
  assert.deepEqual(await site.tabs(), ["b", "c", "d"]);
});

test("the shown tab is scrolled into view", async (t) => {
  const site = await visit(t);
  const expectInView = async (name) => {
    const strip = await site.page.locator(".kp-tabs").boundingBox();
    const tab = await site.page.locator(".kp-tab", { hasText: name }).boundingBox();
    assert.ok(tab.x > strip.x - 1 && tab.x + tab.width < strip.x + strip.width + 1, name);
  };
  const notes = [1, 2, 3, 4, 5, 6].map((number) => [`notes-of-day-${number}.yaml`, "# nothing yet\n"]);
  await site.open({ "resolv.conf": NODE_FILE, ...Object.fromEntries(notes) });
  await expectInView("notes-of-day-6.yaml");

  await site.page.locator('[data-rule="resolv/search-localhost"] .kp-message').click();
  await expectInView("resolv.conf");
});

test("earlier texts that start alike are told apart by the lines in which they differ", async (t) => {
  const site = await visit(t);
  for (const name of ["staging", "production"]) {
    await site.paste(`${KUBEADM}clusterName: ${name}\n`);
    await site.press("New");
  }
  await site.example("clusterName: staging");
  assert.equal(await site.text(), `${KUBEADM}clusterName: staging\n`);
});
