import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { defineConfig, type Plugin } from "vite";
import type { Opening } from "./www/analysis/opening.ts";
import { FIRST_EXAMPLE } from "./www/examples/first.ts";
import { toRequest, workspaceOf } from "./www/state/workspace.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** The first releases with both `light-dark()` and `:has()`, which the styles use. */
const BROWSERS = ["chrome123", "firefox121", "safari17.5"];

export default defineConfig({
  base: "./",
  publicDir: false,
  define: { OPENING: JSON.stringify(await checkFirstExample()) },
  build: {
    target: BROWSERS,
    assetsInlineLimit: 0,
    modulePreload: false,
    // CodeMirror's commands import its parser framework, which does not say that it can be left out.
    rolldownOptions: { treeshake: { moduleSideEffects: [{ test: /@lezer/, sideEffects: false }] } },
  },
  worker: { format: "es" },
  server: { watch: { ignored: ["**/target/**"] } },
  plugins: [contentSecurityPolicy(), watchdog(), serviceWorker()],
});

/** With the package that was built just before, so that the module will give the same report. */
async function checkFirstExample(): Promise<Opening> {
  const built = pathToFileURL("pkg/dist/node.js").href;
  const { analyze, rules }: typeof import("./pkg/library.ts") = await import(built);
  const { id, file, options } = FIRST_EXAMPLE;
  const request = toRequest(workspaceOf(file, readFileSync(`www/examples/${id}.txt`, "utf8"), options));
  const report = analyze(request);
  const reported = new Set(report.diagnostics.map(({ rule }) => rule));
  return { request, report, rules: rules().filter((rule) => reported.has(rule.id)) };
}

/** In the page itself, since many static hosts set no headers. The dev server needs inline styles. */
function contentSecurityPolicy(): Plugin {
  return {
    name: "content-security-policy",
    apply: "build",
    transformIndexHtml: (html) =>
      html.replace(
        /<meta charset.*>/,
        `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
      ),
  };
}

/** Vite would bundle a module into the main script, which is the one that this has to outlive. */
function watchdog(): Plugin {
  const source = readFileSync("www/watchdog.js");
  const fileName = `assets/watchdog-${sha256(source, "hex").slice(0, 8)}.js`;
  return {
    name: "watchdog",
    apply: "build",
    buildStart() {
      this.emitFile({ type: "asset", fileName, source });
    },
    transformIndexHtml: () => [
      { tag: "script", attrs: { async: true, src: `./${fileName}` }, injectTo: "head" },
    ],
  };
}

/** Heads the service worker with the release's files, so that each release installs a new one. */
function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    // Only now are the files final.
    writeBundle({ dir }, bundle) {
      const read = (name: string) => readFileSync(`${dir}/${name}`);
      const names = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      const assets = Object.fromEntries(
        names.map((name) => [name, `sha256-${sha256(read(name), "base64")}`]),
      );
      const page = read("index.html").toString();
      const script = readFileSync("www/service-worker.js", "utf8");
      const id = sha256(JSON.stringify([assets, page, script]), "hex").slice(0, 16);
      const linked = names.filter((name) => page.includes(name));
      writeFileSync(
        `${dir}/service-worker.js`,
        `const RELEASE = ${JSON.stringify({ id, assets, linked })};\n${script}`,
      );
    },
  };
}

function sha256(data: string | Buffer, encoding: "base64" | "hex"): string {
  return createHash("sha256").update(data).digest(encoding);
}
