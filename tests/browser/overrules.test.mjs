// An overrule follows its piece through edits and undo, and dies with it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { KUBEADM, visit } from "./playground.mjs";

const POD_FILE =
  "search shop.svc.cluster.local svc.cluster.local cluster.local\nnameserver 10.96.0.10\noptions ndots:5\n";
const NODES = ["node's resolv.conf"];

async function overruled(t, text, readAs) {
  const site = await visit(t);
  await site.paste(text);
  assert.notEqual(await menus(site).first().inputValue(), readAs);
  await menus(site).first().selectOption(readAs);
  await site.settled();
  await site.editor.press("ControlOrMeta+Home");
  return site;
}

const menus = (site) => site.page.locator(".pieces select");
const readings = (site) => menus(site).evaluateAll((all) => all.map((menu) => menu.value));

test("it holds when lines are typed or pasted just above the piece, and when that is undone", async (t) => {
  const site = await overruled(t, POD_FILE, "node-resolv-conf");
  await site.type("from the ticket:\n");
  assert.deepEqual(await readings(site), ["node-resolv-conf"]);
  await site.pasteAtCursor(`${KUBEADM}\n$ cat /etc/resolv.conf\n`);
  assert.equal((await readings(site)).at(-1), "node-resolv-conf");

  while ((await site.text()) !== POD_FILE) await site.keys("ControlOrMeta+z");
  assert.deepEqual(await site.pieces(), NODES);
});

test("it holds when the piece's first line goes, also after a reload", async (t) => {
  const site = await overruled(t, `nameserver 10.96.0.11\n${POD_FILE}`, "node-resolv-conf");
  await site.page.reload();
  await site.settled();
  await site.editor.press("ControlOrMeta+Home");
  await site.keys("Shift+ArrowDown", "Delete");
  assert.equal(await site.text(), POD_FILE);
  assert.deepEqual(await site.pieces(), NODES);
});

test("it dies with a deleted document, does not pass to the next, and returns with an undo", async (t) => {
  const site = await overruled(t, `${KUBEADM}---\n${KUBEADM.replace("10.32.", "10.48.")}`, "fragment");
  assert.deepEqual(await readings(site), ["fragment", "whole"]);
  const deletions = [[...Array(7).fill("Shift+ArrowDown"), "Delete"], Array(7).fill("ControlOrMeta+Shift+k")];
  for (const keys of deletions) {
    await site.keys("ControlOrMeta+Home", ...keys);
    assert.deepEqual(await readings(site), ["whole"]);
    while (!(await site.text()).startsWith(KUBEADM)) await site.keys("ControlOrMeta+z");
    assert.deepEqual(await readings(site), ["fragment", "whole"]);
  }
});

test("it does not pass to text that is pasted over the piece, and returns with an undo", async (t) => {
  const site = await overruled(t, POD_FILE, "node-resolv-conf");
  await site.pasteOverAll(POD_FILE.replace("shop", "blog"));
  assert.deepEqual(await site.pieces(), ["pod's resolv.conf"]);
  await site.keys("ControlOrMeta+z");
  assert.deepEqual(await site.pieces(), NODES);
});
