// The packed tarball in Chromium: through Vite and webpack, in a worker, and with no bundler at all.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { build, createServer } from "vite";
import webpack from "webpack";
import { launch, serve } from "../browser/chromium.mjs";
import { codeBlocks, KUBEADM, MAIN_JOB, MAIN_JOB_ANSWER, pack, projectWith, write } from "./support.mjs";

const project = projectWith(pack());
const browser = await launch();
after(() => browser.close());

const html = (script) => `<!doctype html><body><script type="module" src="${script}"></script></body>`;
const SHOW = 'document.body.appendChild(document.createElement("output")).textContent';

/** Every way in at once. Each adds one `<output>` to the page. */
const APPLICATION = {
  "index.html": html("./main.js"),
  "main.js": `import "./plain.js"; import "./inline.js"; import "./threaded.js"; import "./element.js";`,
  "plain.js": `import { analyze, init } from "kubeplumb"; init().then(() => { ${SHOW} = ${MAIN_JOB}; });`,
  "inline.js": `import { analyze } from "kubeplumb/inline"; ${SHOW} = ${MAIN_JOB};`,
  "threaded.js": `
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => { ${SHOW} = data; };`,
  "worker.js": `import { analyze, init } from "kubeplumb"; init().then(() => postMessage(${MAIN_JOB}));`,
  "element.js": `
    import "kubeplumb/element";
    const element = document.createElement("kubeplumb-playground");
    element.appendChild(document.createElement("pre")).textContent = ${JSON.stringify(KUBEADM)};
    element.addEventListener("kubeplumb-report", ({ detail }) => { ${SHOW} = detail.clusters[0].apiServiceIp.value; });
    document.body.append(element);`,
};

async function outputsAt(url, count) {
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  try {
    await Promise.race([
      failure,
      page.goto(url).then(() =>
        page
          .locator("body > output")
          .nth(count - 1)
          .waitFor(),
      ),
    ]);
    return await page.locator("body > output").allTextContents();
  } finally {
    await page.close();
  }
}

async function outputsOf(t, folder, count, options) {
  const site = await serve(folder, options);
  t.after(site.close);
  return outputsAt(site.url, count);
}

const answers = (count) => Array(count).fill(MAIN_JOB_ANSWER);
const vite = { root: project, configFile: false, logLevel: "error" };

test("Vite's build", async (t) => {
  write(project, APPLICATION);
  await build({ ...vite, base: "./" });
  assert.deepEqual(await outputsOf(t, join(project, "dist"), 4), answers(4));
});

async function viteDevServer(t) {
  const server = await createServer({ ...vite, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  return server.resolvedUrls.local[0];
}

test("Vite's dev server", async (t) => {
  write(project, APPLICATION);
  assert.deepEqual(await outputsAt(await viteDevServer(t), 4), answers(4));
});

test("the manual's example of giving the module's address", async (t) => {
  const { code } = codeBlocks("api.md").find(({ title }) => title === "main.js");
  write(project, { "index.html": html("./main.js"), "main.js": `${code}\n${SHOW} = ${MAIN_JOB};` });
  assert.deepEqual(await outputsAt(await viteDevServer(t), 1), answers(1));
});

test("webpack", async (t) => {
  write(project, {
    ...APPLICATION,
    "packed/index.html": html("./main.js").replace('type="module"', "defer"),
  });
  const path = join(project, "packed");
  const options = { mode: "production", optimization: { minimize: false }, performance: false };
  const stats = await promisify(webpack)({
    ...options,
    context: project,
    entry: "./main.js",
    output: { path },
  });
  assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
  assert.deepEqual(await outputsOf(t, path, 4), answers(4));
});

test("the manual's plain script tag", async (t) => {
  const { code } = codeBlocks("api.md").find(({ language }) => language === "html");
  write(project, {
    "index.html": `<!doctype html><body>${code.replace("</script>", `${SHOW} = ${MAIN_JOB};</script>`)}`,
  });
  assert.deepEqual(await outputsOf(t, project, 1), answers(1));
});

test("init takes every kind of source, explains a failure, and can be tried again", async (t) => {
  const main = `
    const wasm = new URL("node_modules/kubeplumb/pkg/dist/wasm/kubeplumb_bg.wasm", location.href);
    const bytes = await (await fetch(wasm)).arrayBuffer();
    const untyped = new Response(bytes);
    const sources = [wasm, wasm.href, await fetch(wasm), untyped, new Uint8Array(bytes), await WebAssembly.compile(bytes)];
    const fresh = (index) => import("./node_modules/kubeplumb/pkg/dist/index.js?" + index);
    for (const [index, source] of sources.entries()) {
      const { analyze, init } = await fresh(index);
      await init(source);
      ${SHOW} = ${MAIN_JOB};
    }
    const { analyze, init } = await fresh("failing");
    try { ${MAIN_JOB}; } catch (error) { ${SHOW} = error.message; }
    for (const wrong of ["absent.wasm", "index.html"]) await init(wrong).catch((error) => { ${SHOW} = error.message; });
    await init();
    ${SHOW} = ${MAIN_JOB};`;
  write(project, { "index.html": html("./main.js"), "main.js": main });
  const outputs = await outputsOf(t, project, 10);
  const [early, absent, page] = outputs.splice(6, 3);
  assert.deepEqual(outputs, answers(7));
  assert.match(early, /Call `await init\(\)` first/);
  assert.match(absent, /absent\.wasm answered with status 404/);
  assert.match(page, /answered with an HTML page/);
});
