import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./playground.mjs";

/** Every error and warning of each example: the one that its line promises, and no other. */
const PROMISES = {
  "search localhost": ["resolv/search-localhost"],
  "The kOps 1.28 service CIDR": ["kops/service-range-moves"],
  "Gossip on kOps 1.37": ["kops/gossip"],
  "OpenStack with S3": ["kops/workers-lack-credentials"],
  "Two cluster domains": ["domain/mismatch"],
  "A stub domain behind NodeLocal DNS": ["coredns/bypassed-by-cache"],
  "A stale certificate": ["certificate/missing-name"],
  "A script that makes kube-system": ["namespace/creates-system"],
  "Dual stack": ["network/pods-overlap-services"],
  "A healthy cluster": [],
  // Its promise is the lookup, which results.test.mjs checks.
  "Alpine with ndots:1": [],
  Metropolis: ["network/overlaps-outside"],
  k3s: ["service/address-outside-range"],
  RKE2: ["network/malformed-range"],
  Talos: ["network/overlaps-outside"],
  kind: ["kind/skipped-patch"],
  "Cluster API": ["network/overlaps-outside"],
  eksctl: ["field/invalid"],
  Kubespray: ["network/pods-overlap-services"],
  "AKS in Terraform": ["network/refused-overlap"],
  "The EKS module": ["network/refused-overlap"],
  GKE: ["network/too-many-nodes"],
  OpenShift: ["network/refused-overlap"],
  k0s: ["field/unknown"],
  k3d: ["field/required"],
};

test("each example draws the rule that its line promises", async (t) => {
  const site = await visit(t);
  await site.press("Examples");
  const titles = await site.page.locator(".choices strong").allTextContents();
  await site.press("Close");

  const drawn = {};
  for (const title of titles) {
    await site.example(title);
    drawn[title] = await site.faults();
    assert.notEqual(await site.verdict(), "Nothing was checked", title);
  }
  assert.deepEqual(drawn, PROMISES);
});

test("on a laptop the verdict, service IPs, pod resolv.conf and SANs are in view", async (t) => {
  const site = await visit(t, { viewport: { width: 1280, height: 720 } });
  const answers = site.page.locator(
    ".kp-verdict, .kp-file, :is([data-key=addresses], [data-key=sans] .kp-row) .kp-value",
  );
  const hidden = (all) =>
    all.filter((one) => one.getBoundingClientRect().bottom > innerHeight).map((one) => one.textContent);
  for (const title of ["search localhost", "The kOps 1.28 service CIDR", "Dual stack", "A healthy cluster"]) {
    await site.example(title);
    assert.ok((await answers.count()) > 10, title);
    assert.deepEqual(await answers.evaluateAll(hidden), [], title);
  }
});

test("at 360 pixels no example needs sideways scrolling", async (t) => {
  const site = await visit(t, { viewport: { width: 360, height: 740 } });
  for (const title of Object.keys(PROMISES)) {
    await site.example(title);
    assert.equal(await site.page.evaluate(() => document.documentElement.scrollWidth), 360, title);
  }
});
