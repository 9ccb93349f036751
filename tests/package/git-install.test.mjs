// Installing from a git URL, which builds the package from source.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { KUBEADM, MAIN_JOB, MAIN_JOB_ANSWER, projectWith, root, run, scratch } from "./support.mjs";

/** A repository of the working tree as it stands, with nothing that git ignores. */
function snapshot() {
  const repository = scratch();
  const files = run(root, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split(
    "\0",
  );
  for (const file of files.filter((file) => file && existsSync(join(root, file)))) {
    cpSync(join(root, file), join(repository, file));
  }
  const author = [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "-c",
    "commit.gpgsign=false",
  ];
  run(repository, "git", ["init"]);
  run(repository, "git", ["add", "."]);
  run(repository, "git", [...author, "commit", "--no-verify", "--message", "Snapshot"]);
  return repository;
}

test("installed from a git URL, it runs the main job", () => {
  // The same steps as for a user, but unoptimised, and with the compiled dependencies of the last run.
  const env = { KUBEPLUMB_DEV: "1", CARGO_TARGET_DIR: join(root, "target/git-install") };
  const project = projectWith(`git+${pathToFileURL(snapshot())}`, env);

  const program = `const { analyze } = require("kubeplumb"); ${MAIN_JOB}`;
  assert.equal(run(project, process.execPath, ["--print", program]), `${MAIN_JOB_ANSWER}\n`);
  const output = run(project, "npx", ["--no-install", "kubeplumb", "check", "-"], { input: KUBEADM });
  assert.match(output, /API Service +10\.32\.0\.1 /);
});
