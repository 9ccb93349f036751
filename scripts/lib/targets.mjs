// What can be built, each on top of the package.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildPackage, copyEmbed } from "./package.mjs";
import { RULE_REFERENCE, ruleReference } from "./rule-reference.mjs";
import { setUpNodeModules } from "./setup.mjs";
import { announce, Failure, runTool } from "./shell.mjs";
import { buildWasm } from "./wasm.mjs";

const TARGETS = {
  package() {},
  site() {
    announce("Building the site");
    runTool("vite", "vite", ["build", "--logLevel", "warn"]);
    copyEmbed("dist/embed");
  },
  async docs() {
    const { rules } = await import("kubeplumb");
    writeFileSync(RULE_REFERENCE, ruleReference(rules()));
  },
};

export async function build(target) {
  if (!Object.hasOwn(TARGETS, target)) {
    throw new Failure(`There is no target ${target}. Choose from: ${Object.keys(TARGETS).join(", ")}.`);
  }
  setUpNodeModules();
  buildWasm({ dev: Boolean(process.env.KUBEPLUMB_DEV) });
  await buildPackage();
  await TARGETS[target]();
}

/** A script's arguments. `--dev` is kept in the environment, so that it holds in the builds that npm starts. */
export function readArguments(options = {}) {
  const parsed = parseArgs({ options: { dev: { type: "boolean" }, ...options }, allowPositionals: true });
  if (parsed.values.dev) process.env.KUBEPLUMB_DEV = "1";
  return parsed;
}
