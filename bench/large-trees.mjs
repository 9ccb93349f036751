// The command line on a very large folder, and on a dump of a very large cluster, each beside a tenth of it.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dump } from "js-yaml";
import { SPEC } from "./figures.mjs";
import { CLI } from "./repositories.mjs";

const USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

const metadata = (index) => ({
  name: `web-${index}`,
  namespace: `team-${index % 50}`,
  labels: { app: "web" },
});

const service = (index) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: metadata(index),
  spec: { selector: { app: "web" }, ports: [{ name: "http", port: 80, targetPort: 8080 }] },
});

const pod = (index) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { ...metadata(index), creationTimestamp: "2026-01-01T00:00:00Z", resourceVersion: `${index}` },
  spec: {
    containers: ["web", "proxy"].map((name) => ({
      name,
      image: `registry.example/${name}:1.0`,
      env: [{ name: "DATABASE", value: "db.shop.svc.cluster.local" }],
      ports: [{ containerPort: 8080, protocol: "TCP" }],
      resources: { limits: { memory: "256Mi" }, requests: { cpu: "100m", memory: "128Mi" } },
    })),
    dnsPolicy: "ClusterFirst",
    restartPolicy: "Always",
  },
  status: { conditions: ["Initialized", "Ready", "PodScheduled"].map((type) => ({ status: "True", type })) },
});

const object = (index) => (index % 2 === 0 ? pod(index) : service(index));

/** Every file is read, and each thousand has a cluster. */
function writeTree(folder, count) {
  for (let index = 0; index < count; index += 1) {
    const cluster = join(folder, "clusters", `c${Math.floor(index / 1000)}`);
    const app = join(cluster, "apps", `a${Math.floor(index / 10)}`);
    if (index % 10 === 0) mkdirSync(app, { recursive: true });
    if (index % 1000 === 0) writeFileSync(join(cluster, "cluster.yaml"), SPEC);
    else writeFileSync(join(app, `${index}.yaml`), dump(object(index)));
  }
  return ".";
}

/** One `List`, as `kubectl get -A -o yaml` prints it. */
function writeDump(folder, mebibytes) {
  const items = [];
  for (let size = 0; size < mebibytes * 2 ** 20; size += items.at(-1).length)
    items.push(dump([object(items.length)]));
  writeFileSync(join(folder, "dump.yaml"), `apiVersion: v1\nitems:\n${items.join("")}kind: List\n`);
  return "dump.yaml";
}

function usageOf(write, size) {
  const cwd = mkdtempSync(join(tmpdir(), "kubeplumb-bench-"));
  try {
    const args = ["--import", USAGE, CLI, "check", write(cwd, size), "--quiet"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
    if (status !== 0) throw new Error(`The check failed: ${stdout}${stderr}`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
    return { seconds: (userCPUTime + systemCPUTime) / 1e6, gigabytes: (maxRSS * 1024) / 1e9 };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function measure() {
  const inputs = [
    ["100,000 files", writeTree, 100_000],
    ["a dump of 64 MiB", writeDump, 64],
  ];
  return inputs.map(([what, write, size]) => {
    const [small, { seconds, gigabytes }] = [size / 10, size].map((each) => usageOf(write, each));
    const growth = seconds / small.seconds;
    return {
      what: `\`check\` on ${what}, against a tenth`,
      result: `${growth.toFixed(1)} times the CPU time (${seconds.toFixed(0)} s), in ${gigabytes.toFixed(2)} GB`,
      target: "at most 12, and 2 GB",
      holds: growth <= 12 && gigabytes < 2,
    };
  });
}
