#!/usr/bin/env node
// The command line: picks the command, and turns its outcome into an exit status.
import { version } from "../../package.json";
import { parseCommandLine } from "./arguments.ts";
import { check } from "./commands/check.ts";
import { collect } from "./commands/collect.ts";
import { diff } from "./commands/diff.ts";
import { explain } from "./commands/explain.ts";
import { resolve } from "./commands/resolve.ts";
import { Exit, Misuse } from "./exit.ts";
import { HELP } from "./help.ts";
import { complain, print, setUpOutput } from "./output.ts";

// V8 would recompile hundreds of the module's functions that a run is nearly done with, for about a seventh
// of its CPU time. The process is ours, unlike one that imports the library.
process.getBuiltinModule("node:v8").setFlagsFromString("--wasm-tiering-budget=10000000");

async function main(argv: string[]): Promise<Exit> {
  const { command, operands, flags } = parseCommandLine(argv);
  setUpOutput(flags.color);
  if (flags.version || flags.help || command === "help") {
    print(flags.version ? [version] : HELP);
    return Exit.Clean;
  }
  if (command === "check") return check(operands, flags);
  if (command === "diff") return diff(operands, flags);
  if (command === "resolve") return resolve(operands, flags);
  if (command === "collect") return collect(operands, flags);
  if (command === "explain") return explain(operands);
  if (command === undefined) print(HELP);
  const fault = command === undefined ? "give a command" : `there is no command \`${command}\`; choose`;
  throw new Misuse(`${fault}: check, diff, resolve, collect or explain.`);
}

function refuse(error: unknown): Exit {
  complain(error instanceof Misuse ? error.message : `internal error: ${String(error)}`);
  // Node's own status for a crash is 1, which would read as a fault in the user's files.
  return Exit.Unusable;
}

void main(process.argv.slice(2))
  .catch(refuse)
  .then((status) => {
    process.exitCode = status;
  });
