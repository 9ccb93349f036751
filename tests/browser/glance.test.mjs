// What can be read and hit without effort, on a laptop and on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { KOPS, KUBEADM, visit } from "./playground.mjs";

const EXAMPLES = ["search localhost", "The kOps 1.28 service CIDR", "A stale certificate", "Dual stack"];

/** Each text that is too small or cut off, and each target that is too small, by its words. */
function flaws(leastTarget) {
  const found = [];
  for (const element of document.querySelectorAll("header *, main *")) {
    const { width, height } = element.getBoundingClientRect();
    if (width <= 1 || element.closest(".kp-spoken, .cm-content")) continue;
    const style = getComputedStyle(element);
    const words = element.ariaLabel ?? element.textContent;
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (hasText && Number.parseFloat(style.fontSize) < 12) found.push(`small: ${words}`);
    if (hasText && style.textOverflow === "ellipsis" && element.scrollWidth > element.clientWidth)
      found.push(`cut off: ${words}`);
    // A link in a line of text keeps to that line.
    const isTarget =
      element.matches("button, select, input:not([type=checkbox])") && !element.closest(".example");
    const least = element.matches(".kp-word") ? 24 : leastTarget;
    if (isTarget && Math.round(Math.min(width, height)) < least) found.push(`hard to hit: ${words}`);
  }
  const rows = new Set([...document.querySelectorAll("#toolbar > .kp-button")].map((tool) => tool.offsetTop));
  if (rows.size > 1) found.push("the toolbar wraps");
  if (document.documentElement.scrollWidth > innerWidth) found.push("scrolls sideways");
  return found;
}

for (const [device, leastTarget, options] of [
  ["a laptop", 24, { viewport: { width: 1280, height: 800 } }],
  ["a small phone", 36, { viewport: { width: 320, height: 640 }, hasTouch: true }],
]) {
  test(`on ${device} no text is under 12 px or cut off, and no target under ${leastTarget} px`, async (t) => {
    const site = await visit(t, options);
    for (const title of EXAMPLES) {
      await site.example(title);
      assert.deepEqual(await site.page.evaluate(flaws, leastTarget), [], title);
    }
    for (const why of await site.button("Why").all()) await why.click();
    assert.deepEqual(await site.page.evaluate(flaws, leastTarget), []);
  });
}

test("problems of one severity have titles of their own, and reasons show on demand", async (t) => {
  const site = await visit(t);
  await site.paste(
    `${KUBEADM.replace("10.32.0.0", "10.32.0.5")}\n$ cat /etc/resolv.conf\nsearch localhost\nnameserver 192.168.1.1\n`,
  );
  assert.deepEqual(await site.page.locator('.kp-problem[data-tone="warning"] strong').allTextContents(), [
    "CIDR has host bits set",
    "Pods search the localhost domain",
  ]);
  const reasons = site.section("sans").locator(".kp-reason");
  assert.equal(await reasons.count(), 0);
  await site.section("sans").getByRole("button", { name: "Why" }).click();
  assert.equal(await reasons.count(), (await site.sans()).length);
});

test("thirty nodes do not push the CIDRs or an overlap off the map, and a VPN in the VPC is marked", async (t) => {
  const site = await visit(t);
  const nodes = Array.from(
    { length: 30 },
    (_, index) => `node-${index} Ready <none> 9d v1.34.1 10.0.0.${index + 1}\n`,
  );
  await site.paste(
    `${KUBEADM}\n$ kubectl get nodes -o wide\nNAME STATUS ROLES AGE VERSION INTERNAL-IP\n${nodes.join("")}`,
  );
  await site.set("networks", "vpn=10.244.8.0/24");
  const ranges = (rows) => site.section("map").locator(`${rows} .kp-range`).allTextContents();
  assert.equal(
    await site
      .section("map")
      .getByRole("button", { name: /^Show all/ })
      .count(),
    1,
  );
  assert.ok((await ranges("li")).includes("10.32.0.0/16"));
  assert.deepEqual(await ranges("[data-conflict]"), ["10.244.0.0/16", "10.244.8.0/24"]);

  await site.pasteOverAll(KOPS);
  await site.set("networks", "vpn=172.20.250.0/24");
  assert.deepEqual(await ranges("[data-conflict]"), ["172.20.0.0/16", "172.20.250.0/24"]);
});
