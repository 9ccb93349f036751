// Bundles pkg/ into pkg/dist/, which is all that the npm package ships.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { announce, runTool } from "./shell.mjs";
import { WASM } from "./wasm.mjs";

const DIST = "pkg/dist";

/** Reads `import text from "./a.css?inline"` as Vite does. */
const stylesAsText = {
  name: "styles-as-text",
  load(id) {
    if (!id.endsWith(".css?inline")) return null;
    return { code: readFileSync(id.replace("?inline", ""), "utf8"), moduleType: "text" };
  },
};

export async function buildPackage() {
  announce("Bundling the package");
  const { build } = await import("rolldown");
  rmSync(DIST, { recursive: true, force: true });
  cpSync(WASM, `${DIST}/wasm/kubeplumb_bg.wasm`);
  cpSync("pkg/embed/iframe.html", `${DIST}/iframe.html`);
  cpSync("pkg/kubeplumb.schema.json", `${DIST}/kubeplumb.schema.json`);
  const chunks = [];
  for (const bundle of bundles()) chunks.push(...(await build(bundle)).output);
  chmodSync(`${DIST}/cli.cjs`, 0o755);
  // The command's path in the first release.
  writeFileSync(`${DIST}/cli.js`, '#!/usr/bin/env node\nimport "./cli.cjs";\n', { mode: 0o755 });
  writeLicences(chunks);
  writeDeclarations();
}

/** The files that a host of the embed needs. */
export function copyEmbed(folder) {
  for (const name of readdirSync(DIST).filter((name) => /^(element.*\.js|iframe\.|wasm|THIRD)/.test(name))) {
    cpSync(`${DIST}/${name}`, `${folder}/${name}`, { recursive: true });
  }
}

/** Each library entry is one file, since every further import costs a new process a millisecond. */
function bundles() {
  const define = { WASM_BASE64: JSON.stringify(readFileSync(WASM, "base64")) };
  return [
    { input: "pkg/index.ts", output: { file: `${DIST}/index.js` } },
    { input: "pkg/inline.ts", output: { file: `${DIST}/inline.js` }, transform: { define } },
    { input: "pkg/node.ts", output: { file: `${DIST}/node.js` }, platform: "node" },
    { input: "pkg/node.ts", output: { file: `${DIST}/node.cjs`, format: "cjs" }, platform: "node" },
    { input: "pkg/node-files.ts", output: { file: `${DIST}/node-files.js` }, platform: "node" },
    {
      input: "pkg/node-files.ts",
      output: { file: `${DIST}/node-files.cjs`, format: "cjs" },
      platform: "node",
    },
    // As CommonJS it starts without Node's ESM loader, and without the parts of `node:fs` that it does not use.
    { input: "pkg/cli/main.ts", output: { file: `${DIST}/cli.cjs`, format: "cjs" }, platform: "node" },
    {
      input: { element: "pkg/embed/element.ts", iframe: "pkg/embed/iframe.ts" },
      output: { dir: DIST, chunkFileNames: "element-[name].js", minify: true },
      preserveEntrySignatures: "allow-extension",
      plugins: [stylesAsText],
      // As in vite.config.ts.
      treeshake: { moduleSideEffects: [{ test: /@lezer/, sideEffects: false }] },
    },
  ];
}

/** One set, marked as CommonJS, serves both module systems: ESM can import it, but not the reverse. */
function writeDeclarations() {
  runTool("typescript", "tsc", ["--project", "tsconfig.types.json"]);
  cpSync("pkg/wasm/types.d.ts", `${DIST}/types/wasm/types.d.ts`);
  writeFileSync(`${DIST}/types/package.json`, '{ "type": "commonjs" }\n');
  writeFileSync(`${DIST}/index.d.ts`, 'export * from "./types/index.js";\n');
  writeFileSync(`${DIST}/node-files.d.ts`, 'export * from "./types/node-files.js";\n');
  writeFileSync(`${DIST}/element.d.ts`, 'export * from "./types/embed/interface.js";\n');
}

/** The libraries that are bundled in ask that their notices go with them. */
function writeLicences(chunks) {
  const modules = chunks.flatMap((chunk) => chunk.moduleIds ?? []).map((id) => id.replaceAll("\\", "/"));
  const names = new Set(
    modules.flatMap((id) => id.match(/(?<=node_modules\/)(?!.*node_modules)(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const notices = [...names].sort().map((name) => {
    const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`;
  });
  writeFileSync(`${DIST}/THIRD-PARTY-LICENSES.txt`, notices.join("\n\n"));
}
