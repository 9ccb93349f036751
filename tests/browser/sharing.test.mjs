import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { KUBEADM, NODE_FILE, visit } from "./playground.mjs";

/** Links like this one are in tickets. It must open in every later release, so it is never edited. */
const VERSION_1_LINK =
  "#v1.eJxl0EFuwjAQBdCrWLMOBgNC1LuKI1TqpsnCSSZgxZmJPE6ginKgnqMXq9LSsuj-68_7M0HjAwrYtwnIdQgW2qFEV3f63XUBMkh4S2DB9f4Vo3gmq34T7VG05_VoSkxun1PrqbbqFAZJGE9MjT8P0SXPlBNhunJsPZ1tTkoJxtFX-DKUhMkqs9G7rd7ozdoccoIMeMQYff0tK-bsD0dc4wMl6GJ1UZVrPj803lzXB8xpiS79GJV52mpzOGqjzb_aCYInBGsyiOjqZ7nXryIKh3FVMTUwF3ORgVz4So_r3C-bBOwPS3pXLTa5cL_YmMP9VWDB6N0e5vkLxYF61g";

const fragmentOf = (data) => `#v1.${deflateSync(JSON.stringify(data)).toString("base64url")}`;

test("a link carries files and settings to another browser, and is made only on a click", async (t) => {
  const sender = await visit(t);
  await sender.open({ "kubeadm.yaml": KUBEADM, "resolv.conf": NODE_FILE });
  await sender.set("namespace", "shop");
  const link = await sender.shareLink();
  assert.equal(new URL(sender.page.url()).hash, "");
  await sender.press("Copy link");
  assert.equal(await sender.clipboard(), link);

  const receiver = await visit(t, { url: link });
  assert.deepEqual(await receiver.tabs(), ["kubeadm.yaml", "resolv.conf"]);
  assert.equal(await receiver.text(), NODE_FILE);
  assert.deepEqual(await receiver.resolvConf(), await sender.resolvConf());
  assert.match((await receiver.resolvConf())[0], /^search shop\./);
});

test("a version 1 link opens", async (t) => {
  const site = await visit(t, { fragment: VERSION_1_LINK });
  assert.deepEqual(await site.tabs(), ["kubeadm.yaml", "node"]);
  assert.equal(await site.text(), "search café.example\nnameserver 192.168.1.1\n");
  assert.equal(await site.field("toolVersion").inputValue(), "1.34");
  assert.equal(await site.field("namespace").inputValue(), "shop");
  assert.deepEqual(await site.fact("apiServiceIp"), ["10.32.0.1"]);
});

test("secrets are blanked in the link and named to the user, whose own text keeps them", async (t) => {
  const [token, key] = ["abcdef.0123456789abcdef", randomBytes(48).toString("base64")];
  const pem = ["-----BEGIN PRIVATE KEY-----", key, key, "-----END PRIVATE KEY-----"].join("\n");
  const text = `$ kubeadm join 10.0.0.1:6443 --token ${token}\n$ cat ca.key\n${pem}\n$ cat /etc/resolv.conf\n${NODE_FILE}`;
  const site = await visit(t);
  await site.paste(text);
  await site.page.getByLabel("Read lines 8–9 as").selectOption("pod-resolv-conf");
  const link = await site.shareLink();

  const shared = inflateSync(Buffer.from(link.split("#v1.")[1], "base64url")).toString();
  assert.ok(!shared.includes(token) && !shared.includes(key), shared);
  const told = await site.page.locator(".secrets li").allTextContents();
  assert.equal(told.length, 2);
  assert.match(told[0], /token, paste:1$/);
  assert.match(told[1], /key, paste:[34]$/);
  assert.equal(await site.text(), text);

  const receiver = await visit(t, { url: link });
  assert.equal(await receiver.page.locator(".pieces strong").last().textContent(), "pod's resolv.conf");
});

test("a bad link says what is wrong with it, and leaves the text alone", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  const file = { name: "a", text: "a" };
  const links = [
    [VERSION_1_LINK.slice(0, -20), /damaged/],
    ["#v1.%%%", /damaged/],
    [fragmentOf({ files: [{ name: "a", text: 1 }] }), /damaged/],
    [fragmentOf({ files: [file, file] }), /damaged/],
    [fragmentOf({ files: [{ name: "a", text: "a".repeat(20_000_000) }] }), /too much text/],
    [VERSION_1_LINK.replace("#v1", "#v2"), /newer release/],
  ];
  for (const [fragment, message] of links) {
    await site.page.evaluate((fragment) => location.assign(fragment), fragment);
    assert.match(await site.notice.locator("p").textContent(), message);
    assert.equal(await site.text(), NODE_FILE);
    await site.press("Dismiss");
  }
});

test("too much text for a link is refused in words", async (t) => {
  const site = await visit(t);
  await site.open({ "noise.txt": randomBytes(120_000).toString("base64") });
  await site.press("Share");
  assert.match(await site.notice.locator("p").textContent(), /too much text for a link/);
});

test("an example or a link sets the user's text aside, with a way back", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  await site.example("Dual stack");
  await site.press("Bring it back");
  assert.equal(await site.text(), NODE_FILE);

  await site.page.evaluate((fragment) => location.assign(fragment), VERSION_1_LINK);
  await site.button("Bring it back").waitFor();
  await site.example("Metropolis");
  await site.page.reload();
  await site.example("paste");
  assert.equal(await site.text(), NODE_FILE);
});

test("a reload keeps edits, even to an opened link, and another tab does not get them", async (t) => {
  const site = await visit(t, { fragment: VERSION_1_LINK });
  await site.pasteOverAll(NODE_FILE);
  await site.page.reload();
  await site.settled();
  assert.equal(await site.text(), NODE_FILE);

  const other = await site.page.context().newPage();
  await other.goto(site.page.url());
  await other.getByText("Example: search localhost.").waitFor();
  assert.doesNotMatch(await other.evaluate(() => JSON.stringify(localStorage)), /corp\.example/);
});

test("when the browser has no room for the text, the user is told for as long as that holds", async (t) => {
  const site = await visit(t);
  await site.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await site.paste(NODE_FILE);
  const warning = site.page.getByText("a reload would lose");
  await warning.waitFor();
  await site.type("# more");
  assert.equal(await warning.isVisible(), true);
});
