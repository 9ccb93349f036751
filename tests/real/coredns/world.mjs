// The cluster and the outside servers, which kubeplumb is told of and the stand-ins act out.
export const POD_ADDRESS = "10.244.1.5";
export const DNS_ADDRESS = "10.96.0.10";
export const NODE_SERVER = "192.0.2.1";
/** The upstreams and the tap need port 53, and CoreDNS listens on every address. */
export const COREDNS_PORT = 1053;
export const API_PORT = 8001;
export const SILENT_SERVER = "192.0.2.3:5399";

export const UPSTREAMS = {
  [NODE_SERVER]: {
    "www.example.org": ["203.0.113.1", "2001:db8::1"],
    "git.corp.example": ["203.0.113.2"],
    "build.lan.example": ["203.0.113.3"],
    "six.example.org": ["2001:db8::6"],
    "empty.example.org": "NODATA",
    "*.broken.example": "SERVFAIL",
  },
  "192.0.2.2": {
    "git.corp.example": ["198.51.100.1"],
    "*.eu.corp.example": ["198.51.100.2"],
    "www.example.org": "REFUSED",
    "*.org.lan.example": "REFUSED",
  },
  "192.0.2.3:5353": {
    "*.corp.example": ["198.51.100.3"],
    "printer.local": ["198.51.100.4"],
    "*.lan.example": "SERVFAIL",
  },
  [SILENT_SERVER]: "unreachable",
};

const object = (apiVersion, kind, namespace, name, rest, labels) => ({
  apiVersion,
  kind,
  metadata: { name, namespace, labels },
  ...rest,
});
const ports = [{ name: "main", port: 53, protocol: "UDP" }];
const service = (namespace, name, spec) => object("v1", "Service", namespace, name, { spec });
const withAddress = (namespace, name, clusterIP) => service(namespace, name, { clusterIP, ports });
const alias = (name, externalName) => service("shop", name, { type: "ExternalName", externalName });
const slice = (name, endpoints, namespace = "shop") =>
  object(
    "discovery.k8s.io/v1",
    "EndpointSlice",
    namespace,
    `${name}-1`,
    { addressType: "IPv4", endpoints, ports },
    { "kubernetes.io/service-name": name },
  );
const endpoint = (address, ready, hostname) => ({ addresses: [address], conditions: { ready }, hostname });

export const OBJECTS = [
  object("v1", "Pod", "shop", "client", {
    spec: { containers: [{ name: "app", image: "app" }] },
    status: { phase: "Running", podIP: POD_ADDRESS },
  }),
  ...["default", "kube-system", "shop"].map((name) => object("v1", "Namespace", undefined, name)),
  withAddress("default", "kubernetes", "10.96.0.1"),
  slice("kubernetes", [endpoint("192.0.2.100", true)], "default"),
  withAddress("kube-system", "kube-dns", DNS_ADDRESS),
  withAddress("shop", "web", "10.96.4.1"),
  slice("web", [endpoint("10.244.2.1", true)]),
  withAddress("shop", "idle", "10.96.4.2"),
  slice("idle", [endpoint("10.244.2.2", false)]),
  withAddress("shop", "db", "None"),
  slice("db", [
    endpoint("10.244.3.1", true, "db-0"),
    endpoint("10.244.3.2", true, "db-1"),
    endpoint("10.244.3.3", false, "db-2"),
  ]),
  alias("git", "git.corp.example"),
  alias("gone", "gone.example.org"),
  alias("front", "web.shop.svc.cluster.local"),
  alias("lost", "lost2.shop.svc.cluster.local"),
  alias("chain", "git.shop.svc.cluster.local"),
];

export const OUTSIDE_NAMES =
  `www.example.org six.example.org empty.example.org gone.example.org git.corp.example
  a.eu.corp.example corp.example web.corp.example x.broken.example build build.lan.example printer.local`.split(
    /\s+/,
  );

export const CLUSTER_NAMES =
  `web web.shop idle db db-0.db db-2.db.shop 10-244-2-1.web git gone front lost chain shop
  kubernetes.default missing.shop web.shop.svc.cluster.local 10-244-1-5.shop.pod 10-1-2-3.default.pod`.split(
    /\s+/,
  );
