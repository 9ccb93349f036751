// Paste, fix, share, the element and the iframe, in Firefox and in WebKit.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { condaProgram } from "../../scripts/lib/conda.mjs";
import { enterOwnNetwork } from "../../scripts/lib/own-network.mjs";
import { outputOf, root } from "../../scripts/lib/shell.mjs";
import { serve } from "../browser/chromium.mjs";
import { codeBlocks } from "../package/support.mjs";
import { startBrowser } from "./webdriver.mjs";

const geckodriver = condaProgram("geckodriver");
enterOwnNetwork();

const TEXT = `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  serviceSubnet: 10.32.0.0/16

$ cat /etc/resolv.conf
search corp.example.com localhost
nameserver 192.168.1.1
`;

const PROBLEM = '[data-rule="resolv/search-localhost"]';

function installed(debianPackage, ...programs) {
  const path = programs.map((program) => outputOf("which", [program])).find(Boolean);
  assert.ok(path, `The real stage needs ${programs[0]}: apt install ${debianPackage}`);
  return path;
}

const BROWSERS = {
  Firefox: () => ({
    command: [geckodriver, "--port", "4444"],
    port: 4444,
    capabilities: {
      "moz:firefoxOptions": {
        binary: installed("firefox-esr", "firefox-esr", "firefox"),
        args: ["-headless"],
      },
    },
  }),
  WebKit: () => ({
    command: [
      installed("xvfb xauth", "xvfb-run"),
      "--auto-servernum",
      installed("webkit2gtk-driver", "WebKitWebDriver"),
      "--port=4445",
    ],
    port: 4445,
    capabilities: {},
  }),
};

/** The site, and on another origin the manual's own examples of embedding. */
async function hosts(t) {
  const site = await serve(join(root, "dist"), {
    base: "/",
    headers: { "access-control-allow-origin": "*" },
  });
  const manual = (title) =>
    codeBlocks("embed.md")
      .find((block) => block.title === title)
      .code.replaceAll("https://kubeplumb.example.com/", site.url);
  const pages = {
    "element.html": `<!doctype html><title>Docs</title>${manual("page.html")}`,
    "iframe.html": `<!doctype html><title>Docs</title><style>${manual("site.css")}</style>
      <script>${manual("site.js")}</script>${manual("iframe.html")}`,
  };
  const docs = await serve(root, { base: "/", override: (path) => pages[path] ?? null });
  t.after(() => Promise.all([site.close(), docs.close()]));
  return { site, docs };
}

for (const [name, settings] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let browser;

    before(async () => {
      browser = await startBrowser(settings());
    });

    after(() => browser?.close());

    async function showsAnswersOfText() {
      await browser.waitForText('[data-key="apiServiceIp"] .kp-value', "10.32.0.1");
      assert.match(await browser.text(".kp-file"), /corp\.example\.com localhostnameserver 10\.32\.0\.10/);
    }

    async function fix() {
      await browser.click(`${PROBLEM} .kp-fix`);
      await browser.find('.kp-verdict[data-tone="ok"]');
      assert.match(await browser.text(".cm-content"), /search corp\.example\.comnameserver/);
    }

    test("a paste gives the answers, a link carries it, and a fix is applied", async (t) => {
      const [{ site }, { site: elsewhere }] = [await hosts(t), await hosts(t)];
      await browser.open(site.url);
      await browser.find('[aria-label="Share"]:enabled');
      await browser.copy(TEXT);
      await browser.paste();
      await showsAnswersOfText();
      assert.match(await browser.text('[data-key="sans"]'), /kubernetes\.default\.svc\.cluster\.local/);
      const wash = await browser.run(
        (verdict) => getComputedStyle(verdict).backgroundColor,
        await browser.find(".kp-verdict"),
      );
      assert.equal(wash, "rgb(253, 245, 225)");

      await browser.click('[aria-label="Share"]');
      const link = await browser.waitFor(() => document.querySelector('[aria-label="Link"]')?.value);
      // Another origin has none of this tab's saved text.
      await browser.open(elsewhere.url + new URL(link).hash);
      await showsAnswersOfText();
      await fix();
    });

    test("the element comes alive from another origin, and takes a paste and a fix", async (t) => {
      await browser.open(`${(await hosts(t)).docs.url}element.html`);
      await browser.find(PROBLEM);
      await browser.copy(TEXT);
      await browser.paste();
      await showsAnswersOfText();
      await fix();
    });

    test("the iframe takes a paste, and its height follows its content and its width", async (t) => {
      const fits = () =>
        browser.waitFor(() => Math.abs(innerHeight - document.body.offsetHeight) <= 1 && innerHeight);
      await browser.open(`${(await hosts(t)).docs.url}iframe.html`);
      await browser.copy(TEXT);
      await browser.enterFrame(0);
      await browser.find(PROBLEM);
      await fits();
      await browser.paste();
      await showsAnswersOfText();
      const wide = await fits();

      await browser.enterFrame(null);
      await browser.run(() => document.querySelector("iframe").style.setProperty("width", "340px"));
      await browser.enterFrame(0);
      await browser.waitFor(() => innerWidth === 340);
      assert.ok((await fits()) > wide);
    });
  });
}
