// Scratch projects outside the checkout, and running programs in them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { root } from "../../scripts/lib/shell.mjs";

export { root };

export const CLI = join(root, "pkg/dist/cli.cjs");

/** Healthy, with the API Service at 10.32.0.1. */
export const KUBEADM = `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.1
networking:
  serviceSubnet: 10.32.0.0/16
  podSubnet: 10.244.0.0/16
`;

/** One error, at line 5, columns 18 to 29. */
export const BROKEN_KUBEADM = KUBEADM.replace("10.32.0.0/16", "10.32.0.0/33");

/** One warning, at line 2, columns 8 to 16. */
export const RESOLV_CONF = "nameserver 192.0.2.1\nsearch localhost\n";

/** The main job as one expression, for a program that has `analyze`. Its value is `MAIN_JOB_ANSWER`. */
export const MAIN_JOB = `analyze({ files: [{ text: ${JSON.stringify(KUBEADM)} }] }).clusters[0].apiServiceIp.value`;
export const MAIN_JOB_ANSWER = "10.32.0.1";

const home = realpathSync(mkdtempSync(join(tmpdir(), "kubeplumb-test-")));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

/** A new folder that holds these files. */
export function scratch(files = {}) {
  return write(mkdtempSync(join(home, "project-")), files);
}

export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A user's shell has none of what `npm test` and the test runner put in the environment. */
export function environment(changes = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache)$)|NODE_TEST|NO_COLOR)/.test(name),
  );
  return { ...Object.fromEntries(inherited), ...changes };
}

export function attempt(cwd, program, args, { env, input } = {}) {
  return spawnSync(program, args, {
    cwd,
    input,
    env: environment(env),
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
}

/** The output of a program that must succeed. */
export function run(cwd, program, args, options) {
  const { status, stdout, stderr, error } = attempt(cwd, program, args, options);
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${error ?? ""}${stdout}${stderr}`);
  return stdout;
}

/** Runs the command line. Arguments are split at spaces, unless they come as a list. */
export function kubeplumb(cwd, args, options) {
  const list = Array.isArray(args) ? args : args.split(" ").filter(Boolean);
  return attempt(cwd, process.execPath, [CLI, ...list], options);
}

/** The path of a development dependency's command. */
export function tool(name) {
  return join(root, "node_modules/.bin", name);
}

export const WITHOUT_RUST = {
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !existsSync(join(folder, "rustup")) || existsSync(join(folder, "node")))
    .join(delimiter),
  CARGO_HOME: join(home, "none"),
  RUSTUP_HOME: join(home, "none"),
};

export function pack() {
  const folder = scratch();
  const name = run(root, "npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder]);
  return join(folder, name.trim().split("\n").at(-1));
}

/** A new project that depends on the package. */
export function projectWith(dependency, env = WITHOUT_RUST) {
  const project = scratch({ "package.json": '{ "private": true, "type": "module" }' });
  run(project, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", dependency], { env });
  return project;
}

/** The fenced blocks of a page under docs/, each with the `title` from its first line. */
export function codeBlocks(page) {
  const text = readFileSync(join(root, "docs", page), "utf8");
  const blocks = text.matchAll(/^(`{3,})(\w+)(?: title="(.+)")?\n([\s\S]*?)^\1$/gm);
  return [...blocks].map(([, , language, title, code]) => ({ language, title, code }));
}
