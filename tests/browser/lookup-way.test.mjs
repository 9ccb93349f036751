import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./playground.mjs";

const EXAMPLE = "A stub domain behind NodeLocal DNS";
const stops = (site) => site.section("lookups").locator(".kp-stop-name code").allTextContents();

test("the deciding query's way is drawn, its stops select their lines, and another query can be chosen", async (t) => {
  const site = await visit(t);
  await site.example(EXAMPLE);
  const section = site.section("lookups");
  assert.deepEqual(await stops(site), ["169.254.20.10", ".:53", "forward", "10.0.0.2"]);
  await section.locator(".kp-stop-name", { hasText: "forward" }).click();
  assert.equal(await site.selection(), "forward . 10.0.0.2");

  await section.locator(".kp-query-choice").first().click();
  assert.deepEqual(await stops(site), ["169.254.20.10", "cluster.local:53", "forward", ".:53", "kubernetes"]);
  await section.locator(".kp-query-choice").last().click();
  assert.equal((await stops(site)).at(-1), "10.0.0.2");
});

test("the upstreams' answers can be typed, and the stop at which the way breaks is marked", async (t) => {
  const site = await visit(t);
  await site.example(EXAMPLE);
  const section = site.section("lookups");
  const ending = () => section.locator(".kp-outcome strong").first().textContent();

  await site.set("upstreams", "10.0.0.2: git.corp.example = 10.0.0.7, 10.0.0.8 *.old.example=servfail");
  assert.match(await ending(), /^glibc gets 10\.0\.0\.7, 10\.0\.0\.8/);
  assert.equal(await section.locator("[data-breaks]").count(), 0);

  await site.set("upstreams", "10.0.0.2: unreachable");
  assert.match(await section.locator("[data-breaks]").textContent(), /10\.0\.0\.2.*It breaks here/);

  await site.set("upstreams", "router");
  assert.match(await section.locator(".field-note").textContent(), /router is not a server's address/);
});
