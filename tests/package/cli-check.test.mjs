// The command line: what it reads, its flags, and its exit status.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { analyze, rules } from "kubeplumb";
import { BROKEN_KUBEADM, CLI, KUBEADM, kubeplumb, RESOLV_CONF, scratch } from "./support.mjs";

const ZONE = { "db.example": ["192.0.2.7"] };

const folder = scratch({
  "good.yaml": KUBEADM,
  "bad.yaml": BROKEN_KUBEADM,
  "unclosed.yaml": `${KUBEADM}etcd: [\n`,
  "resolv.conf": RESOLV_CONF,
  "prose.txt": "Dear diary, nothing happened today.\n",
  "empty.yaml": "",
  "zone.json": JSON.stringify(ZONE),
  "other/package.json": '{ "name": "unrelated" }\n',
});

const STATUSES = [
  ["check good.yaml", 0],
  ["check bad.yaml", 1],
  ["check unclosed.yaml", 1],
  ["check bad.yaml --ignore resolv,network/malformed-range", 0],
  ["check resolv.conf", 0],
  ["check resolv.conf --fail-on warning", 1],
  ["resolve kubernetes good.yaml", 0],
  ["resolve db.example good.yaml --zone zone.json", 0],
  ["resolve absent.example good.yaml --zone zone.json", 1],
];

const MISUSES = [
  ["", /give a command/],
  ["lint good.yaml", /no command `lint`/],
  ["check", /give a file/],
  ["check absent.yaml", /cannot read `absent.yaml`: no such file or directory/],
  ["check prose.txt", /nothing in the input was understood/],
  ["check empty.yaml --ignore input", /nothing in the input was understood/],
  ["check other", /found no cluster spec/],
  ["check good.yaml --frob", /--frob/],
  ["check good.yaml --format xml", /--format takes one of text, json, sarif, github, markdown; not `xml`/],
  ["check good.yaml --fail-on never", /--fail-on takes/],
  ["check good.yaml --ignore search-localhost", /The nearest is `resolv\/search-localhost`/],
  ["check good.yaml --upgrade-to next", /--upgrade-to: `next` is not a version/],
  ["check good.yaml --runtime docker", /--runtime: expected `containerd` or `cri-o`/],
  ["check good.yaml --network 10.0.0.0/8", /--network takes NAME=CIDR/],
  ["check good.yaml --network vpn=10.0.0.0", /--network: `10.0.0.0` is not a CIDR/],
  ["check good.yaml --zone good.yaml", /cannot read the zone `good.yaml`/],
  ["check good.yaml --read-as bad.yaml=whole", /`bad.yaml`, which is not among the files/],
  ["check - --fix", /standard input/],
  ["resolve good.yaml", /give a name and then files/],
  ["resolve db good.yaml --fix", /`resolve` does not take --fix/],
  ["explain no/such", /no rule `no\/such`/],
];

for (const [args, expected] of STATUSES) {
  test(`${args} exits ${expected}`, () => {
    const { status, stderr } = kubeplumb(folder, args);
    assert.deepEqual({ status, stderr }, { status: expected, stderr: "" });
  });
}

for (const [args, message] of MISUSES) {
  test(`"${args}" exits 2 and says why`, () => {
    const { status, stderr } = kubeplumb(folder, args);
    assert.match(stderr, message);
    assert.equal(status, 2);
  });
}

test("JSON is the report that analyze gives for the same request, with every flag", () => {
  const flags = `--tool-version kubeadm=1.34 --tool-version kops=1.36 --kubernetes-version 1.33 --upgrade-to 1.35
    -n shop --runtime cri-o --resolver musl --dns-policy ClusterFirstWithHostNet --host-network
    --lookup db.example --zone zone.json --verify 10.32.0.1 --network vpn=10.244.0.0/24 --ignore resolv
    --read-as ./resolv.conf:1=node-resolv-conf`;
  const expected = analyze({
    files: [
      { name: "good.yaml", text: KUBEADM },
      { name: "resolv.conf", text: RESOLV_CONF, overrides: [{ line: 1, readAs: "node-resolv-conf" }] },
    ],
    toolVersion: { kubeadm: "1.34", kops: "1.36" },
    kubernetesVersion: "1.33",
    upgradeTo: "1.35",
    namespace: "shop",
    runtime: "cri-o",
    resolver: "musl",
    dnsPolicy: "ClusterFirstWithHostNet",
    hostNetwork: true,
    lookups: ["db.example"],
    zone: ZONE,
    verify: ["10.32.0.1"],
    networks: [{ name: "vpn", cidr: "10.244.0.0/24" }],
    ignore: ["resolv"],
  });
  const { stdout } = kubeplumb(
    folder,
    `check good.yaml resolv.conf --format json ${flags.replaceAll("\n", "")}`,
  );
  assert.deepEqual(JSON.parse(stdout), expected);
});

test("--read-as overrules the guess", () => {
  const { stdout } = kubeplumb(folder, "check - --format json --read-as=-=pod-resolv-conf", {
    input: RESOLV_CONF,
  });
  const [{ file, readAs }] = JSON.parse(stdout).inputs;
  assert.deepEqual([file, readAs], ["<stdin>", "pod-resolv-conf"]);
});

test("a folder gives the files that matter, each once, and broken ones too", () => {
  const tree = scratch({
    "a/cluster.yaml": KUBEADM,
    "a/unclosed.yml": `[\n${KUBEADM}`,
    "tsconfig.json": '{\n  // Note: strict.\n  "a": 1, /* b */\n  "c": {}\n}\n',
    "b/resolv.conf": RESOLV_CONF,
    "compose.yaml": "services:\n  web:\n    image: nginx\n",
    "README.md": BROKEN_KUBEADM,
    ".git/old.yaml": BROKEN_KUBEADM,
    "node_modules/x/test.yaml": BROKEN_KUBEADM,
  });
  symlinkSync(tree, join(tree, "loop"));
  const { inputs } = JSON.parse(kubeplumb(tree, "check . ./a/cluster.yaml --format json").stdout);
  assert.deepEqual(
    [...new Set(inputs.map(({ file }) => file))],
    ["a/cluster.yaml", "a/unclosed.yml", "b/resolv.conf"],
  );
});

test("explain prints a rule's page, a family, or all rules", () => {
  const page = rules().find(({ id }) => id === "resolv/search-localhost");
  const { stdout } = kubeplumb(folder, `explain ${page.id}`);
  const squeezed = (words) => words.replace(/\s+/g, " ").trim();
  for (const part of [page.summary, page.explanation.split("\n\n")[0], page.faulty.text, page.sound.text]) {
    assert.ok(squeezed(stdout).includes(squeezed(part)), part);
  }
  const listed = (args) => kubeplumb(folder, args).stdout.match(/^\S+/gm);
  const ids = rules().map(({ id }) => id);
  assert.deepEqual(listed("explain"), ids);
  assert.deepEqual(
    listed("explain resolv"),
    ids.filter((id) => id.startsWith("resolv/")),
  );
});

test("a closed pipe is no error, and the verdict stands", async () => {
  const child = spawn(process.execPath, [CLI, "check", "bad.yaml"], { cwd: folder });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  assert.deepEqual({ status, stderr }, { status: 1, stderr: "" });
});
