// Bundles pkg/ into pkg/dist/, which is all that the npm package ships.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { announce, runTool } from "./shell.mjs";
import { WASM } from "./wasm.mjs";

const DIST = "pkg/dist";

export async function buildPackage() {
  announce("Bundling the package");
  const { build } = await import("rolldown");
  rmSync(DIST, { recursive: true, force: true });
  cpSync(WASM, `${DIST}/wasm/kubeplumb_bg.wasm`);
  for (const bundle of bundles()) await build(bundle);
  writeDeclarations();
}

/** Each library entry is one file, since every further import costs a new process a millisecond. */
function bundles() {
  const define = { WASM_BASE64: JSON.stringify(readFileSync(WASM, "base64")) };
  return [
    { input: "pkg/index.ts", output: { file: `${DIST}/index.js` } },
    { input: "pkg/inline.ts", output: { file: `${DIST}/inline.js` }, transform: { define } },
    { input: "pkg/node.ts", output: { file: `${DIST}/node.js` }, platform: "node" },
    { input: "pkg/node.ts", output: { file: `${DIST}/node.cjs`, format: "cjs" }, platform: "node" },
  ];
}

/** One set, marked as CommonJS, serves both module systems: ESM can import it, but not the reverse. */
function writeDeclarations() {
  runTool("typescript", "tsc", ["--project", "tsconfig.types.json"]);
  cpSync("pkg/wasm/types.d.ts", `${DIST}/types/wasm/types.d.ts`);
  writeFileSync(`${DIST}/types/package.json`, '{ "type": "commonjs" }\n');
  writeFileSync(`${DIST}/index.d.ts`, 'export * from "./types/index.js";\n');
}
