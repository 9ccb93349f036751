// Compiles the crate into pkg/wasm/.
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { namedInOrder } from "./function-order.mjs";
import { setUpWasmTarget, setUpWasmTools } from "./setup.mjs";
import { announce, fingerprint, outputOf, readIfPresent, run, runTool } from "./shell.mjs";

export const WASM = "pkg/wasm/kubeplumb_bg.wasm";

const STAMP = "pkg/wasm/inputs.sha256";

/** With the data behind it below 1 MiB, each address in the code is a byte shorter. Nesting is bounded. */
const SMALL_STACK = "-Clink-arg=-zstack-size=524288";

const LLVM_OPTIONS = [
  // V8 compiles a function at its first call. Inlined, a rare case would be compiled in every run.
  "--inline-max-stacksize=64",
  // Until V8 optimises a function, a call costs more than the body of an iterator's `next`.
  "--inline-threshold=20",
  // One `memory.copy` is shorter than a run of loads and stores, and a loop is shortest as it was written.
  "--max-store-memcpy=1",
  "--max-store-memmove=1",
  "--disable-lsr",
];

/** A dev build takes seconds, not minutes, and is several times as large and as slow. */
export function buildWasm({ dev }) {
  const sources = ["src", "pkg/module"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const inputs = [
    ...sources,
    "Cargo.toml",
    "Cargo.lock",
    "scripts/lib/wasm.mjs",
    "scripts/lib/function-order.mjs",
  ];
  const hash = fingerprint(inputs.filter((path) => statSync(path).isFile()));
  const profile = dev ? "dev" : "release";
  if ([`${profile} ${hash}`, `release ${hash}`].includes(readIfPresent(STAMP))) return;

  setUpWasmTarget();
  setUpWasmTools();
  announce(`Building the WebAssembly module (${profile})`);
  rmSync(STAMP, { force: true });
  const options = ["--mode", "no-install", "--target", "web", "--no-pack", "--no-gitignore"];
  const output = ["--out-dir", "../wasm", "--out-name", "kubeplumb"];
  const env = dev ? {} : { CARGO_ENCODED_RUSTFLAGS: releaseFlags().join("\x1f") };
  run("wasm-pack", ["--quiet", "build", "pkg/module", `--${profile}`, ...options, ...output], env);
  if (!dev) shrink();
  exposeInstantiation();
  extractDataTypes();
  writeFileSync(STAMP, `${profile} ${hash}`);
}

/** LLVM's options come and go with its releases, so those that this one lacks are left out. */
function releaseFlags() {
  const known = outputOf("rustc", ["-Cllvm-args=--help-hidden", "-"]) ?? "";
  const options = LLVM_OPTIONS.filter((option) => known.includes(option.split("=")[0]));
  return [SMALL_STACK, ...options.map((option) => `-Cllvm-args=${option}`), ...pathRemappings()];
}

/** For the gzipped size, which is what travels. Several passes that save raw bytes cost gzipped ones. */
function shrink() {
  const wasmOpt = (...passes) => runTool("binaryen", "wasm-opt", [WASM, ...passes, "--output", WASM]);
  wasmOpt(
    "--flatten",
    "--rereloop",
    "-Oz",
    "-Oz",
    "--one-caller-inline-max-function-size=20",
    "--skip-pass=merge-similar-functions",
    "--skip-pass=memory-packing",
    "--low-memory-unused",
    "--strip-producers",
  );
  writeFileSync(WASM, namedInOrder(readFileSync(WASM)));
  wasmOpt("--reorder-functions-by-name");
}

/** Panic messages hold source paths, which would name the builder's home folder and registry. */
function pathRemappings() {
  run("cargo", ["fetch", "--quiet", "--locked"]);
  const home = process.env.CARGO_HOME || join(homedir(), ".cargo");
  const registries = join(home, "registry", "src");
  // An unpacked registry only appears during the first build, but its index has the same name.
  const crates = readdirSync(join(home, "registry", "index")).map((name) => join(registries, name));
  return [...crates, outputOf("rustc", ["--print", "sysroot"])].map((path) => `--remap-path-prefix=${path}=`);
}

/** wasm-bindgen's own loader makes one instance for good, and after a trap we need another. */
function exposeInstantiation() {
  appendFileSync(
    "pkg/wasm/kubeplumb.js",
    "\nexport { __wbg_get_imports as imports, __wbg_finalize_init as attach };\n",
  );
  appendFileSync(
    "pkg/wasm/kubeplumb.d.ts",
    `
export function imports(): WebAssembly.Imports;
export function attach(instance: WebAssembly.Instance, module: WebAssembly.Module): void;
`,
  );
}

/** The request's and the report's types, without the loader's, which need the DOM's declarations. */
function extractDataTypes() {
  const [types] = readFileSync("pkg/wasm/kubeplumb.d.ts", "utf8").split(/^export function /m);
  writeFileSync("pkg/wasm/types.d.ts", types);
}
