// Installs whatever a build or a test needs beyond rustup and Node. Each step is quick once it is done.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { announce, Failure, outputOf, readIfPresent, run } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

const WASM_PACK_VERSION = "0.15.1";

/** Outside the checkout, so that a second clone does not compile the tools again. */
export const TOOL_CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "kubeplumb", "tools");

export function setUpNodeModules() {
  const packagesIn = (file) => JSON.parse(readIfPresent(file) ?? "{}").packages ?? {};
  const installed = packagesIn("node_modules/.package-lock.json");
  const isMissing = ([path, { version, optional }]) =>
    path && !optional && installed[path]?.version !== version;
  if (!Object.entries(packagesIn("package-lock.json")).some(isMissing)) return;

  announce("Installing the npm dependencies");
  const args = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  const npm = process.env.npm_execpath;
  if (npm) run(process.execPath, [npm, ...args]);
  else run("npm", args);
}

export function setUpWasmTarget() {
  const libraries = outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (!libraries) throw new Failure("Building kubeplumb needs Rust. Install it from https://rustup.rs.");
  if (!existsSync(libraries)) run("rustup", ["target", "add", WASM_TARGET]);
}

/** Puts wasm-pack, and the wasm-bindgen that matches Cargo.lock, on this process's PATH. */
export function setUpWasmTools() {
  const [, bindgenVersion] = readFileSync("Cargo.lock", "utf8").match(/"wasm-bindgen"\s+version = "(.+)"/);
  process.env.PATH = [join(TOOL_CACHE, "bin"), process.env.PATH].join(delimiter);
  setUpCargoTool("wasm-pack", "wasm-pack", WASM_PACK_VERSION);
  setUpCargoTool("wasm-bindgen", "wasm-bindgen-cli", bindgenVersion);
}

function setUpCargoTool(program, crate, version) {
  if (outputOf(program, ["--version"])?.split(" ")[1] === version) return;
  announce(`Compiling ${crate} ${version} into ${TOOL_CACHE}. This takes a few minutes, once.`);
  const args = ["install", crate, "--version", version, "--bin", program, "--root", TOOL_CACHE, "--force"];
  run("cargo", args, { CARGO_PROFILE_RELEASE_OPT_LEVEL: "0" });
}

export function setUpLinters() {
  if (outputOf("cargo", ["fmt", "--version"]) && outputOf("cargo", ["clippy", "--version"])) return;
  run("rustup", ["component", "add", "rustfmt", "clippy"]);
}
