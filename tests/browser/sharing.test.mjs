import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { KUBEADM, NODE_FILE, visit } from "./playground.mjs";

/** Links like this one are in tickets. It must open in every later release, so it is never edited. */
const VERSION_1_LINK =
  "#v1.eJxl0EFuwjAQBdCrWLMOBgNC1LuKI1TqpsnCSSZgxZmJPE6ginKgnqMXq9LSsuj-68_7M0HjAwrYtwnIdQgW2qFEV3f63XUBMkh4S2DB9f4Vo3gmq34T7VG05_VoSkxun1PrqbbqFAZJGE9MjT8P0SXPlBNhunJsPZ1tTkoJxtFX-DKUhMkqs9G7rd7ozdoccoIMeMQYff0tK-bsD0dc4wMl6GJ1UZVrPj803lzXB8xpiS79GJV52mpzOGqjzb_aCYInBGsyiOjqZ7nXryIKh3FVMTUwF3ORgVz4So_r3C-bBOwPS3pXLTa5cL_YmMP9VWDB6N0e5vkLxYF61g";

const fragmentOf = (data) => `#v1.${deflateSync(JSON.stringify(data)).toString("base64url")}`;

const contentOf = (link) => inflateSync(Buffer.from(link.split("#v2.")[1], "base64url")).toString();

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

  const shared = contentOf(link);
  assert.ok(!shared.includes(token) && !shared.includes(key), shared);
  const told = await site.page.locator(".secrets li").allTextContents();
  assert.equal(told.length, 2);
  assert.match(told[0], /token, paste:1$/);
  assert.match(told[1], /key, paste:[34]$/);
  assert.equal(await site.text(), text);

  const receiver = await visit(t, { url: link });
  assert.equal(await receiver.page.locator(".pieces strong").last().textContent(), "pod's resolv.conf");
});

test("the dialog shows all that the link holds, and never says that no secret is left", async (t) => {
  const site = await visit(t);
  await site.open({ "kubeadm.yaml": KUBEADM, "resolv.conf": NODE_FILE });
  await site.set("namespace", "shop");
  const { files, options, ...rest } = JSON.parse(contentOf(await site.shareLink()));

  assert.deepEqual(await site.page.locator(".share-preview > *").allTextContents(), [
    ...files.flatMap(({ name, text }) => [name, text]),
    "Fields",
    "namespace: shop",
  ]);
  assert.deepEqual([options, rest], [{ namespace: "shop" }, { shown: "resolv.conf" }]);
  const words = await site.page.getByRole("dialog").textContent();
  assert.match(words, /some can be missed/);
  assert.doesNotMatch(words, /\b(no|0) (key|token|password|secret)/i);
});

test("the user blanks more, by selecting or typing, in text, names and fields, and can put it back", async (t) => {
  const site = await visit(t);
  const note = "# ask Dana\r\n# on the third floor\r\n";
  await site.open({ "acme.conf": `${note}search acme.example\r\n`, "ACME.conf": "nameserver 192.168.1.1\n" });
  await site.set("lookups", "db.acme.example");
  await site.shareLink();
  const field = site.page.getByLabel("Text to blank");
  const link = async () => {
    await site.page.locator(".share-link button:enabled").waitFor();
    return site.page.getByRole("textbox", { name: "Link" }).inputValue();
  };

  await field.fill("acne");
  await field.press("Enter");
  await site.page.getByText("Nothing was blanked").waitFor();
  await field.fill("acme");
  await field.press("Enter");
  assert.doesNotMatch(contentOf(await link()), /acme/i);

  const { x, y } = await site.page.locator(".share-preview pre").first().boundingBox();
  await site.page.mouse.move(x + 22, y + 15);
  await site.page.mouse.down();
  await site.page.mouse.move(x + 400, y + 33, { steps: 3 });
  await site.page.mouse.up();
  await site.press("Blank");
  assert.doesNotMatch(contentOf(await link()), /Dana|floor/);
  await site.press("Copy link");

  const receiver = await visit(t, { url: await site.clipboard() });
  assert.deepEqual(await receiver.tabs(), ["REDACTED.conf", "REDACTED.conf (2)"]);
  assert.equal(await receiver.field("lookups").inputValue(), "db.REDACTED.example");

  await site.press("Put back acme");
  assert.match(contentOf(await link()), /search acme\.example/);
  await site.press("Close");
  assert.deepEqual(await site.tabs(), ["acme.conf", "ACME.conf"]);
});

test("the dialog stays open through a double click and a drag, and closes on a click outside", async (t) => {
  const site = await visit(t);
  const { mouse } = site.page;
  const dialog = site.page.getByRole("dialog");
  await site.press("Share");
  await dialog.waitFor();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  await site.page.getByRole("textbox", { name: "Link" }).hover();
  await mouse.down();
  await mouse.move(5, 5);
  await mouse.up();
  assert.equal(await dialog.isVisible(), true);

  await mouse.click(5, 5);
  assert.equal(await dialog.isVisible(), false);
});

test("a secret in the text, a file's name or a field leaves by no link, copy or export", async (t) => {
  const [inText, inName, inField] = [1, 2, 3].map(() => `Pw${randomBytes(12).toString("hex")}`);
  const site = await visit(t);
  await site.paste(`${KUBEADM}controlPlaneEndpoint: https://admin:${inText}@api.example.com:6443\n`);
  await site.rename("paste", `https://admin:${inName}@git.example.com/kubeadm.yaml`);
  await site.set("lookups", `postgres://app:${inField}@db.example.com`);
  await site.set("verify", `https://admin:${inField}@api.example.com`);

  const ways = {};
  for (const button of await site.button(/^Copy: /).elementHandles()) {
    const name = await button.getAttribute("aria-label");
    await button.click();
    await site.button(name.replace("Copy", "Copied")).waitFor();
    ways[name] = await site.clipboard();
  }
  await site.press("Markdown");
  ways.Markdown = await site.clipboard();
  const [download] = await Promise.all([site.page.waitForEvent("download"), site.press("JSON")]);
  ways.JSON = await readFile(await download.path(), "utf8");
  ways.link = contentOf(await site.shareLink());

  const secret = new RegExp([inText, inName, inField].join("|"), "i");
  assert.deepEqual(
    Object.keys(ways).filter((way) => secret.test(ways[way])),
    [],
  );
  for (const way of ["Copy: Problems", "Markdown", "JSON", "link"])
    assert.match(ways[way], /git\.example\.com/);
});

test("tabs saved in format 1 open whole, also those that mixed an example with the user's files", async (t) => {
  const file = (name, text, overrides = []) => ({ name, text, overrides });
  const mixed = {
    files: [
      file("cluster.yaml", KUBEADM),
      file("paste", NODE_FILE, [{ line: 1, readAs: "pod-resolv-conf" }]),
    ],
    shown: "paste",
    options: { toolVersion: "1.27", upgradeTo: "1.28" },
    example: "service-range",
  };
  const edited = {
    ...mixed,
    files: [file("cluster.yaml", "# mine\n")],
    options: { toolVersion: "1.27", upgradeTo: "1.30" },
  };
  const site = await visit(t);
  const saved = JSON.stringify({ version: 1, workspaces: [mixed, edited] });
  await site.page.addInitScript((saved) => sessionStorage.setItem("kubeplumb", saved), saved);
  await site.page.reload();
  await site.settled();
  assert.deepEqual(await site.tabs(), ["cluster.yaml", "paste"]);
  assert.deepEqual(await site.versions(), ["1.27", "1.28"]);
  assert.deepEqual(await site.pieces(), ["pod's resolv.conf"]);
  await site.paste("options ndots:2\n");
  assert.equal(await site.text(), `${NODE_FILE}options ndots:2\n`);
  assert.deepEqual(await site.pieces(), ["pod's resolv.conf"]);

  await site.example("Edited example: The kOps 1.28 service CIDR");
  assert.equal(await site.text(), "# mine\n");
  await site.paste(KUBEADM);
  assert.deepEqual(await site.versions(), ["", "1.30"]);
});

test("a bad link says what is wrong with it, and leaves the text alone", async (t) => {
  const site = await visit(t);
  await site.paste(NODE_FILE);
  const file = { name: "a", text: "a" };
  const links = [
    [VERSION_1_LINK.slice(0, -20), /damaged/],
    ["#v1.%%%", /damaged/],
    ...["#V1.", "#v1", "#1.", "#v1%2E", "##v1.", "#"].map((prefix) => [
      VERSION_1_LINK.replace("#v1.", prefix),
      /damaged/,
    ]),
    [fragmentOf({ files: [{ name: "a", text: 1 }] }), /damaged/],
    [fragmentOf({ files: [file, file] }), /damaged/],
    [fragmentOf({ files: [file], baseline: [{ name: "a" }] }), /damaged/],
    [fragmentOf({ files: [{ name: "a", text: "a".repeat(20_000_000) }] }), /too much text/],
    [VERSION_1_LINK.replace("#v1", "#v3"), /newer release/],
  ];
  for (const [fragment, message] of links) {
    await site.page.evaluate((fragment) => location.assign(fragment), fragment);
    await site.notice.getByText(message).waitFor();
    assert.equal(await site.text(), NODE_FILE);
    await site.press("Dismiss");
  }
});

test("too much text for a link is refused in words", async (t) => {
  const site = await visit(t);
  await site.open({ "noise.txt": randomBytes(120_000).toString("hex").replace(/.{6}/g, "$&\n") });
  await site.press("Share");
  await site.notice.getByText("too much text for a link").waitFor();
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
