// Compares a report with a case's `expect`. The keys are described in README.md.
import { isDeepStrictEqual } from "node:util";

const show = (value) => JSON.stringify(value);
const asSet = (list) => list && [...new Set(list)].sort();
const values = (facts) => facts?.map((fact) => fact.value);
const same = (what, got, want) =>
  isDeepStrictEqual(got, want) ? [] : [`${what}: got ${show(got)}, want ${show(want)}`];
const summary = (diagnostics) =>
  show(diagnostics.map((d) => `${d.rule} at ${d.location.path ?? d.location.range.start.line}`));
const refusals = (report) => report.diagnostics.filter((d) => d.rejectedBy);
const problems = (report) => report.diagnostics.filter((d) => d.severity !== "info");
const isUnder = (path = "", parent) =>
  path === parent || path.startsWith(`${parent}.`) || path.startsWith(`${parent}[`);

function clusterMismatches(cluster, key, want) {
  const sans = values(cluster.apiServerSans);
  const names = (namespaces) => asSet(namespaces.map((namespace) => namespace.name));
  switch (key) {
    case "sans":
      return same(key, asSet(sans), asSet(want));
    case "sansInclude":
      return same(
        "missing SANs",
        want.filter((san) => !sans.includes(san)),
        [],
      );
    case "sansExclude":
      return same(
        "stray SANs",
        want.filter((san) => sans.includes(san)),
        [],
      );
    case "namespaces":
      return same(key, names(cluster.namespaces), asSet(want));
    case "undeletableNamespaces":
      return same(key, names(cluster.namespaces.filter((n) => !n.deletable)), asSet(want));
    default:
      return same(key, cluster[key]?.value, want);
  }
}

function podMismatches(dns, key, want) {
  if (key === "resolvConf") return same(key, dns.resolvConf, want);
  if (key === "options") return same(key, asSet(values(dns.options)), asSet(want));
  return same(key, values(dns[key]), want);
}

function changeMismatches(found, { changes = [], unchanged = [] }) {
  const change = (fact) => found.changes.find((c) => c.fact === fact);
  const sides = ({ fact, before, after } = {}) =>
    fact === "apiServerSans" ? [asSet(before), asSet(after)] : [before, after];
  return [
    ...changes.flatMap((want) => same(want.fact, sides(change(want.fact)), sides(want))),
    ...unchanged.flatMap((fact) => same(`change of ${fact}`, change(fact), undefined)),
  ];
}

/** One function for each key of `expect`; each returns its mismatches in words. */
const checks = {
  rejected: (report, want) =>
    refusals(report).length > 0 === want
      ? []
      : [want ? "accepted, but the real program refuses it" : `refused: ${summary(refusals(report))}`],
  rejectedAt(report, paths) {
    if (refusals(report).length === 0) return [`no refusal at ${show(paths)}`];
    const others = refusals(report).filter((d) => !paths.some((path) => isUnder(d.location.path, path)));
    return others.length > 0 ? [`refused elsewhere than at ${show(paths)}: ${summary(others)}`] : [];
  },
  flags(report, wanted) {
    const places = problems(report).flatMap((d) => [d.location, ...d.related]);
    return wanted
      .filter(({ file, lines }) => !places.some((p) => p.file === file && lines.includes(p.range.start.line)))
      .map(({ file, lines }) => `nothing flagged at ${file}:${lines}: ${summary(problems(report))}`);
  },
  noErrors(report, want) {
    const errors = report.diagnostics.filter((d) => d.severity === "error");
    return want && errors.length > 0 ? [`false alarm: ${summary(errors)}`] : [];
  },
  quiet: (report, want) =>
    want && problems(report).length > 0 ? [`false alarm: ${summary(problems(report))}`] : [],
  verdict: ({ verdict }, allowed) =>
    allowed.includes(verdict) ? [] : [`verdict: got ${show(verdict)}, want one of ${show(allowed)}`],
  cluster: ({ clusters: [cluster] }, want) =>
    cluster
      ? Object.entries(want).flatMap(([key, value]) => clusterMismatches(cluster, key, value))
      : ["no cluster in the report"],
  upgrade({ clusters: [cluster] }, { blocked, ...want }) {
    const upgrade = cluster?.upgrade;
    if (!upgrade) return ["no upgrade in the report"];
    return [
      ...(blocked === undefined ? [] : same("blocked", upgrade.blocked, blocked)),
      ...changeMismatches(upgrade, want),
    ];
  },
  comparison: ({ clusters: [cluster] }, want) =>
    cluster?.comparison ? changeMismatches(cluster.comparison, want) : ["no comparison in the report"],
  pod({ pods: [pod] }, want) {
    if (want === null)
      return pod ? same("pod DNS", pod.dns?.resolvConf, undefined) : ["no pod in the report"];
    if (!pod?.dns) return ["no pod DNS in the report"];
    return Object.entries(want).flatMap(([key, value]) => podMismatches(pod.dns, key, value));
  },
  lookup({ pods: [pod] }, { queries, outcomes, answeredBy, addresses }) {
    const lookup = pod?.lookups[0];
    if (!lookup) return ["no lookup in the report"];
    const each = (field, want) =>
      want
        ? same(
            field,
            lookup.steps.map((step) => step[field]),
            want,
          )
        : [];
    return [
      ...each("query", queries),
      ...each("outcome", outcomes),
      ...each("answeredBy", answeredBy),
      ...(addresses ? same("addresses", asSet(lookup.addresses), asSet(addresses)) : []),
    ];
  },
};

export function mismatches(report, expect) {
  if (Object.keys(expect).length === 0) return ["the case expects nothing"];
  if (expect.rejected && !expect.rejectedAt && refusals(report).length > 1) {
    return [`one fault, several refusals: ${summary(refusals(report))}`];
  }
  return Object.entries(expect).flatMap(([key, want]) =>
    checks[key] ? checks[key](report, want) : [`unknown expectation ${key}`],
  );
}
