// npm test [-- [--dev] [STAGE ...]]
// Sets everything up and runs the usual checks, or only the stages named.
import { readdirSync } from "node:fs";
import { findChromium } from "./lib/chromium.mjs";
import { setUpLinters, setUpNodeModules, setUpWasmTarget, WASM_TARGET } from "./lib/setup.mjs";
import { announce, Failure, main, run, runTool } from "./lib/shell.mjs";
import { build, readArguments } from "./lib/targets.mjs";

const STAGES = {
  lint() {
    setUpLinters();
    setUpWasmTarget();
    setUpNodeModules();
    run("cargo", ["fmt", "--all", "--check"]);
    run("cargo", ["fmt", "--check", "--manifest-path", "fuzz/Cargo.toml"]);
    run("cargo", ["clippy", "--quiet", "--locked", "--all-targets", "--", "--deny", "warnings"]);
    run("cargo", ["clippy", "--quiet", "--locked", "--target", WASM_TARGET, "--", "--deny", "warnings"]);
    run("cargo", [
      "clippy",
      "--quiet",
      "--all-targets",
      "--manifest-path",
      "fuzz/Cargo.toml",
      "--",
      "--deny",
      "warnings",
    ]);
    run("cargo", ["doc", "--quiet", "--no-deps"], { RUSTDOCFLAGS: "--deny warnings" });
    runTool("@biomejs/biome", "biome", ["ci", "--error-on-warnings"]);
  },
  rust: () => run("cargo", ["test", "--quiet", "--locked"]),
  async types() {
    await buildOnce();
    runTool("typescript", "tsc", []);
  },
  conformance: nodeTests,
  package: nodeTests,
  embed: nodeTests,
  browser: nodeTests,
  real: nodeTests,
};

/** These run only when named: `real` needs Linux, network namespaces and micromamba. */
const ON_REQUEST = ["real"];

let built;

function buildOnce() {
  built ??= build("site");
  return built;
}

async function nodeTests(stage) {
  await buildOnce();
  process.env.CHROMIUM_PATH = await findChromium();
  const files = readdirSync(`tests/${stage}`).filter((name) => name.endsWith(".test.mjs"));
  if (files.length === 0) throw new Failure(`tests/${stage} holds no tests.`);
  // One file at a time: some npm versions rebuild pkg/dist while they pack it.
  // A real program that never answers must fail its file, and not hold up the run.
  const options = ["--test", "--test-reporter=spec", "--test-concurrency=1", "--test-timeout=900000"];
  run(process.execPath, [...options, ...files.map((name) => `tests/${stage}/${name}`)]);
}

await main(async () => {
  const { positionals } = readArguments();
  const known = Object.keys(STAGES);
  const unknown = positionals.find((stage) => !known.includes(stage));
  if (unknown) throw new Failure(`There is no stage ${unknown}. Choose from: ${known.join(", ")}.`);
  const usual = known.filter((stage) => !ON_REQUEST.includes(stage));
  for (const stage of positionals.length > 0 ? positionals : usual) {
    announce(`Testing: ${stage}`);
    await STAGES[stage](stage);
  }
  announce("Passed");
});
