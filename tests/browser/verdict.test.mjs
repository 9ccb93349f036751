// The page presents the core's verdict, with what is still open and where nodes differ.

import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "kubeplumb";
import { KUBEADM, NODE_FILE, visit } from "./playground.mjs";

const onNode = (name, text) => `root@${name}:~# cat /etc/resolv.conf\n${text}`;

test("the headline is the report's, only a clean verdict is green, and what is open says what to add", async (t) => {
  const site = await visit(t);
  const cases = [
    ["clean", "ok", KUBEADM],
    ["problems", "warning", NODE_FILE],
    ["problems", "error", KUBEADM.replace("10.32.0.0", "10.32.0")],
    ["unchecked", "unknown", "Dear colleague, the weather is fine.\n"],
    [
      "inconclusive",
      "unknown",
      `${KUBEADM}---\napiVersion: example.com/v1\nkind: Mesh\nspec:\n  serviceCIDR: 10.0.0.0/16\n`,
    ],
  ];
  let report;
  for (const [verdict, tone, text] of cases) {
    await site.pasteOverAll(text);
    report = analyze({ files: [{ name: "paste", text }] });
    assert.equal(report.verdict, verdict);
    assert.equal(await site.verdict(), report.headline);
    assert.equal(await site.section("verdict").getAttribute("data-tone"), tone);
  }
  const open = await site.section("gaps").textContent();
  for (const words of [report.gaps[0].what, report.gaps[0].toAdd])
    assert.ok(open.includes(words.replaceAll("`", "")));
  await site.section("gaps").locator(".kp-place").click();
  assert.match(await site.selection(), /serviceCIDR|10\.0\.0\.0/);
});

test("nodes are listed where they differ, the odd one first, and a pod's file names its node", async (t) => {
  const site = await visit(t);
  const usual = "nameserver 10.0.0.2\n";
  await site.paste(`${KUBEADM}\n${onNode("worker-1", usual)}${onNode("worker-2", usual)}`);
  assert.equal(await site.section("nodes").count(), 0);

  await site.pasteAtCursor(onNode("worker-3", `search odd.example.com\n${usual}`));
  assert.deepEqual(await site.section("nodes").locator("dt").allTextContents(), ["search"]);
  assert.deepEqual(await site.section("nodes").locator(".kp-reason").allTextContents(), [
    "on worker-3",
    "on worker-1, worker-2",
  ]);
  await site.page.getByLabel("Pod", { exact: true }).selectOption({ label: "a sample pod on worker-3" });
  assert.match((await site.resolvConf())[0], /odd\.example\.com$/);
});
