import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { NODE_FILE, visit } from "./playground.mjs";

const PHONE = { width: 360, height: 740 };

async function seriousFindings({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}

for (const options of [{ colorScheme: "light" }, { colorScheme: "dark" }, { viewport: PHONE }]) {
  test(`axe finds nothing serious with ${JSON.stringify(options)}`, async (t) => {
    const site = await visit(t, options);
    const states = [
      () => site.press("Explain resolv/search-localhost"),
      () => site.example("The kOps 1.28 service CIDR"),
      () => site.example("A stale certificate"),
      () => site.example("Dual stack"),
      () => site.press("Rename kubeadm.yaml"),
      () => site.shareLink(),
      () => site.press("Close").then(() => site.press("New")),
      () => site.press("Examples"),
    ];
    for (const enter of states) {
      await enter();
      assert.deepEqual(await seriousFindings(site), []);
    }
  });
}

test("the theme follows the system until it is switched, and the switch is remembered", async (t) => {
  const site = await visit(t, { colorScheme: "dark" });
  const background = () => site.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(23, 27, 33)");

  await site.press("Switch between light and dark");
  await site.page.reload();
  assert.equal(await background(), "rgb(255, 255, 255)");
});

test("an example is chosen, explained and fixed with the keyboard alone", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  const { keyboard } = site.page;
  const enter = async (target, key = "Tab") => {
    for (let presses = 0; !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
      assert.ok(presses < 80, `the keyboard does not reach ${target}`);
      await keyboard.press(key);
    }
    await keyboard.press("Enter");
    await site.settled();
  };

  await enter(site.button("Examples"), "Shift+Tab");
  await enter(site.button(/^search localhost/));
  await enter(site.button("Explain resolv/search-localhost"));
  assert.equal(await site.page.locator(".kp-explanation").count(), 1);
  await enter(site.page.locator(".kp-fix"), "Shift+Tab");
  assert.deepEqual(await site.faults(), []);
});

test("the editor is widened by dragging, and narrowed by the keyboard", async (t) => {
  const { page } = await visit(t);
  const width = async () => Math.round((await page.locator("#input").boundingBox()).width);
  await page.getByRole("separator").hover();
  await page.mouse.down();
  await page.mouse.move(683, 300);
  await page.mouse.up();
  assert.equal(await width(), 683);

  await page.getByRole("separator").press("ArrowLeft");
  assert.equal(await width(), 642);
});
