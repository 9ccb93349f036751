import assert from "node:assert/strict";
import { test } from "node:test";
import { KUBEADM, visit } from "./playground.mjs";

const TIMEOUT = "error: lookup db.shop.svc on 10.96.0.10:53: i/o timeout\n";

test("a failure leads with its likeliest cause and a command to copy", async (t) => {
  const site = await visit(t);
  await site.paste(TIMEOUT);
  const conclusion = site.section("conclusion");
  assert.equal(await conclusion.locator("h2").textContent(), "Likeliest cause");
  assert.ok((await conclusion.boundingBox()).y < (await site.section("problems").boundingBox()).y);

  await conclusion.locator(".kp-command").getByRole("button").click();
  assert.equal(await site.clipboard(), "kubectl -n kube-system get pods,services,endpoints -o wide");

  await conclusion.getByRole("button", { name: "Copy: Likeliest cause" }).click();
  assert.match(await site.clipboard(), /Also possible\n+- The pod's nameserver is not/);
});

test("with the spec beside it the cause is certain, and with no failure there is none", async (t) => {
  const site = await visit(t);
  await site.paste(`${KUBEADM}\n${TIMEOUT}`);
  const conclusion = site.section("conclusion");
  assert.equal(await conclusion.locator("h2").textContent(), "Cause");
  assert.match(await conclusion.textContent(), /the DNS Service is at 10\.32\.0\.10/);

  await site.pasteOverAll(KUBEADM);
  assert.equal(await conclusion.count(), 0);
});
