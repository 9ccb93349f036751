// The way from "pods cannot resolve" to the commands that show why.

import assert from "node:assert/strict";
import { test } from "node:test";
import { collectPlan } from "../../pkg/dist/node.js";
import { KUBEADM, visit } from "./playground.mjs";

const OFFER = "Collect from your cluster";

test("an empty page leads to the scripts, for the pod that is named", async (t) => {
  const site = await visit(t);
  await site.press("Clear it");
  await site.press(OFFER);
  const dialog = site.page.getByRole("dialog");
  await dialog.getByLabel("Namespace").fill("shop");
  await dialog.getByLabel("Failing pod").fill("web");
  await dialog.getByText("kubeplumb collect -n shop web").waitFor();

  const plan = collectPlan({ namespace: "shop", pod: "web" });
  for (const [button, script] of [
    ["Copy the script", plan.script],
    ["Copy the node script", plan.nodeScript],
  ]) {
    await site.press(button);
    await site.button(button).waitFor({ state: "detached" });
    assert.equal(await site.clipboard(), script);
  }
});

test("a name that no pod can have gets into no script", async (t) => {
  const site = await visit(t);
  await site.press("Clear it");
  await site.press(OFFER);
  const dialog = site.page.getByRole("dialog");
  await dialog.getByLabel("Failing pod").fill("a b");
  assert.match(await dialog.getByRole("alert").textContent(), /a b is not a pod's name/);
  assert.equal(await dialog.locator("pre").count(), 0);
});

test("prose alone leads there too, and a spec does not", async (t) => {
  const site = await visit(t);
  await site.paste("Our pods cannot resolve anything since Tuesday.\n");
  assert.equal(await site.button(OFFER).count(), 1);
  await site.pasteOverAll(KUBEADM);
  assert.equal(await site.button(OFFER).count(), 0);
});
