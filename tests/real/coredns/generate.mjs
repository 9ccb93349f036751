// Corefiles and names from a seed. Each Corefile starts; `mistype` makes one that may not.
import { API_PORT, CLUSTER_NAMES, NODE_SERVER, OUTSIDE_NAMES, SILENT_SERVER } from "./world.mjs";

export class Random {
  constructor(seed) {
    this.state = seed;
  }

  below(bound) {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % bound;
  }

  of(...choices) {
    return choices[this.below(choices.length)];
  }

  /** The value in so many of a hundred cases, as a list of one. */
  maybe(percent, value) {
    return this.below(100) < percent ? [value] : [];
  }

  shuffled(items) {
    const keyed = items.map((item) => [this.below(1000), item]);
    return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
  }
}

const ZONES = [
  "corp.example",
  "eu.corp.example",
  "example.org",
  "lan.example",
  "example",
  "local",
  "svc.cluster.local",
];
const ENDPOINT = `endpoint http://127.0.0.1:${API_PORT}`;

const indented = (lines) => lines.flatMap((line) => line.split("\n")).map((line) => `    ${line}`);
const braced = (head, lines) => (lines.length > 0 ? [`${head} {`, ...indented(lines), "}"].join("\n") : head);
const zoneOrNone = (random) => random.of("", "", ` ${random.of(...ZONES)}`);

function kubernetes(random) {
  return braced(
    `kubernetes${random.of(...Array(6).fill(" cluster.local in-addr.arpa ip6.arpa"), " cluster.local corp.example", "")}`,
    [
      ENDPOINT,
      ...random.maybe(80, `pods ${random.of("insecure", "verified", "verified", "disabled")}`),
      ...random.maybe(50, `fallthrough${random.of("", " in-addr.arpa ip6.arpa", " shop.svc.cluster.local")}`),
      ...random.maybe(15, "ignore empty_service"),
      ...random.maybe(10, `namespaces ${random.of("shop", "default kube-system")}`),

      ...random.maybe(30, "ttl 30"),
    ],
  );
}

function forward(random) {
  const server = () =>
    random.of("/etc/resolv.conf", NODE_SERVER, "192.0.2.2", "dns://192.0.2.2:53", "192.0.2.3:5353");
  const second = random.maybe(25, server());
  const first = second.length > 0 ? random.of(server(), server(), SILENT_SERVER) : server();
  return braced(
    `forward ${random.of(".", ".", ".", ".", ".", ...random.maybe(50, random.of(...ZONES)))} ${[first, ...second].join(" ")}`,
    [
      ...second.map(() => "policy sequential"),
      ...random.maybe(15, `except ${random.of(...ZONES)}`),
      ...random.maybe(
        20,
        random.of("max_concurrent 1000", "expire 10s", "max_fails 3", "prefer_udp", "health_check 5s"),
      ),
    ],
  );
}

function hosts(random) {
  const name = () => random.of(...OUTSIDE_NAMES, "web.shop.svc.cluster.local", "Git.Corp.Example.");
  return braced(`hosts${random.of("", "", "", ` none.hosts ${random.of(...ZONES)}`)}`, [
    `10.1.0.1 ${name()} ${name()}`,
    ...random.maybe(40, `${random.of("10.1.0.2", "fd00::2")} ${name()}`),
    ...random.maybe(20, "ttl 60"),
    ...random.maybe(75, `fallthrough${zoneOrNone(random)}`),
  ]);
}

function rewrite(random) {
  const target = random.of(
    "web.shop.svc.cluster.local",
    "git.shop.svc.cluster.local",
    "db.shop",
    ...OUTSIDE_NAMES,
  );
  const answer = random.of("", " answer auto", " answer auto");
  const rule = random.of(
    `name ${random.of(...OUTSIDE_NAMES)} ${target}`,
    `name exact ${random.of(...OUTSIDE_NAMES)}. ${target}`,
    `name suffix ${random.of(".corp.example .shop.svc.cluster.local", "example.org. corp.example.")}${answer}`,
    `name prefix ${random.of("www git", "web. db.", "gi we")}${answer}`,
    `name substring ${random.of("corp.example shop.svc.cluster.local", "web db", "example.org corp.example")}${answer}`,
    `name regex (.*)\\.corp\\.example${random.of("", "\\.$", "$")} {1}.shop.svc.cluster.local${answer}`,
    `name regex ^([a-z]+)\\.corp\\.example\\.$ {1}.shop.svc.cluster.local\nanswer name (.*)\\.shop\\.svc\\.cluster\\.local {1}.${random.of("corp.example", "example.org")}`,
    `ttl ${random.of("regex .*corp.*", "www.example.org")} 15`,
  );
  const head = `rewrite${random.of("", "", " stop", " continue")}`;
  return rule.includes("\n") ? braced(head, [rule]) : `${head} ${rule}`;
}

/** In this release a missed `match` with no `fallthrough` sends no reply at all, so each has one. */
function template(random) {
  const [type, ...lines] = random.of(
    ["A", 'answer "{{ .Name }} 60 IN A 10.2.0.1"'],
    ["AAAA", 'answer "{{ .Name }} 60 IN AAAA fd00::3"'],
    [
      random.of("A", "ANY"),
      `answer "{{ .Name }} 60 IN CNAME ${random.of("www.example.org", "web.shop.svc.cluster.local")}."`,
      'match "^(git|a|build)[.]"',
      "fallthrough",
    ],
    [random.of("A", "AAAA", "ANY"), `rcode ${random.of("NXDOMAIN", "NOERROR", "SERVFAIL", "REFUSED")}`],
    [
      "A",
      'match "^(?P<first>[a-z]+)[.]corp[.]example[.]$"',
      'answer "{{ .Group.first }}.corp.example. 60 IN A 10.2.0.2"',
      "fallthrough",
    ],
  );
  return braced(
    `template ${random.of("IN", "ANY")} ${type}${random.of(zoneOrNone(random), ` ${random.of(...ZONES)}`)}`,
    lines,
  );
}

function acl(random) {
  const policy = () =>
    random.of("allow", "block", "filter") +
    random.of("", " type A", " type AAAA") +
    random.of("", " net *", " net 10.244.0.0/16", " net 10.96.0.0/12");
  return braced(`acl${zoneOrNone(random)}`, [policy(), ...random.maybe(50, policy())]);
}

function block(random, keys) {
  const isRoot = keys.startsWith(".");
  const cluster = random.maybe(isRoot ? 95 : 5, kubernetes(random));
  const plugins = [
    ...cluster,
    ...random.maybe(cluster.length * 15, "autopath @kubernetes"),
    ...random.maybe(90, forward(random)),
    ...random.maybe(30, hosts(random)),
    ...[40, 20].flatMap((percent) => random.maybe(percent, rewrite(random))),
    ...[25, 10].flatMap((percent) => random.maybe(percent, template(random))),
    ...random.maybe(12, acl(random)),
    ...random.maybe(12, `file /etc/coredns/corp.db ${random.of("corp.example", "example.org")}`),
    ...random.maybe(30, "import common"),
    ...random.maybe(isRoot ? 30 : 0, braced("health", ["lameduck 5s"])),
    ...random.maybe(isRoot ? 30 : 0, random.of("ready", "prometheus :9153", "reload 10s", "log")),
  ];
  return [`${keys} {`, ...indented(random.shuffled(plugins)), "}"].join("\n");
}

export const ZONE_FILE = `@ 60 IN SOA ns admin 1 7200 3600 86400 60
git 60 IN A 10.3.0.1
www 60 IN CNAME git
*.eu 60 IN A 10.3.0.2
six 60 IN AAAA fd00::4
web 60 IN CNAME build.lan.example.
`;

export function corefile(random) {
  const stubs = random.shuffled(ZONES).slice(0, random.of(0, 0, 1, 1, 2));
  const keys = stubs.map((zone) =>
    random.of(zone, `${zone}:53`, `dns://${zone}.:53`, `${zone}, other.${zone}`),
  );
  const blocks = [random.of(".", ".:53"), ...keys].map((key) => block(random, key));
  const common = braced("(common)", [
    "errors",
    random.of("loadbalance", "cache 30", braced("cache", ["success 100 30"])),
  ]);
  return `${[common, ...random.shuffled(blocks)].join("\n")}\n`;
}

export function lookupName(random) {
  const name = random.of(...random.of(OUTSIDE_NAMES, OUTSIDE_NAMES, CLUSTER_NAMES));
  return name + random.of("", "", "", ".");
}

/** One slip of the hand or of the memory. The way to the API server stays as it is. */
export function mistype(text, random) {
  const lines = text.trimEnd().split("\n");
  const editable = lines.flatMap((line, index) => (line.includes(ENDPOINT) ? [] : [index]));
  const at = random.of(...editable);
  const words = lines[at].trim().split(" ");
  const margin = lines[at].match(/^ */)[0];
  const position = random.below(words.length);
  const word = words[position];
  const edited = (...instead) => [margin + words.toSpliced(position, 1, ...instead).join(" ")];
  const instead = random.of(
    [],
    [lines[at], lines[at]],
    [lines[at], margin + lines[random.of(...editable)].trim()],
    [lines[at].replace(" {", random.of("{", `\n${margin}{`, ""))],
    edited(),
    edited(word, random.of("10", "5s", "example.org", "}", "{")),
    edited(word.slice(0, -1)),
    edited(word.toUpperCase()),
    edited(random.of("0", "-1", "30s", "x", "*", "10.0.0.256")),
  );
  return `${lines.toSpliced(at, 1, ...instead).join("\n")}\n`;
}
