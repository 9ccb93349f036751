// `kubeplumb check .` in each of a folder's repositories, beside a process in which js-yaml only parses its files.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { race } from "./figures.mjs";

export const CLI = fileURLToPath(new URL("../pkg/dist/cli.cjs", import.meta.url));
const PEER = fileURLToPath(new URL("parse-tree.mjs", import.meta.url));

export function measure(_schemaPath, repositories) {
  if (!repositories) return [];
  const paths = readdirSync(repositories).map((name) => join(repositories, name));
  const folders = paths.filter((path) => statSync(path).isDirectory());
  const totals = [0, 0];
  for (const cwd of folders) {
    const jobs = [[CLI, "check", "."], [PEER]].map((args) => () => run(args, cwd));
    for (const [index, time] of race(jobs, { rounds: 3 }).entries()) totals[index] += time;
  }
  const [ours, theirs] = totals;
  const seconds = (time) => `${(time / 1000).toFixed(1)} s`;
  return [
    {
      what: `\`check .\` in ${folders.length} repositories, against js-yaml only parsing their files`,
      result: `${(ours / theirs).toFixed(2)} of its time (${seconds(ours)}, ${seconds(theirs)})`,
      target: "1.0",
      holds: ours <= theirs,
    },
  ];
}

/** A crash must not pass for speed. */
function run(args, cwd) {
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
  const hasNothing = status === 2 && stderr.includes("found no cluster spec");
  if (status !== 0 && status !== 1 && !hasNothing)
    throw new Error(`${args.join(" ")} failed in ${cwd}: ${stderr}`);
}
