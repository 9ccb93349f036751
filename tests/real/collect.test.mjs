// `collect` and its script against a real etcd, kube-apiserver and kubectl.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { analyze, collectPlan } from "../../pkg/dist/node.js";
import { condaProgram } from "../../scripts/lib/conda.mjs";
import { enterOwnNetwork } from "../../scripts/lib/own-network.mjs";
import { CLI, environment, scratch } from "../package/support.mjs";
import { object, PASSWORD, populate, serveKubelet, setReady } from "./collect/cluster.mjs";
import { startControlPlane } from "./collect/control-plane.mjs";

const programs = {
  etcd: condaProgram("etcd"),
  apiServer: condaProgram("kubernetes-server", "kube-apiserver"),
  kubectl: condaProgram("kubernetes-client", "kubectl"),
};
const [CONTROL_PLANE, NODE] = ["192.0.2.10", "192.0.2.11"];
enterOwnNetwork([CONTROL_PLANE, NODE]);

let plane;
let kubelet;

before(async () => {
  plane = await startControlPlane({ ...programs, address: CONTROL_PLANE });
  populate(plane, NODE);
  kubelet = serveKubelet(plane.certificates, NODE);
});

after(() => {
  plane?.stop();
  kubelet?.close().closeAllConnections();
});

/** Not synchronous, since this process is also the kubelet. */
function runAs(user, program, args, cwd = scratch()) {
  const PATH = [dirname(programs.kubectl), process.env.PATH].join(delimiter);
  return promisify(execFile)(program, args, {
    cwd,
    env: environment({ ...plane.environmentOf(user), PATH }),
  });
}

async function collect(user) {
  return (await runAs(user, process.execPath, [CLI, "collect", "-n", "shop", "web", "--timeout", "300"]))
    .stdout;
}

const check = (text) => analyze({ files: [{ text }] });
const problemsIn = (text) =>
  check(text)
    .diagnostics.filter(({ severity }) => severity !== "info")
    .map(({ rule }) => rule);
const commandsIn = (text) => text.match(/^\$ .*/gm);

test("an administrator's transcript of a healthy cluster is clean, and holds no secret", async () => {
  const transcript = await collect("admin");
  const report = check(transcript);
  assert.deepEqual([report.verdict, report.gaps], ["clean", []]);
  const web = report.pods.find(({ name }) => name === "web");
  assert.match(web.dns.resolvConf, /^search shop\.svc\.cluster\.local /);
  for (const part of [
    "podCIDR: 10.244.1.0/24",
    '"clusterDNS"',
    "CoreDNS-1.12.1",
    `https://${CONTROL_PLANE}:6443`,
    "DB_PASSWORD",
  ]) {
    assert.ok(transcript.includes(part), part);
  }
  for (const secret of [PASSWORD, plane.tokens.admin]) assert.ok(!transcript.includes(secret));
});

test("with the view role, what is refused stays open and the rest is read", async () => {
  const report = check(await collect("viewer"));
  assert.equal(report.verdict, "inconclusive");
  const refused = report.gaps.map(({ what }) => what.match(/may not read `(.*?)`/)?.[1]);
  assert.deepEqual(refused, ["nodes", "servicecidrs", "nodes/proxy"]);
  assert.ok(report.inputs.some(({ kind }) => kind === "Corefile"));
});

test("the script runs the same commands, to the same verdict", async () => {
  const folder = scratch();
  await runAs("admin", "sh", ["-c", collectPlan({ namespace: "shop", pod: "web" }).script], folder);
  const transcript = readFileSync(join(folder, "kubeplumb-cluster.txt"), "utf8");
  assert.deepEqual(commandsIn(transcript), commandsIn(await collect("admin")));
  assert.equal(check(transcript).verdict, "clean");
});

test("faults show in the view role's transcript, and in kubectl's other forms", async () => {
  const spec = { podSelector: {}, egress: [{ ports: [{ port: 53 }] }] };
  plane.kubectl(["create", "-f", "-"], object("networking.k8s.io/v1", "NetworkPolicy", "shop/dns", { spec }));
  setReady(plane, "kube-system/kube-proxy-abcde", false);
  const patch = JSON.stringify([{ op: "replace", path: "/spec/ports/0/targetPort", value: 1053 }]);
  plane.kubectl(["-n", "kube-system", "patch", "service", "kube-dns", "--type=json", "-p", patch]);

  const faults = ["health/kube-proxy-down", "network/policy-blocks-dns", "service/dns-port-mismatch"];
  assert.deepEqual(problemsIn(await collect("viewer")).sort(), faults);
  const corefile = plane.kubectl(["-n", "kube-system", "get", "configmap", "coredns", "-o", "yaml"]);
  for (const command of [
    "get pods,services,networkpolicies -A -o json",
    "describe pods,services,networkpolicies -A",
  ]) {
    const text = `$ kubectl ${command}\n${plane.kubectl(command.split(" "))}$ cat coredns.yaml\n${corefile}`;
    assert.deepEqual(problemsIn(text).sort(), faults, command);
  }
});

test("by the audit log, all of this only read, and no Secret", () => {
  for (const user of ["admin", "viewer"]) {
    const requests = plane.requestsOf(user);
    assert.deepEqual([...new Set(requests.map(({ verb }) => verb))].sort(), ["get", "list"]);
    const resources = requests.flatMap(({ objectRef: to }) =>
      to ? [to.resource, to.subresource].filter(Boolean).join("/") : [],
    );
    assert.deepEqual([...new Set(resources)].sort(), [
      "configmaps",
      "daemonsets",
      "deployments",
      "endpointslices",
      "namespaces",
      "networkpolicies",
      "nodes",
      "nodes/proxy",
      "pods",
      "pods/log",
      "servicecidrs",
      "services",
    ]);
    const proxied = requests.filter(({ objectRef }) => objectRef?.subresource === "proxy");
    assert.ok(proxied.every(({ requestURI }) => requestURI.startsWith("/api/v1/nodes/w1/proxy/configz")));
  }
});
