import assert from "node:assert/strict";
import { test } from "node:test";
import { KOPS, KUBEADM, NODE_FILE, visit } from "./playground.mjs";

test("a kOps spec and a resolv.conf in one paste give all four answers", async (t) => {
  const site = await visit(t);
  await site.paste(`${KOPS}\n$ cat /etc/resolv.conf\n${NODE_FILE}`);

  assert.deepEqual(await site.faults(), ["resolv/search-localhost"]);
  assert.deepEqual(await site.fact("apiServiceIp"), ["100.64.0.1"]);
  assert.deepEqual(await site.fact("dnsServiceIps"), ["100.64.0.10"]);
  const sans = await site.sans();
  for (const san of [
    "kubernetes.default.svc.cluster.local",
    "api.internal.billing.example.com",
    "100.64.0.1",
  ]) {
    assert.ok(sans.includes(san), `${san} is not among ${sans}`);
  }
  assert.deepEqual(await site.resolvConf(), [
    "search default.svc.cluster.local svc.cluster.local cluster.local corp.example.com localhost",
    "nameserver 100.64.0.10",
    "options ndots:5",
  ]);
  assert.deepEqual(await site.page.locator(".pieces strong").allTextContents(), [
    "kOps Cluster",
    "node's resolv.conf",
  ]);
});

test("results follow typing, and an open explanation stays open", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  await site.press("Explain resolv/search-localhost");
  await site.editor.press("ControlOrMeta+Home");
  await site.page.keyboard.type("options edns0\n");
  await site.settled();

  assert.equal((await site.resolvConf()).length, 3);
  assert.equal(
    await site.page.locator(".kp-problem .kp-problem-head .kp-place").first().textContent(),
    "line 2",
  );
  assert.match(await site.page.locator(".kp-explanation").textContent(), /loopback/);
});

test("YAML and resolv.conf are both highlighted in one box", async (t) => {
  const site = await visit(t);
  await site.paste(`kind: Pod # why\n$ cat /etc/resolv.conf\n${NODE_FILE}`);
  const tokens = (name) => site.editor.locator(`.kp-${name}`).allTextContents();

  assert.deepEqual(await tokens("key"), ["kind"]);
  assert.deepEqual(await tokens("comment"), ["# why"]);
  assert.deepEqual(await tokens("keyword"), ["search", "nameserver"]);
  assert.deepEqual(await tokens("address"), ["192.168.1.1"]);
});

test("a fault is underlined, and its hover card holds the message and the fix", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  const underlined = site.editor.locator(".cm-lintRange-error, .cm-lintRange-warning");
  assert.equal(await underlined.textContent(), "localhost");

  await underlined.hover();
  const card = site.page.locator(".cm-tooltip-lint");
  assert.ok(
    (await card.textContent()).includes(await site.page.locator(".kp-message").first().textContent()),
  );
  await card.getByRole("button").click();
  assert.equal(await site.text(), "search corp.example.com\nnameserver 192.168.1.1\n");
});

test("a fix takes one click, and is undone by the notice or by the keyboard", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  for (const undo of [() => site.press("Undo"), () => site.page.keyboard.press("ControlOrMeta+z")]) {
    await site.page.locator(".kp-fix").click();
    await site.settled();
    assert.deepEqual(await site.faults(), []);

    await undo();
    await site.settled();
    assert.equal(await site.text(), NODE_FILE);
    assert.deepEqual(await site.faults(), ["resolv/search-localhost"]);
  }
});

test("a double click on a fix applies one fix", async (t) => {
  const site = await visit(t);
  await site.open({ "kubeadm.yaml": KUBEADM.replace("podSubnet", "podSubnett"), "resolv.conf": NODE_FILE });
  await site.page.locator(".kp-fix").first().hover();
  const before = await site.page.locator(".kp-fix").count();
  await site.page.mouse.down();
  await site.page.mouse.up();
  await site.settled();
  // The next fix has moved up by the time of the second click.
  await site.page.locator(".kp-fix").first().hover();
  await site.page.mouse.down({ clickCount: 2 });
  await site.page.mouse.up({ clickCount: 2 });
  await site.settled();
  assert.equal(await site.page.locator(".kp-fix").count(), before - 1);
});

test("a second Enter or Space on a line link or a fix leaves the text alone, and typing still edits", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  for (const key of ["Enter", "Space"]) {
    await site.page.locator(".kp-problem-head .kp-place").first().press(key);
    await site.keys(key, key);
    assert.equal(await site.text(), NODE_FILE);
    assert.equal(await site.selection(), "localhost");
  }
  await site.page.locator(".kp-fix").first().press("Enter");
  await site.keys("Enter");
  assert.equal(await site.text(), NODE_FILE.replace(" localhost", ""));

  await site.keys("ControlOrMeta+z");
  await site.page.locator(".kp-problem-head .kp-place").first().click();
  await site.type("a b\n");
  assert.equal(await site.text(), NODE_FILE.replace("localhost", "a b\n"));
});

test("opened files get tabs, and a problem leads to its own file", async (t) => {
  const site = await visit(t);
  await site.open({ "resolv.conf": NODE_FILE.replaceAll("\n", "\r\n"), "kubeadm.yaml": KUBEADM });
  assert.deepEqual(await site.tabs(), ["resolv.conf", "kubeadm.yaml"]);
  assert.equal(await site.text(), KUBEADM);

  await site.page.locator('[data-rule="resolv/search-localhost"] .kp-message').click();
  assert.equal(await site.text(), NODE_FILE);
  assert.equal(await site.selection(), "localhost");

  await site.press("Close resolv.conf");
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml"]);
  await site.press("Bring it back");
  assert.deepEqual(await site.tabs(), ["resolv.conf", "kubeadm.yaml"]);
});

test("a dropped UTF-16 file is decoded, and the user is told", async (t) => {
  const site = await visit(t);
  await site.drop("windows.yaml", Buffer.from(`\ufeff${KUBEADM}`, "utf16le"));
  await site.notice.getByText("UTF-16LE").waitFor();
  await site.settled();

  assert.equal(await site.text(), KUBEADM);
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
});

test("version fields show what was inferred, and a half-typed one leaves the results standing", async (t) => {
  const site = await visit(t);
  await site.paste(KUBEADM);
  assert.equal(await site.field("kubernetesVersion").getAttribute("placeholder"), "1.34.1 (inferred)");

  await site.set("toolVersion", "one");
  assert.equal(await site.field("toolVersion").getAttribute("aria-invalid"), "true");
  assert.match(await site.page.locator("#toolVersion-refused").textContent(), /^one is not a version/);
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
});

test("the pod's fields change its resolv.conf, and keep the focus while one types", async (t) => {
  const site = await visit(t);
  await site.paste(`${KUBEADM}\n$ cat /etc/resolv.conf\nnameserver 192.168.1.1\n`);
  await site.field("namespace").click();
  await site.page.keyboard.type("pay-ments", { delay: 20 });
  await site.settled();
  assert.match((await site.resolvConf())[0], /^search pay-ments\.svc\.cluster\.local /);

  await site.field("hostNetwork").check();
  await site.settled();
  assert.deepEqual(await site.resolvConf(), ["nameserver 192.168.1.1"]);
  await site.set("dnsPolicy", "ClusterFirstWithHostNet");
  assert.ok((await site.resolvConf()).includes("nameserver 10.32.0.10"));
});

test("neither an empty editor nor unknown text reads as fine", async (t) => {
  const site = await visit(t);
  await site.press("New");
  assert.equal(await site.page.locator("#output h2").first().textContent(), "Paste what you have");

  await site.paste("the quick brown fox");
  assert.equal(await site.verdict(), "Nothing was checked");
  assert.equal(await site.section("resolv-conf").count(), 0);
});

test("a paste outside the editor replaces an untouched example, and joins the user's own text", async (t) => {
  const site = await visit(t);
  for (const text of [KUBEADM, NODE_FILE]) {
    await site.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await site.page.locator("h1").click();
    await site.page.keyboard.press("ControlOrMeta+v");
    await site.settled();
    assert.equal(await site.text(), text);
  }
  assert.deepEqual(await site.tabs(), ["paste", "paste (2)"]);
});

test("a fix lands on its word after a byte order mark, wide characters and a stray carriage return", async (t) => {
  const site = await visit(t);
  await site.open({
    "resolv.conf": "\ufeff# one\rtwo\r\nsearch 😀.example localhost\r\nnameserver 192.168.1.1\r\n",
  });
  await site.page.locator('[data-rule="resolv/search-localhost"] .kp-fix').click();
  assert.equal((await site.text()).split("\n")[1], "search 😀.example");
});

test("the editor keeps indentation, joins lines and finds text by keyboard", async (t) => {
  const playground = await visit(t);
  const { keyboard } = playground.page;
  await playground.paste("networking:\n  dnsDomain: a");
  await keyboard.press("Enter");
  await keyboard.type("b");
  assert.equal(await playground.text(), "networking:\n  dnsDomain: a\n  b");
  for (let count = 0; count < 4; count += 1) await keyboard.press("Backspace");
  assert.equal(await playground.text(), "networking:\n  dnsDomain: a");
  await keyboard.press("ControlOrMeta+f");
  await keyboard.type("domain");
  await keyboard.press("Enter");
  await keyboard.press("Escape");
  assert.equal(await playground.selection(), "Domain");
});

test("a half-typed network is left out alone, and the overlap with another still shows", async (t) => {
  const site = await visit(t);
  await site.paste(KUBEADM.replace("10.32.0.0", "10.100.0.0"));
  const fields = {
    "vpn=10.100.0.0/16 office=192.168.1": /^192\.168\.1 is not/,
    "office= vpn = 10.100.0.0/16; lab": /^office= is not.* lab is not/,
    "a b c d e 10.100.0.0/16": /Also left out: 2 others/,
  };
  for (const [field, complaint] of Object.entries(fields)) {
    await site.set("networks", field);
    assert.match(await site.page.locator("#networks-refused").textContent(), complaint);
    assert.deepEqual(await site.faults(), ["network/overlaps-outside"], field);
  }
});

test("a tab in the indentation is marked, and one between words is not", async (t) => {
  const site = await visit(t);
  await site.paste(KUBEADM.replace("  podSubnet: ", "\tpodSubnet:\t"));
  const marks = await site.editor
    .locator(".kp-indent-tab")
    .evaluateAll((tabs) => tabs.map((tab) => getComputedStyle(tab, "::before").content));
  assert.deepEqual(marks, ['"→"']);
});
