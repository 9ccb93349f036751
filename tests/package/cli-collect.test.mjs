// `kubeplumb collect` where kubectl is missing, slow, wordy or fails. The real stage has the real one.
import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { analyze, collectPlan } from "../../pkg/dist/node.js";
import { attempt, CLI, scratch } from "./support.mjs";

const needsShell = { skip: process.platform === "win32" };

/** A folder with programs that are these shell scripts, and a PATH that finds them first. */
function standIns(scripts) {
  const entries = Object.entries(scripts).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`]);
  const folder = scratch(Object.fromEntries(entries));
  for (const [name] of entries) chmodSync(join(folder, name), 0o755);
  return { folder, env: { PATH: [folder, process.env.PATH].join(delimiter) } };
}

function collect(kubectl, ...args) {
  const { folder, env } = standIns({ kubectl });
  return attempt(folder, process.execPath, [CLI, "collect", ...args], { env });
}

test("a missing kubectl and a name that could be a flag are misuse", () => {
  const run = (...args) => attempt(scratch(), process.execPath, [CLI, ...args], { env: { PATH: scratch() } });
  for (const [args, words] of [
    [["collect"], /cannot run kubectl: it is not on the PATH/],
    [["collect", "--", "--all"], /`--all` is not a pod's name/],
    [["collect", "-n", "a b"], /`a b` is not a namespace's name/],
    [["collect", "a", "b"], /takes one pod/],
    [["collect", "--timeout", "soon"], /--timeout takes a number/],
    [["check", "--context", "a", "-"], /does not take --context/],
  ]) {
    const { status, stdout, stderr } = run(...args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, words);
  }
});

test(
  "a command that never ends is recorded without its half of a list, and the rest go on",
  needsShell,
  () => {
    const kubectl = 'case "$*" in *"get pods,"*) echo half; exec sleep 600;; *logs*) echo whole;; esac';
    const { status, stdout } = collect(kubectl, "--timeout", "5");
    assert.equal(status, 0);
    assert.match(stdout, /endpointslices -o yaml\nkubeplumb: this command failed: no answer in 5 s\n/);
    assert.match(stdout, /--tail=30\nwhole\n/);
  },
);

test("with no answer at all the status is 2, and the transcript is never clean", needsShell, () => {
  const { status, stdout, stderr } = collect('echo "The connection to the server was refused" >&2; exit 1');
  assert.equal(status, 2);
  assert.match(stderr, /no command got an answer/);
  assert.equal(analyze({ files: [{ text: stdout }] }).verdict, "inconclusive");
});

test("an answer that is too long gives way to a table", needsShell, () => {
  const { stdout } = collect('case "$*" in "get nodes -o yaml") exec yes;; *PODCIDR*) echo short;; esac');
  assert.match(stdout, /\$ kubectl get nodes -o custom-columns=\S+\nshort\n/);
  assert.doesNotMatch(stdout, /get nodes -o yaml/);
});

test("the pod's node is asked first, and the limit on nodes is stated", needsShell, () => {
  const kubectl =
    'case "$*" in *nodeName*) echo w12;; *NODE:*) echo ../secrets; seq -f w%g 12;; *configz*) echo "$@";; esac';
  const { stdout } = collect(kubectl, "pod/web", "--context", "lab");
  const asked = [...stdout.matchAll(/^get --raw \/api\/v1\/nodes\/(.*)\/proxy\/configz --context=lab$/gm)];
  assert.deepEqual(asked.map(([, node]) => node).join(" "), "w12 w1 w2 w3 w4 w5 w6 w7 w8 w9");
  assert.match(stdout, /further nodes were not asked/);
  assert.match(stdout, /^\$ kubectl get pod web -o yaml$/m);
});

test("secrets are blanked in errors too, and escape codes stay text", needsShell, () => {
  const { stdout } = collect('printf "login failed: password=k7Qw9zebraLm2x \\033[2J\\n" >&2');
  assert.match(stdout, /password=REDACTED \\u001b\[2J/);
  assert.doesNotMatch(stdout, /zebra/);
});

test("the node's script gives a transcript that names the node", needsShell, () => {
  const { folder, env } = standIns({
    uname: "echo w1",
    cat: 'case "$1" in *resolv.conf) printf "nameserver 192.0.2.1\\nsearch localhost\\n";; esac',
    ip: "echo default via 192.0.2.1 dev eth0",
    pgrep: "exit 1",
    openssl: "",
    timeout: 'shift; exec "$@"',
  });
  attempt(folder, "sh", ["-c", collectPlan().nodeScript], { env });
  const report = analyze({ files: [{ text: readFileSync(join(folder, "kubeplumb-node.txt"), "utf8") }] });
  assert.equal(report.nodes[0].name, "w1");
  assert.ok(report.diagnostics.some(({ rule }) => rule === "resolv/search-localhost"));
});
