import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { analyze } from "kubeplumb";
import { KUBEADM, NODE_FILE, visit } from "./playground.mjs";

const cells = (rows) =>
  rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));

test("a refusal is told apart from what is accepted and breaks later", async (t) => {
  const site = await visit(t);
  await site.example("Gossip on kOps 1.37");
  assert.equal(await site.verdict(), "kOps refuses this");
  assert.equal(
    await site.page.locator(".kp-problem strong").first().textContent(),
    "The cluster relies on gossip",
  );

  await site.example("A stale certificate");
  assert.equal(await site.verdict(), "Accepted, and breaks later");
});

test("assumptions are shown with a command that settles them", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  assert.match(await site.section("assumptions").textContent(), /10\.96\.0\.10/);

  const command = site.section("assumptions").locator(".kp-command").first();
  await command.getByRole("button").click();
  assert.equal(await site.clipboard(), await command.textContent());
});

test("the address map keeps a /28 visible beside a /8, and marks an overlap", async (t) => {
  const site = await visit(t);
  await site.paste(KUBEADM.replace("10.244.0.0/16", "10.0.0.0/8").replace("10.32.0.0/16", "172.16.0.0/28"));
  const row = (range) =>
    site.section("map").locator("li", { has: site.page.getByText(range, { exact: true }) });
  const box = (range, shape) => row(range).locator(shape).boundingBox();
  const [pods, services] = [await box("10.0.0.0/8", ".kp-bar"), await box("172.16.0.0/28", ".kp-bar")];
  const [api, dns] = [await box("172.16.0.1", "circle"), await box("172.16.0.10", "circle")];

  assert.ok(services.width > 30 && services.width < pods.width, `${services.width} beside ${pods.width}`);
  assert.ok(pods.x + pods.width < services.x && services.x < api.x && api.x < dns.x);
  assert.ok(dns.x < services.x + services.width);
  assert.match(await site.section("map").textContent(), /Room for 14 Services/);
  assert.equal(await site.section("map").locator("[data-conflict]").count(), 0);

  await site.set("networks", "vpn=10.8.0.0/16");
  assert.match(await row("10.8.0.0/16").textContent(), /Overlaps the pod CIDR/);
  assert.ok((await box("10.0.0.0/8", ".kp-shared")).width > 10);
});

test("the address map draws IPv6 on an axis of its own", async (t) => {
  const site = await visit(t);
  await site.example("Dual stack");
  const conflicts = site
    .section("map")
    .getByRole("list", { name: "IPv6" })
    .locator("[data-conflict] .kp-range");
  assert.deepEqual(await conflicts.allTextContents(), ["fd00:10:244::/56", "fd00:10:244::/112"]);
});

test("a pasted certificate shows its missing and extra names, and names can be tried against it", async (t) => {
  const site = await visit(t);
  await site.example("A stale certificate");
  const names = (label) => site.section("sans").locator(`[data-key="${label}"] .kp-value`).allTextContents();
  assert.deepEqual(await names("Missing"), ["10.32.0.1"]);
  assert.ok((await names("Extra")).includes("10.96.0.1"));

  await site.set("verify", "k8s.example.com, other.example.com");
  assert.deepEqual(await site.section("sans").locator(".kp-outcome strong").allTextContents(), [
    "k8s.example.com verifies. ",
    "other.example.com does not verify. ",
  ]);
});

test("each word of the pod's file is marked by its origin, and leads to its source", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  const words = (from) => site.page.locator(`.kp-word[data-from="${from}"]`);
  assert.deepEqual(await words("node").allTextContents(), ["corp.example.com", "localhost"]);
  assert.equal(await words("cluster").count(), 5);

  await words("node").first().click();
  assert.equal(await site.selection(), "corp.example.com");
});

test("a lookup is drawn query by query, and a final dot skips the search list", async (t) => {
  const site = await visit(t);
  const queries = () => site.section("lookups").locator(".kp-query").allTextContents();
  assert.deepEqual(await queries(), [
    "api.example.com.default.svc.cluster.local",
    "api.example.com.svc.cluster.local",
    "api.example.com.cluster.local",
    "api.example.com.localhost",
  ]);
  assert.match(
    await site.section("lookups").locator(".kp-outcome strong").first().textContent(),
    /^glibc presumably gets .*(127\.0\.0\.1|::1)/,
  );

  await site.set("lookups", "api.example.com.");
  assert.deepEqual(await queries(), ["api.example.com"]);
});

test("resolvers stand side by side only where they differ", async (t) => {
  const site = await visit(t);
  await site.example("Alpine with ndots:1");
  const resolvers = () => site.section("lookups").locator(".kp-resolver").allTextContents();
  await site.set("lookups", "kubernetes");
  assert.deepEqual(await resolvers(), ["glibc"]);

  // musl never searches for a name that has `ndots` dots.
  await site.set("lookups", "kubernetes.default");
  assert.deepEqual(await resolvers(), ["glibc", "musl"]);
  assert.deepEqual((await cells(site.section("lookups").locator("tbody tr"))).at(-1).slice(1), [
    "3answer",
    "not asked",
  ]);

  assert.deepEqual(await site.section("lookups").locator(".kp-outcome strong").allTextContents(), [
    "glibc gets an answer after 6 queries. ",
    "musl presumably fails after 2 queries. ",
  ]);

  await site.set("resolver", "musl");
  assert.equal((await resolvers())[0], "musl");
});

test("the system namespaces are listed with what deleting them does", async (t) => {
  const site = await visit(t);
  const rows = await cells(site.section("namespaces").locator("li"));
  assert.deepEqual(Object.fromEntries(rows.map(([name, fate]) => [name, fate])), {
    default: "cannot be deleted",
    "kube-system": "cannot be deleted",
    "kube-public": "cannot be deleted",
    "kube-node-lease": "comes back if deleted",
  });
});

test("an upgrade shows before and after, and its steps", async (t) => {
  const site = await visit(t);
  await site.example("The kOps 1.28 service CIDR");
  const rows = await cells(site.section("upgrade").locator("tbody tr"));
  assert.deepEqual(
    rows.find(([label]) => label === "API Service"),
    ["API Service", "10.128.0.1", "100.64.0.1"],
  );
  assert.match(
    await site.section("upgrade").locator("ol > li").first().textContent(),
    /serviceClusterIPRange/,
  );
});

test("with several pods, one is chosen", async (t) => {
  const pod = (name) =>
    `apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: ${name}}\nspec:\n  containers: [{name: a, image: a}]\n`;
  const site = await visit(t);
  await site.paste([KUBEADM, pod("shop"), pod("blog")].join("---\n"));
  await site.page.getByLabel("Pod", { exact: true }).selectOption({ label: "Pod blog/web" });
  assert.match((await site.resolvConf())[0], /^search blog\.svc/);
});

test("outputs are copied, and the report is copied as Markdown and downloaded as JSON", async (t) => {
  const site = await visit(t);
  const text = `${KUBEADM}\n$ cat /etc/resolv.conf\n${NODE_FILE}`;
  await site.paste(text);
  const report = analyze({ files: [{ name: "paste", text }] });

  await site.press("Copy: the file");
  assert.equal(await site.clipboard(), report.pods[0].dns.resolvConf);
  await site.press("Copy: API server certificate SANs");
  assert.deepEqual((await site.clipboard()).match(/(?<=^- `).*(?=`$)/gm), await site.sans());

  await site.press("Markdown");
  const markdown = await site.clipboard();
  assert.match(markdown, /^- \*\*.*\(warning, `resolv\/search-localhost`\) \(`paste:9`\)$/m);
  assert.match(markdown, /^- API Service: `10\.32\.0\.1`/m);
  assert.ok(markdown.includes(`\`\`\`\n${report.pods[0].dns.resolvConf}\`\`\``));

  const [download] = await Promise.all([site.page.waitForEvent("download"), site.press("JSON")]);
  assert.deepEqual(JSON.parse(await readFile(await download.path(), "utf8")), report);
});
