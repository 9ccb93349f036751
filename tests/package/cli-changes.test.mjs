// `diff`, `check --base`, `--peers` and `--format markdown`, on real folders and a real git repository.
import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { KUBEADM, kubeplumb, RESOLV_CONF, run, scratch, write } from "./support.mjs";

const PROD = "clusters/prod/kubeadm.yaml";
const STAGING = "clusters/staging/kubeadm.yaml";
const MOVED = KUBEADM.replace("10.32.0.0", "10.33.0.0");
const CLUSTERS = { [PROD]: KUBEADM, [STAGING]: KUBEADM };

const git = (cwd, ...args) =>
  run(cwd, "git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);

function commit(cwd, files = {}) {
  write(cwd, files);
  git(cwd, "add", "--all");
  git(cwd, "commit", "--message", "Change");
  return cwd;
}

function repository(files) {
  const cwd = scratch();
  git(cwd, "init", "--initial-branch", "main");
  return commit(cwd, files);
}

const reportOf = (cwd, args) => JSON.parse(kubeplumb(cwd, `${args} --format json`).stdout);
const findings = ({ diagnostics }) => diagnostics.map(({ rule, location }) => `${rule} ${location.file}`);

test("--base compares each of two clusters with its own past, and leaves the repository alone", () => {
  const cwd = repository(CLUSTERS);
  git(cwd, "switch", "--create", "change");
  commit(cwd, { [STAGING]: `# Reformatted.\n${KUBEADM.replace("10.32.0.0/16", '"10.32.0.0/16"')}` });
  write(cwd, { [PROD]: MOVED });
  const index = readFileSync(join(cwd, ".git/index"));

  const { status, stdout } = kubeplumb(cwd, "check . --base main");
  assert.equal(status, 1);
  assert.match(stdout, /was: serviceSubnet: 10\.32\.0\.0\/16 {2}\(main:clusters\/prod\/kubeadm\.yaml:5\)/);
  assert.match(stdout, /API Service +10\.32\.0\.1 -> 10\.33\.0\.1/);
  assert.match(stdout, /No address, SAN or resolv\.conf changes in 1 other cluster/);
  assert.deepEqual(findings(reportOf(cwd, "check . --base main")), [`change/service-cidr-moves ${PROD}`]);
  assert.equal(kubeplumb(cwd, "check .").status, 0);
  assert.equal(kubeplumb(join(cwd, "clusters/prod"), "check kubeadm.yaml --base main").status, 1);
  assert.equal(kubeplumb(scratch(), ["check", join(cwd, "clusters"), "--base", "main"]).status, 1);

  assert.deepEqual(readFileSync(join(cwd, ".git/index")), index);
  assert.equal(git(cwd, "status", "--porcelain"), ` M ${PROD}\n`);
});

test("a cluster that is new or gone is said to be, and a renamed file is followed", () => {
  const cwd = repository(CLUSTERS);
  rmSync(join(cwd, "clusters/staging"), { recursive: true });
  write(cwd, { "clusters/dev/kubeadm.yaml": MOVED });
  const { status, stdout } = kubeplumb(cwd, "check . --base HEAD");
  assert.equal(status, 0);
  assert.match(stdout, /New cluster {2}`clusters\/dev\/kubeadm\.yaml`/);
  assert.match(stdout, /Cluster gone {2}`HEAD:clusters\/staging\/kubeadm\.yaml`/);
  assert.match(kubeplumb(cwd, "check clusters/dev --base HEAD").stdout, /New cluster/);

  git(cwd, "mv", PROD, "prod.yaml");
  write(cwd, { "prod.yaml": MOVED.replace("10.33", "10.34") });
  assert.deepEqual(findings(reportOf(cwd, "check prod.yaml --base HEAD")), [
    "change/service-cidr-moves prod.yaml",
  ]);
});

test("REF... is the commit at which the branch left REF", () => {
  const cwd = repository(CLUSTERS);
  git(cwd, "branch", "change");
  commit(cwd, { [PROD]: MOVED });
  git(cwd, "switch", "change");
  assert.deepEqual(
    ["main", "main..."].map((ref) => kubeplumb(cwd, `check . --base ${ref}`).status),
    [1, 0],
  );
});

test("the baseline follows links, and has odd names and many files whole", () => {
  const many = Array.from({ length: 40 }, (_, index) => [`apps/${index}.yaml`, `owner: team-${index}\n`]);
  const cwd = repository({
    ...Object.fromEntries(many),
    "shared/spec.txt": KUBEADM,
    "z é/a b.yaml": KUBEADM,
  });
  symlinkSync("shared/spec.txt", join(cwd, "linked.yaml"));
  commit(cwd);
  write(cwd, { "shared/spec.txt": MOVED, "z é/a b.yaml": MOVED });
  assert.deepEqual(findings(reportOf(cwd, "check . --base HEAD")), [
    "change/service-cidr-moves linked.yaml",
    "change/service-cidr-moves z é/a b.yaml",
  ]);
});

test("--only-new lets a repository with old findings pass until it gets a new one", () => {
  const cwd = repository({ ...CLUSTERS, "clusters/prod/resolv.conf": RESOLV_CONF });
  const strict = "check . --base HEAD --fail-on warning";
  assert.equal(kubeplumb(cwd, strict).status, 1);
  const adopted = kubeplumb(cwd, `${strict} --only-new`);
  assert.equal(adopted.status, 0);
  assert.match(adopted.stdout, /Left out 1 finding that the baseline had too\.\n\nNo new problems found/);
  write(cwd, { "clusters/staging/resolv.conf": RESOLV_CONF });
  assert.deepEqual(findings(reportOf(cwd, `${strict} --only-new`)), [
    "resolv/search-localhost clusters/staging/resolv.conf",
  ]);
});

test("a missing ref, a shallow clone and a folder with no repository each get their own error", () => {
  const full = commit(repository(CLUSTERS), { [PROD]: MOVED });
  const shallow = scratch();
  git(shallow, "clone", "--depth", "1", pathToFileURL(full).href, ".");
  for (const [cwd, args, expected] of [
    [full, "check . --base trunk", /git has no commit `trunk`\. Fetch it/],
    [full, "check . --base=--help", /git has no commit `--help`/],
    [shallow, "check . --base HEAD~1", /no commit `HEAD~1`\. This clone is shallow.*fetch-depth: 0/],
    [scratch(CLUSTERS), "check . --base main", /needs files in a git repository/],
    [full, "check - --base main", /standard input/],
    [full, "check . --only-new", /needs --base/],
    [full, `diff ${PROD}`, /the old and the new/],
    [full, `diff missing.yaml ${PROD}`, /cannot read `missing\.yaml`/],
  ]) {
    const { status, stdout, stderr } = kubeplumb(cwd, args, { input: "" });
    assert.deepEqual([status, stdout], [2, ""], args);
    assert.match(stderr, expected);
  }
});

test("diff takes two files, standard input, or two folders with their own kubeplumb.yaml", () => {
  const cwd = scratch({ "old.yaml": KUBEADM, "new.yaml": MOVED });
  const { status, stdout } = kubeplumb(cwd, "diff old.yaml new.yaml");
  assert.equal(status, 1);
  assert.match(
    stdout,
    /--> new\.yaml:5:18[\s\S]*\(old\.yaml:5\)[\s\S]*- nameserver 10\.32\.0\.10\n +\+ nameserver 10\.33\.0\.10/,
  );
  assert.doesNotMatch(stdout, /System namespaces/);
  assert.equal(kubeplumb(cwd, "diff - new.yaml", { input: KUBEADM }).status, 1);
  assert.match(
    kubeplumb(cwd, "diff old.yaml -", { input: KUBEADM }).stdout,
    /^No address, SAN or resolv\.conf changes\./,
  );

  const config = (cidr) =>
    `version: 1\nclusters:\n  - {name: cloud, files: [cloud], serviceCidrs: [${cidr}]}\n`;
  const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}]}\n";
  write(join(cwd, "a"), { ...CLUSTERS, "cloud/pod.yaml": pod, "kubeplumb.yaml": config("10.8.0.0/16") });
  write(join(cwd, "b"), {
    ...CLUSTERS,
    [STAGING]: MOVED,
    "cloud/pod.yaml": pod,
    "kubeplumb.yaml": config("10.9.0.0/16"),
  });
  const report = reportOf(cwd, "diff a b");
  assert.deepEqual(findings(report), [
    `change/service-cidr-moves b/${STAGING}`,
    "change/service-cidr-moves b/kubeplumb.yaml",
  ]);
  assert.equal(report.diagnostics[0].before.file, `a/${STAGING}`);
});

test("peers come from the flag or from kubeplumb.yaml", () => {
  const cwd = scratch(CLUSTERS);
  assert.equal(kubeplumb(cwd, "check . --fail-on warning").status, 0);
  const { stdout } = kubeplumb(cwd, "check . --peers clusters/prod,clusters/staging");
  assert.match(
    stdout,
    /fix: Move the pod CIDR in `\S+` from `10\.244\.0\.0\/16` to `10\.245\.0\.0\/16` \(by hand/,
  );
  assert.match(stdout, /Peered clusters\n {2}10\.32\.0\.0\/16 +overlap/);
  write(cwd, { "kubeplumb.yaml": "version: 1\npeers:\n  - [clusters]\n" });
  assert.equal(reportOf(join(cwd, "clusters"), "check .").peerings[0].clusters.length, 2);
});

test("Markdown has the problems and the changes, and keeps the user's text as text", () => {
  const name = "<img src=x> @all [a](b) `|`";
  const old = `k3s server --tls-san 'a|b</td>' --token hunter2hunter2 # ${name}\n`;
  const cwd = scratch({ "old.sh": old, [`${name.replaceAll("/", "")}.sh`]: "k3s server\n" });
  const { stdout } = kubeplumb(cwd, ["diff", "old.sh", `${name}.sh`, "--format", "markdown"]);
  assert.match(stdout, /^## kubeplumb\n\n\*\*Risky for the running cluster\*\*/);
  assert.match(stdout, /\n\| SANs \| ~~`a\\\|b<\/td>`~~ \| none \|\n/);
  assert.match(stdout, /Was `+ ?k3s server --tls-san/);
  assert.doesNotMatch(stdout, /hunter2/);
  assert.doesNotMatch(stdout.replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, ""), /<img|<\/td|@all|\[a\]/);
  assert.match(kubeplumb(scratch(CLUSTERS), `check ${PROD} --format markdown`).stdout, /### Service IPs/);
});

test("a folder's Markdown fits a pull request comment, and counts what it leaves out", () => {
  const nodes = Array.from({ length: 300 }, (_, index) => [`nodes/${index}/resolv.conf`, RESOLV_CONF]);
  const { stdout } = kubeplumb(scratch(Object.fromEntries(nodes)), "check . --format markdown");
  assert.ok(stdout.length < 65_536, `${stdout.length}`);
  const shown = stdout.match(/`resolv\/search-localhost`/g).length;
  assert.match(stdout, new RegExp(`300 warnings.*no room for ${300 - shown} more problems`, "s"));
});
