// What is copied says all that the screen does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { KUBEADM, NODE_FILE, visit } from "./playground.mjs";

const wordsOf = (text) => text.replaceAll("\\", "").match(/[\p{L}\d]+/gu) ?? [];

/** What a section says, without its controls and with no line's label, which a copy spells with the file. */
const said = (section) =>
  section.evaluate((element) => {
    const copy = element.cloneNode(true);
    const controls = ".fields, select, .kp-disclosure, .kp-fix, .kp-legend button, .kp-aside";
    for (const control of copy.querySelectorAll(controls)) control.remove();
    for (const part of copy.querySelectorAll("*")) part.after(" ");
    for (const part of copy.querySelectorAll("*")) part.before(" ");
    return copy.textContent.replace(/\bline (?=\d)/g, "");
  });

/** Words that only a glance at the screen once gave, and how to bring each about. */
const STATES = {
  Blocked: async (site) => {
    await site.example("Gossip on kOps 1.37");
    await site.set("toolVersion", "1.36");
    await site.set("upgradeTo", "1.37");
  },
  assumed: (site) => site.paste(NODE_FILE),
  Missing: (site) => site.example("A stale certificate"),
  Overlaps: (site) => site.example("Dual stack"),
};

for (const [word, enter] of Object.entries(STATES)) {
  test(`each section's copy and the Markdown report hold every word of it, "${word}" too`, async (t) => {
    const site = await visit(t);
    await enter(site);
    await site.press("Markdown");
    const report = new Set(wordsOf(await site.clipboard()));
    const seen = [];
    for (const section of await site.page.locator(".kp-section").all()) {
      const title = await section.locator("h2").textContent();
      const words = wordsOf(await said(section));
      // A section that is only a field has nothing to say.
      if (words.join() === wordsOf(title).join()) continue;
      await site.press(`Copy: ${title}`);
      await site.button(`Copied: ${title}`).waitFor();
      const copy = new Set(wordsOf(await site.clipboard()));
      const lost = words.filter((one) => !copy.has(one) || !report.has(one));
      assert.deepEqual(lost, [], title);
      seen.push(...words);
    }
    assert.ok(seen.includes(word));
  });
}

test("a copy holds what the screen keeps behind Show all", async (t) => {
  const site = await visit(t);
  const names = Array.from({ length: 40 }, (_, index) => `api-${index}.example.com`);
  await site.paste(`${KUBEADM}apiServer:\n  certSANs: [${names.join(", ")}]\n`);
  assert.equal((await site.sans()).length, 30);
  await site.press("Copy: API server certificate SANs");
  const copy = await site.clipboard();
  assert.ok(names.every((name) => copy.includes(`- \`${name}\``)));
});

test("a refused clipboard is said, where the button is", async (t) => {
  const site = await visit(t);
  await site.page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new DOMException("Denied", "NotAllowedError"));
    document.execCommand = () => false;
  });
  for (const [name, button] of [
    ["addresses", "Copy: Service IPs"],
    ["resolv-conf", "Copy: the file"],
  ]) {
    await site.press(button);
    assert.match(await site.section(name).getByRole("alert").textContent(), /did not allow copying/);
  }
  assert.equal(await site.button(/^Copied/).count(), 0);
});

test("a secret in a file's name is blanked in a copy, though Markdown would escape part of it", async (t) => {
  const site = await visit(t);
  await site.paste(`${KUBEADM}---\n${KUBEADM.replace("10.32.", "10.48.")}`);
  await site.rename("paste", "https://admin:Xq7_zK2*mW9@git.example.com/kubeadm.yaml");
  for (const button of ["Copy: Service IPs", "Markdown"]) {
    await site.press(button);
    assert.match(await site.clipboard(), /git\.example\.com/);
    assert.doesNotMatch(await site.clipboard(), /Xq7|mW9/);
  }
});
