// The manual's examples, run in a project that has the packed tarball.
// A block with a title is a file. In a `console` block, `...` stands for any text.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import {
  attempt,
  BROKEN_KUBEADM,
  codeBlocks,
  KUBEADM,
  kubeplumb,
  pack,
  projectWith,
  root,
  run,
  write,
} from "./support.mjs";

const tarball = pack();
const project = projectWith(tarball);
const env = { PATH: [join(project, "node_modules/.bin"), process.env.PATH].join(delimiter) };
const shell = (command, input) => attempt(project, "sh", ["-c", `(${command}) 2>&1`], { env, input });

function patternOf(expected) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${expected.split("...").map(literal).join("[^]*?")}$`);
}

function writeFilesOf(page) {
  const files = codeBlocks(page).filter(({ title }) => title);
  write(project, Object.fromEntries(files.map(({ title, code }) => [title, code])));
}

const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
const hasSession = (page) => codeBlocks(page).some(({ language }) => language === "console");

for (const page of pages.filter(hasSession)) {
  test(`the sessions in ${page} print what it shows`, () => {
    writeFilesOf(page);
    const sessions = codeBlocks(page).filter(({ language }) => language === "console");
    const steps = sessions.flatMap(({ code }) => [...code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)]);
    assert.ok(steps.length > 0);
    for (const [, command, expected] of steps)
      assert.match(shell(command).stdout, patternOf(expected), command);
  });
}

test("the CI step and the pre-commit hook fail on a broken spec, and pass on a sound one", () => {
  const file = (name) => codeBlocks("folders.md").find(({ title }) => title === name).code;
  const { steps } = parse(file(".github/workflows/kubeplumb.yml")).jobs.check;
  const [hook] = parse(file(".pre-commit-config.yaml")).repos[0].hooks;
  const cwd = projectWith(tarball);
  const commands = [steps.find(({ id }) => id === "check").run, hook.entry];
  const statuses = () => commands.map((command) => attempt(cwd, "sh", ["-c", command]).status);
  const uploaded = () =>
    JSON.parse(readFileSync(join(cwd, steps.at(-1).with.sarif_file), "utf8")).runs[0].results;

  // Given the staged names, the hook would fail on a commit of this file alone.
  assert.equal(hook.pass_filenames, false);
  write(cwd, { "clusters/notes.yaml": "owner: web\n", "clusters/kubeadm.yaml": BROKEN_KUBEADM });
  assert.deepEqual([...statuses(), uploaded().length], [1, 1, 1]);
  write(cwd, { "clusters/kubeadm.yaml": KUBEADM });
  assert.deepEqual([...statuses(), uploaded().length], [0, 0, 0]);
});

test("the pull request recipe fails on a harmful change, and says why in the job's summary", () => {
  const { code } = codeBlocks("changes.md").find(({ title }) => title?.startsWith(".github"));
  const review = parse(code).jobs.review.steps.find(({ id }) => id === "review").run;
  const cwd = write(projectWith(tarball), { ".gitignore": "node_modules\n", "kubeadm.yaml": KUBEADM });
  const git = (...args) =>
    run(cwd, "git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);
  git("init");
  git("add", "--all");
  git("commit", "--message", "Start");
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  const env = { GITHUB_BASE_REF: "main", GITHUB_STEP_SUMMARY: join(cwd, "summary.md") };
  const status = () => attempt(cwd, "sh", ["-c", review], { env }).status;
  assert.equal(status(), 0);
  write(cwd, { "kubeadm.yaml": KUBEADM.replace("10.32.", "10.33.") });
  assert.equal(status(), 1);
  assert.match(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8"), /Breaks the running cluster/);
});

test("the examples in --help are no misuse, and cli.md has every flag of it", () => {
  writeFilesOf("cli.md");
  write(project, { "cluster.yaml": KUBEADM, "old/cluster.yaml": KUBEADM });
  const help = kubeplumb(project, "--help").stdout;
  const examples = help.split("Examples")[1].match(/(?<=^ {2}(?:.*\| )?)kubeplumb .*/gm);
  assert.ok(examples.length > 0);
  for (const example of examples) {
    const { status, stdout } = shell(example, KUBEADM);
    assert.ok([0, 1].includes(status), `${example}\n${stdout}`);
  }
  const flags = (text) => new Set(text.match(/--[a-z-]+/g));
  const documented = flags(readFileSync(join(root, "docs/cli.md"), "utf8"));
  assert.deepEqual(
    [...flags(help)].filter((flag) => !documented.has(flag)),
    [],
  );
});
