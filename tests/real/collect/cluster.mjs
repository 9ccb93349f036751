// The objects of a small healthy cluster. No controller or kubelet runs, so each status is written here.

import { readFileSync } from "node:fs";
import { createServer } from "node:https";

export const PASSWORD = "k7Qw9-zebra-Lm2x";

const COREFILE = `.:53 {
    errors
    kubernetes cluster.local in-addr.arpa ip6.arpa
    forward . /etc/resolv.conf
}
`;

const DNS_LABELS = { "k8s-app": "kube-dns" };

const KUBELET_ANSWERS = {
  configz: JSON.stringify({ kubeletconfig: { clusterDNS: ["10.96.0.10"], clusterDomain: "cluster.local" } }),
  containerLogs:
    ".:53\n[INFO] plugin/reload: Running configuration SHA512 = 591cf3\nCoreDNS-1.12.1\nlinux/amd64, go1.24.1, 707c7c1\n",
};

export function object(apiVersion, kind, path, rest = {}, labels = undefined) {
  const [name, namespace] = path.split("/").reverse();
  return { apiVersion, kind, metadata: { name, namespace, labels }, ...rest };
}

function pod(path, labels, container, spec = {}) {
  return object("v1", "Pod", path, { spec: { nodeName: "w1", containers: [container], ...spec } }, labels);
}

export function populate(plane, nodeAddress) {
  const dnsPort = { name: "dns", port: 53, protocol: "UDP" };
  const items = [
    object("v1", "Namespace", "shop"),
    object("v1", "Node", "w1", { spec: { podCIDR: "10.244.1.0/24" } }, { "kubernetes.io/os": "linux" }),
    object("v1", "Secret", "shop/db", { stringData: { password: PASSWORD } }),
    object("v1", "ConfigMap", "kube-system/coredns", { data: { Corefile: COREFILE } }),
    object("v1", "Service", "kube-system/kube-dns", {
      spec: { clusterIP: "10.96.0.10", selector: DNS_LABELS, ports: [dnsPort] },
    }),
    object(
      "discovery.k8s.io/v1",
      "EndpointSlice",
      "kube-system/kube-dns-abcde",
      {
        addressType: "IPv4",
        endpoints: [{ addresses: ["10.244.1.2"], conditions: { ready: true } }],
        ports: [dnsPort],
      },
      { "kubernetes.io/service-name": "kube-dns" },
    ),
    pod(
      "kube-system/coredns-abcde",
      DNS_LABELS,
      { name: "coredns", image: "coredns:v1.12.1" },
      { dnsPolicy: "Default" },
    ),
    pod(
      "kube-system/kube-proxy-abcde",
      {},
      { name: "kube-proxy", image: "kube-proxy:v1.34.3" },
      { hostNetwork: true },
    ),
    pod(
      "shop/web",
      { app: "web" },
      { name: "web", image: "web:1", env: [{ name: "DB_PASSWORD", value: PASSWORD }] },
    ),
  ];
  // `apply` repeats each object in an annotation, as it does in real clusters.
  plane.kubectl(["apply", "-f", "-"], { apiVersion: "v1", kind: "List", items });
  setStatus(plane, ["node", "w1"], {
    addresses: [{ type: "InternalIP", address: nodeAddress }],
    daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
    conditions: [{ type: "Ready", status: "True" }],
  });
  for (const path of ["kube-system/coredns-abcde", "kube-system/kube-proxy-abcde", "shop/web"]) {
    setReady(plane, path, true);
  }
  // The controller manager would gather the rules of `view` from this role.
  const { rules } = JSON.parse(
    plane.kubectl(["get", "clusterrole", "system:aggregate-to-view", "-o", "json"]),
  );
  plane.kubectl(["patch", "clusterrole", "view", "--type=merge", "-p", JSON.stringify({ rules })]);
  plane.kubectl(["create", "clusterrolebinding", "viewers", "--clusterrole=view", "--group=viewers"]);
}

export function setReady(plane, path, isReady) {
  const [namespace, name] = path.split("/");
  const conditions = [{ type: "Ready", status: isReady ? "True" : "False" }];
  setStatus(plane, ["-n", namespace, "pod", name], { phase: "Running", conditions });
}

function setStatus(plane, target, status) {
  plane.kubectl([
    "patch",
    ...target,
    "--subresource=status",
    "--type=merge",
    "-p",
    JSON.stringify({ status }),
  ]);
}

/** Stands in for the kubelet's two endpoints that `collect` reaches, with the API server's own key pair. */
export function serveKubelet(folder, address) {
  const pair = {
    key: readFileSync(`${folder}/apiserver.key`),
    cert: readFileSync(`${folder}/apiserver.crt`),
  };
  const answer = (request, response) => response.end(KUBELET_ANSWERS[request.url.split(/[/?]/)[1]]);
  return createServer(pair, answer).listen(10250, address);
}
