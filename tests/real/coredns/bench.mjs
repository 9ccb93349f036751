// Real CoreDNS and real glibc among the stand-ins, and the request that tells kubeplumb of the same.
import { spawn } from "node:child_process";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { condaProgram } from "../../../scripts/lib/conda.mjs";
import { enterOwnNetwork } from "../../../scripts/lib/own-network.mjs";
import { run } from "../../../scripts/lib/shell.mjs";
import { ZONE_FILE } from "./generate.mjs";
import { startApiServer, startTap, startUpstreams } from "./stand-ins.mjs";
import { COREDNS_PORT, DNS_ADDRESS, NODE_SERVER, OBJECTS, POD_ADDRESS, UPSTREAMS } from "./world.mjs";

const program = condaProgram("coredns");
enterOwnNetwork([POD_ADDRESS, DNS_ADDRESS, NODE_SERVER, "192.0.2.2", "192.0.2.3"]);

const folder = mkdtempSync(join(tmpdir(), "kubeplumb-coredns-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const write = (name, text) => writeFileSync(join(folder, name), text);

const NODE_FILE = `search lan.example\nnameserver ${NODE_SERVER}\n`;
const POD_FILE = `search shop.svc.cluster.local svc.cluster.local cluster.local lan.example
nameserver ${DNS_ADDRESS}
options ndots:5 timeout:10 attempts:1
`;

write("corp.db", ZONE_FILE);
// These mounts exist only in this process's own namespace.
for (const [name, text] of [
  ["resolv.conf", NODE_FILE],
  ["nsswitch.conf", "hosts: dns\n"],
]) {
  write(name, text);
  run("mount", ["--bind", join(folder, name), `/etc/${name}`]);
}

/** The steps of the lookup that is under way. */
let steps = [];
await startApiServer();
await startUpstreams((server) => steps.at(-1)?.asked.add(server));
await startTap(
  ({ name }) => {
    if (steps.at(-1)?.query !== name) steps.push({ query: name, replies: {}, asked: new Set() });
  },
  ({ name, type }, code, answers) => {
    const step = steps.findLast(({ query }) => query === name);
    if (step) step.replies[type] = { code, answers };
  },
);

/** Runs `use` while CoreDNS serves the Corefile. Gives what CoreDNS said if it does not start. */
export async function withCoreDns(corefile, use = () => {}) {
  const moved = corefile.replaceAll(/(?<!\d):53\b/g, `:${COREDNS_PORT}`);
  write("Corefile", moved.replaceAll("/etc/coredns/", `${folder}/`));
  write("resolv.conf", NODE_FILE);
  const options = ["-conf", join(folder, "Corefile"), "-dns.port", String(COREDNS_PORT)];
  const server = spawn(program, options, { cwd: "/" });
  const exited = once(server, "close");
  let output = "";
  const started = new Promise((resolve) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (data) => {
        output += data;
        if (output.includes("CoreDNS-1.")) resolve(true);
      });
    }
  });
  try {
    if ((await Promise.race([started, exited])) !== true) return output.trim();
    write("resolv.conf", POD_FILE);
    await use();
  } finally {
    server.kill("SIGKILL");
    await exited;
  }
}

/** A step shows the A reply, or the AAAA reply if only that is of use. */
function outcomeOf({ A, AAAA }) {
  if (!A || !AAAA) return "silence";
  const hasRecords = (reply) => reply?.code === "NOERROR" && reply.answers.length > 0;
  const { code, answers } = hasRecords(AAAA) && !hasRecords(A) ? AAAA : A;
  if (code !== "NOERROR") return code.toLowerCase();
  return answers.length > 0 ? "answer" : "nodata";
}

/** What glibc asks and gets. */
export async function realLookup(name) {
  steps = [];
  const found = await lookup(name, { all: true, hints: 0 }).catch(() => []);
  return {
    steps: steps.map(({ query, replies, asked }) => ({ query, outcome: outcomeOf(replies), asked })),
    addresses: found.map(({ address }) => address),
  };
}

export function requestFor(corefile, lookups = []) {
  const configMap = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "coredns", namespace: "kube-system" },
    data: { Corefile: corefile, "corp.db": ZONE_FILE },
  };
  const list = { apiVersion: "v1", kind: "List", items: [...OBJECTS, configMap] };
  const files = [
    { name: "objects.json", text: JSON.stringify(list, null, 1) },
    { name: "resolv.conf", text: NODE_FILE },
    { name: "image.txt", text: "image: registry.k8s.io/coredns/coredns:v1.8.4\n" },
    { name: "install.sh", text: "kubeadm init --pod-network-cidr=10.244.0.0/16\n" },
  ];
  return { files, lookups, upstreams: UPSTREAMS };
}
