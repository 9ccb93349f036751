// Running programs from the root of the checkout, and remembering which work is already done.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** A fault that the user can mend. It is printed without a stack. */
export class Failure extends Error {}

/** Runs a script's work in the checkout. */
export async function main(work) {
  process.chdir(root);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Failure || error.code?.startsWith?.("ERR_PARSE_ARGS"))) throw error;
    console.error(`\nerror: ${error.message}`);
    process.exitCode = 1;
  }
}

/** Progress goes to standard error, since `npm pack --json` owns standard output. */
export function announce(step) {
  console.error(`==> ${step}`);
}

export function run(program, args, env = {}) {
  const { status, error } = spawnSync(program, args, { stdio: [0, 2, 2], env: { ...process.env, ...env } });
  if (status !== 0) throw new Failure(`${[program, ...args].join(" ")} failed. ${error?.message ?? ""}`);
}

/** What a program prints, or undefined if it is missing or fails. */
export function outputOf(program, args) {
  const { status, stdout } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs the command of a development dependency, with no shell, so that it also works on Windows. */
export function runTool(dependency, command, args) {
  const folder = join(root, "node_modules", dependency);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  run(process.execPath, [join(folder, bin[command] ?? bin), ...args]);
}

/** One hash of the files' names and contents. */
export function fingerprint(files) {
  const hash = createHash("sha256");
  for (const file of files.toSorted()) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

export function readIfPresent(file) {
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}
