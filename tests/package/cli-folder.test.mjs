// The command line on folders: what it walks, what it prints, and kubeplumb.yaml.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { analyze } from "kubeplumb";
import { checkFiles, findFiles, formatReport } from "kubeplumb/node";
import { parse } from "yaml";
import { BROKEN_KUBEADM, codeBlocks, KUBEADM, kubeplumb, RESOLV_CONF, scratch } from "./support.mjs";

const service = (address) =>
  `apiVersion: v1\nkind: Service\nmetadata: {name: db}\nspec: {clusterIP: ${address}, ports: [{port: 80}]}\n`;

const TEMPLATE = 'apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ include "name" . }}\n';

const FLEET = {
  "clusters/dev/kubeadm.yaml": KUBEADM,
  "clusters/prod/kubeadm.yaml": KUBEADM.replace("10.32.", "10.100."),
  "apps/prod/db.yaml": service("10.100.0.50"),
  "apps/base/db.yaml": service("192.0.2.1"),
};

function filesRead(cwd, args) {
  const { inputs } = JSON.parse(kubeplumb(cwd, `${args} --format json`).stdout);
  return [...new Set(inputs.map(({ file }) => file))];
}

test("a healthy application gets a few lines and no annotations, and --all gives the rest", () => {
  const names = Array.from({ length: 40 }, (_, index) => `chart/templates/service-${index}.yaml`);
  const tree = scratch({
    ...Object.fromEntries(names.map((name) => [name, TEMPLATE])),
    "package.json": "{}",
  });
  const { status, stdout } = kubeplumb(tree, "check .");
  assert.equal(status, 0);
  assert.match(stdout, /^No cluster found/);
  assert.match(stdout, /Checked 40 files\. Skipped 1 unrelated file/);
  assert.ok(stdout.split("\n").length < 8, stdout);
  assert.doesNotMatch(kubeplumb(tree, "check . --format github").stdout, /^::/m);
  assert.deepEqual(JSON.parse(kubeplumb(tree, "check . --format sarif").stdout).runs[0].results, []);
  for (const flag of ["--all", "--fail-on info"]) {
    assert.equal(kubeplumb(tree, `check . --format github ${flag}`).stdout.match(/^::notice/gm).length, 40);
  }
});

test("each cluster gets a line, and the output says which cluster a file went to", () => {
  const tree = scratch({ ...FLEET, "apps/dev/db.yaml": service("10.100.0.50") });
  const { status, stdout } = kubeplumb(tree, "check .");
  assert.equal(status, 1);
  assert.match(stdout, /--> apps\/dev\/db.yaml:4[\s\S]*cluster: kubeadm in clusters\/dev\/kubeadm.yaml/);
  assert.match(
    stdout,
    /clusters\/prod\/kubeadm.yaml +kubeadm +10.100.0.0\/16 +10.244.0.0\/16 +10.100.0.10 +2\n/,
  );
  assert.match(stdout, /Checked 5 files, 1 of them without a cluster/);
  const all = kubeplumb(tree, "check . --all").stdout;
  assert.match(all, /apps\/prod\/db.yaml:1 +Service +kubeadm in clusters\/prod\/kubeadm.yaml/);
  assert.match(all, /apps\/base\/db.yaml:1 +Service +no cluster/);
});

test("testdata and vendor are left out unless they are named, and the output says so", () => {
  const tree = scratch({
    "a.yaml": KUBEADM,
    "pkg/testdata/a.yaml": BROKEN_KUBEADM,
    "vendor/a.yaml": BROKEN_KUBEADM,
  });
  const { status, stdout } = kubeplumb(tree, "check .");
  assert.equal(status, 0);
  assert.match(stdout, /Left out `vendor\/`, `pkg\/testdata\/`/);
  assert.deepEqual(filesRead(tree, "check . pkg/testdata"), ["a.yaml", "pkg/testdata/a.yaml"]);
  assert.doesNotMatch(kubeplumb(tree, "check . pkg/testdata").stdout, /Left out.*`pkg\/testdata/);
});

test("templates are opened, and --exclude leaves out what is found but not what is named", () => {
  const tree = scratch({
    "a/spec.yaml.j2": KUBEADM,
    "b/spec.tpl": KUBEADM,
    "b/page.html.j2": KUBEADM,
    "c.yaml": KUBEADM,
  });
  assert.deepEqual(filesRead(tree, "check ."), ["a/spec.yaml.j2", "b/spec.tpl", "c.yaml"]);
  assert.deepEqual(filesRead(tree, "check . --exclude a --exclude *.yaml"), ["b/spec.tpl"]);
  assert.deepEqual(filesRead(tree, "check b c.yaml --exclude *.yaml"), ["b/spec.tpl", "c.yaml"]);
  const { status, stderr } = kubeplumb(tree, "check . --exclude !a");
  assert.deepEqual([status, /--exclude: `!a` starts with `!`/.test(stderr)], [2, true]);
});

test("a huge, unreadable or oddly named file is named, and ends the run only if it was asked for", () => {
  const tree = scratch({ "good.yaml": KUBEADM, "huge.json": "" });
  truncateSync(join(tree, "huge.json"), 2 ** 32);
  symlinkSync("loop.yaml", join(tree, "loop.yaml"));
  const odd = Buffer.concat([Buffer.from(`${tree}/odd-`), Buffer.of(0xff)]);
  if (process.platform === "linux") mkdirSync(odd);
  const { status, stdout } = kubeplumb(tree, "check . --quiet");
  assert.equal(status, 0);
  assert.match(
    stdout,
    /`huge.json` could not be read: it is larger than 80 MiB.*\n.*`loop.yaml`.*symbolic links/,
  );
  if (process.platform === "linux") assert.match(stdout, /its name is not UTF-8/);
  assert.match(stdout, /\nNot enough to tell\n$/);
  const named = kubeplumb(tree, "check good.yaml huge.json");
  assert.deepEqual(
    [named.status, named.stderr],
    [2, "kubeplumb: cannot read `huge.json`: it is larger than 80 MiB.\n"],
  );
});

test("kubeplumb.yaml is found from any folder of its repository, and no further", () => {
  const config = "version: 1\nexclude: [lab/old]\nignore:\n  - {rules: [resolv], files: [lab]}\n";
  const files = { "lab/resolv.conf": RESOLV_CONF, "lab/old/bad.yaml": BROKEN_KUBEADM, "lab/other/.git": "" };
  const tree = scratch({ "kubeplumb.yaml": config, ...files, "lab/other/resolv.conf": RESOLV_CONF });
  const status = (cwd, args) => kubeplumb(join(tree, cwd), ["check", ...args, "--fail-on", "warning"]).status;
  assert.deepEqual([status("", ["."]), status("lab", ["."]), status("lab", ["resolv.conf"])], [0, 0, 0]);
  assert.deepEqual([status("..", [join(tree, "lab")]), status("lab/old", [".."])], [0, 0]);
  assert.deepEqual([status("", [".", "--no-config"]), status("lab/other", ["."])], [1, 1]);
  assert.equal(status("lab/other", [".", "--config", "../../kubeplumb.yaml"]), 0);
});

test("a fault in kubeplumb.yaml is shown at its line, and nothing is fixed", () => {
  const fixable = KUBEADM.replace("10.32.0.0/16", "10.32.0.1/16");
  const tree = scratch({ "kubeplumb.yaml": "version: 1\nexcludes: [old]\n", "old/a.yaml": fixable });
  for (const args of ["check . --fix", "check old/a.yaml --fix", "check . --diff"]) {
    const { status, stdout } = kubeplumb(tree, args);
    assert.equal(status, 2);
    assert.match(stdout, /kubeplumb.yaml:2:1[\s\S]*Did you mean `exclude`\?/);
  }
  assert.equal(readFileSync(join(tree, "old/a.yaml"), "utf8"), fixable);
});

test("the JSON Schema and the core agree, also on every key", () => {
  const schema = createRequire(import.meta.url)("kubeplumb/kubeplumb.schema.json");
  const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);
  const faultsIn = (text) =>
    analyze({ files: [{ name: "kubeplumb.yaml", text }] }).diagnostics.filter(
      ({ rule }) => rule === "config/invalid",
    );
  const documented = codeBlocks("folders.md").find(({ title }) => title?.endsWith("/kubeplumb.yaml")).code;
  const sound = [documented, "version: 1\nclusters:\ntoolVersion: {kops: 1.36}\nupgradeTo: v1.37.0-beta.1\n"];
  const faults = [
    "clusters: [{name: a}]",
    "clusters: [{name: a, files: []}]",
    "exclude: a",
    "exclude: ['!a']",
  ];
  faults.push("networks: {vpn: 10.8.0.0}", "ignore: [{files: [a]}]", "upgradeTo: next", "extra: 1");
  for (const text of [...sound, "version: 2", "{}", ...faults.map((fault) => `version: 1\n${fault}\n`)]) {
    const expected = sound.includes(text);
    assert.deepEqual([isValid(parse(text)), faultsIn(text).length === 0], [expected, expected], text);
  }
  const keysOffered = (text) =>
    faultsIn(`version: 1\n${text}`)[0]
      .help.match(/(?<=`)\w+(?=`)/g)
      .sort();
  const keysOf = ({ properties }) => Object.keys(properties).sort();
  assert.deepEqual(keysOffered("zzz: 1"), keysOf(schema));
  assert.deepEqual(
    keysOffered("clusters: [{name: a, files: [a], zzz: 1}]"),
    keysOf(schema.definitions.cluster),
  );
  assert.deepEqual(keysOffered("ignore: [{rules: [resolv], zzz: 1}]"), keysOf(schema.definitions.ignore));
});

test("the library walks any tree, and prints what the command line prints", () => {
  const paths = Object.keys(FLEET);
  const tree = {
    isFolder(path) {
      if (path !== "." && !paths.some((known) => `${known}/`.startsWith(`${path}/`)))
        throw new Error("absent");
      return !(path in FLEET);
    },
    list(folder) {
      const prefix = folder.replace(/^\.\//, "");
      const below = paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
      const names = new Set(below.map((path) => path.split("/")[0]));
      return [...names].map((name) => ({ name, isFolder: !(prefix + name in FLEET) }));
    },
    read: (path) => Buffer.from(FLEET[path]),
    identity: (path) => path,
  };
  const steps = new Set();
  const onProgress = ({ step, total }) => steps.add(`${step} ${total}`);
  const files = findFiles(["."], { tree, onProgress });
  const report = checkFiles(files, { onProgress });
  assert.deepEqual([...steps], ["reading 4", "checking 4"]);
  const cwd = scratch(FLEET);
  for (const format of ["text", "json", "sarif", "github"]) {
    assert.equal(
      formatReport(report, files, { format }),
      kubeplumb(cwd, `check . --format ${format}`).stdout,
    );
  }
});

test("SARIF describes each rule in full, and doubles braces", () => {
  const tree = scratch({ "a.yaml": KUBEADM.replace("10.32.0.0/16", "10.{0}.0.0/16") });
  const [{ tool, results }] = JSON.parse(kubeplumb(tree, "check . --format sarif").stdout).runs;
  const [{ shortDescription, fullDescription }] = tool.driver.rules;
  assert.ok(fullDescription.text.startsWith(`${shortDescription.text} `));
  assert.match(results[0].message.text, /`10\.\{\{0\}\}\.0\.0\/16`/);
});
