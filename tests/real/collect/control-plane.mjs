// A real etcd and kube-apiserver on the loopback device, with one user who may do all and one who may view.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch, write } from "../../package/support.mjs";

const USERS = { setup: "system:masters", admin: "system:masters", viewer: "viewers" };

const MOST_TRIES = 600;

const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [{ level: "Metadata" }],
};

export async function startControlPlane({ etcd, apiServer, kubectl, address }) {
  const tokens = Object.fromEntries(Object.keys(USERS).map((user) => [user, randomUUID()]));
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const folder = scratch({
    "tokens.csv": Object.entries(USERS)
      .map(([user, group]) => `${tokens[user]},${user},${user},${group}\n`)
      .join(""),
    "accounts.key": privateKey.export({ type: "sec1", format: "pem" }),
    "audit.json": JSON.stringify(AUDIT_POLICY),
  });
  const at = (name) => join(folder, name);
  for (const [user, token] of Object.entries(tokens)) {
    write(folder, { [user]: kubeconfig(address, token, at("pki/apiserver.crt")) });
  }

  const log = openSync(at("servers.log"), "w");
  const start = (program, flags) => {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    return spawn(program, args, { stdio: ["ignore", log, log] });
  };
  const servers = [
    start(etcd, { "data-dir": at("etcd") }),
    start(apiServer, {
      "etcd-servers": "http://127.0.0.1:2379",
      "cert-dir": at("pki"),
      "advertise-address": address,
      "service-cluster-ip-range": "10.96.0.0/16",
      "authorization-mode": "RBAC",
      "token-auth-file": at("tokens.csv"),
      "service-account-issuer": "https://kubernetes.default.svc",
      "service-account-key-file": at("accounts.key"),
      "service-account-signing-key-file": at("accounts.key"),
      "disable-admission-plugins": "ServiceAccount",
      // The cache needs progress reports that this etcd does not send.
      "watch-cache": false,
      "audit-policy-file": at("audit.json"),
      "audit-log-path": at("audit.log"),
    }),
  ];
  const stop = () => {
    for (const server of servers) server.kill("SIGKILL");
  };
  process.on("exit", stop);

  const environmentOf = (user) => ({ KUBECONFIG: at(user), KUBECACHEDIR: at("cache") });
  const attempt = (args, input) =>
    spawnSync(kubectl, args, { input, encoding: "utf8", env: environmentOf("setup") });
  for (let tries = 0; ; tries += 1) {
    const { status, stderr } = attempt(["get", "--raw", "/readyz"]);
    if (status === 0) break;
    assert.ok(tries < MOST_TRIES, stderr);
    assert.ok(
      servers.every(({ exitCode }) => exitCode === null),
      readFileSync(at("servers.log"), "utf8").slice(-2000),
    );
    await sleep(500);
  }

  return {
    stop,
    tokens,
    certificates: at("pki"),
    environmentOf,
    /** Runs kubectl as the user who sets the scene, with an object as its input. */
    kubectl(args, object) {
      const { status, stdout, stderr } = attempt(args, object && JSON.stringify(object));
      assert.equal(status, 0, stderr);
      return stdout;
    },
    requestsOf(user) {
      const events = readFileSync(at("audit.log"), "utf8").split("\n").slice(0, -1).map(JSON.parse);
      return events.filter((event) => event.user.username === user);
    },
  };
}

function kubeconfig(address, token, authority) {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    clusters: [
      { name: "test", cluster: { server: `https://${address}:6443`, "certificate-authority": authority } },
    ],
    users: [{ name: "test", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
  });
}
