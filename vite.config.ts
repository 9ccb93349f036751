import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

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

/** The first releases with `light-dark()`, which the theme is written in. */
const BROWSERS = ["chrome123", "firefox120", "safari17.5"];

export default defineConfig({
  base: "./",
  publicDir: false,
  build: {
    target: BROWSERS,
    assetsInlineLimit: 0,
    modulePreload: false,
    // CodeMirror's commands import its parser framework, which does not say that it can be left out.
    rolldownOptions: { treeshake: { moduleSideEffects: [{ test: /@lezer/, sideEffects: false }] } },
  },
  worker: { format: "es" },
  server: { watch: { ignored: ["**/target/**"] } },
  plugins: [contentSecurityPolicy(), serviceWorker()],
});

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

/** Heads the service worker with the release's files, so that each release installs a new one. */
function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    enforce: "post",
    generateBundle(_options, bundle) {
      const assets = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      const page = bundle["index.html"];
      const hash = createHash("sha256").update(assets.join());
      const id = hash
        .update(page?.type === "asset" ? page.source : "")
        .digest("hex")
        .slice(0, 16);
      const source = `const RELEASE = ${JSON.stringify({ id, assets })};\n${readFileSync("www/service-worker.js", "utf8")}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}
