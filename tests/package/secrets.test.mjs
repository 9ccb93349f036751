// A fresh random value goes where real files hold a secret, and must come out nowhere.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { analyze, redact } from "kubeplumb";
import { KUBEADM, kubeplumb, scratch } from "./support.mjs";

const fresh = () => randomBytes(32).toString("hex");
const assertHidden = (output, secret) => assert.ok(!output.includes(secret.slice(4, 24)), output);

// Each of these draws a finding, so that the report and its excerpts have something to quote.
const pod = (container) =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  hostNetwork: true\n  containers:\n  - name: c\n${container}`;
const k3s = (line) => `${line}\ncluster-cidr: 10.42.0.5/16\nservice-cidr: 10.43.0.0/16\n`;
const endpoint = (s) => `${KUBEADM}controlPlaneEndpoint: https://admin:${s}@api.example.com:6443\n`;

function appliedSecret(s) {
  const annotations = {
    "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify({ data: { a: s }, kind: "Secret" }),
  };
  const object = { apiVersion: "v1", kind: "Secret", data: { a: s }, metadata: { annotations } };
  return JSON.stringify(object, null, 4);
}

const SHAPES = {
  "kubeadm's upload-certs output": (s) => `[upload-certs] Using certificate key:\n${s}\n`,
  "a flag's value on the continued line": (s) =>
    `kubeadm join 192.0.2.1:6443 --control-plane --certificate-key \\\n  ${s}\n`,
  "a value below its key": (s) => `db:\n  password:\n    ${s}\n`,
  "no space after the colon": (s) => k3s(`token:${s}`),
  "the unit that the k3s installer writes": (s) =>
    `[Service]\nExecStart=/usr/local/bin/k3s \\\n    server \\\n\t'--token' \\\n\t'${s}' \\\n`,
  "a short flag to the k3s installer": (s) =>
    `curl -sfL https://get.k3s.io | sh -s - -t ${s} --cluster-cidr 10.42.0.5/16\n`,
  "a flag and its value as two list items": (s) => pod(`    args:\n    - --password\n    - ${s}\n`),
  "the same in a line that draws a finding": (s) =>
    pod(`    args: ["--host", "db.a.svc.cluster.local", "--password", "${s}"]\n`),
  "a URL's password, quoted by a message": endpoint,
  "a URL's password with a slash": (s) => k3s(`datastore-endpoint: postgres://k3s:ab/${s}@db:5432/k3s`),
  "a quoted password that starts like a variable": (s) => k3s(`token: "$${s}"`),
  "Talos's cluster id": (s) =>
    `version: v1alpha1\nmachine:\n  type: worker\ncluster:\n  id: a-b_${s.slice(0, 39)}=\n`,
  "numbered lines with a trailing comment": (s) =>
    `$ grep -n secret worker.yaml\n212:    secret: ${s.slice(0, 43)}= # Shared secret.\n`,
  "an extension's environment": (s) =>
    `apiVersion: v1alpha1\nkind: ExtensionServiceConfig\nname: vpn\nenvironment:\n- TS_AUTHKEY=${s}\n`,
  "Ansible's passwords": (s) => `node1 ansible_host=192.0.2.1 ansible_ssh_pass=${s}\n`,
  "a key under a name of its own": (s) =>
    `kube_service_addresses: 10.233.0.5/18\ncilium_ipsec_key: ${s}\nkube_pods_subnet: 10.233.64.0/18\n`,
  "a storage key in the environment": (s) => `export AZURE_STORAGE_KEY=${s}\n`,
  "an env entry with its value first": (s) => pod(`    env:\n    - value: ${s}\n      name: DB_PASS\n`),
  "a key wrapped by the terminal": (s) =>
    `    client-key-data: ${"QUJD".repeat(12)}\n${s}\n${s.slice(0, 38)}==\n`,
  "a Secret's last applied copy": appliedSecret,
  "a badly indented line inside a Secret": (s) =>
    `apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\nstringData:\n  a: |\n    x\n   ${s}: b\n    y\n`,
  "a fault on a later line of a secret": (s) => k3s(`token: |\n  first\n\t${s}`),
  "a Secret made from a literal": (s) => `kubectl create secret generic s --from-literal=db=${s}\n`,
  "colour codes": (s) => `\x1b[36mtoken\x1b[0m: \x1b[32m${s}\x1b[0m\ncluster-cidr: 10.42.0.5/16\n`,
  "a client's password flag": (s) =>
    pod(`    args: [sh, -c, "curl -u elastic:${s} http://es.a.svc.cluster.local:9200"]\n`),
  "a Corefile's cloud credentials": (s) =>
    `.:53 {\n  kubernetes cluster.local\n  route53 example.org.:Z1 {\n    aws_access_key id ${s}\n  }\n}\n`,
};

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`no leak from ${name}`, () => {
    const secret = fresh();
    const text = shape(secret);
    assertHidden(redact(text).text, secret);
    assertHidden(JSON.stringify(analyze({ files: [{ text }] })), secret);
    const { stdout, stderr } = kubeplumb(scratch(), "check - --why", { input: text });
    assert.notEqual(stdout + stderr, "");
    assertHidden(stdout + stderr, secret);
  });
}

test("every format quotes a URL without its password", () => {
  const secret = fresh();
  const folder = scratch({ "kubeadm.yaml": endpoint(secret) });
  for (const format of ["text", "json", "sarif", "github"]) {
    const { stdout, stderr } = kubeplumb(folder, `check kubeadm.yaml --format ${format}`);
    assert.match(stdout, /admin:REDACTED/, format);
    assertHidden(stdout + stderr, secret);
  }
});

test("an excerpt leaves out each line of a secret, not only the first", () => {
  const input = `${KUBEADM}password: "first\n  second\u200b line"\nclusterName: "a\n`;
  const { stdout } = kubeplumb(scratch(), "check -", { input });
  assert.match(stdout, /8 \| \(not shown/);
  assert.doesNotMatch(stdout, /second/);
});

test("a patch that shows a secret says so on standard error, and one that does not is silent", () => {
  const secret = fresh();
  const faulty = "cluster-cidr:\u00a010.42.0.0/16\nservice-cidr: 10.43.0.0/16\n";
  const folder = scratch({
    "near/config.yaml": `token: ${secret}\n${faulty}`,
    "far/config.yaml": `token: ${secret}\n${"# a comment\n".repeat(3)}${faulty}`,
  });
  const near = kubeplumb(folder, "check near/config.yaml --diff");
  assert.ok(near.stdout.includes(` token: ${secret}\n`), near.stdout);
  assert.match(near.stderr, /the patch shows a secret from `near\/config\.yaml`: token on line 1\./);
  assertHidden(near.stderr, secret);

  const far = kubeplumb(folder, "check far/config.yaml --diff");
  assert.match(far.stdout, /^\+cluster-cidr: /m);
  assertHidden(far.stdout, secret);
  assert.doesNotMatch(far.stderr, /secret/);
});

test("a wrong file given as the zone is not quoted", () => {
  const folder = scratch({ "kubeadm.yaml": KUBEADM, token: "hunter2\n" });
  const { status, stderr } = kubeplumb(folder, "check kubeadm.yaml --zone token");
  assert.equal(status, 2);
  assert.match(stderr, /`token`: it is not valid JSON/);
  assert.doesNotMatch(stderr, /hunter2/);
});
