/** The words for a report's codes, shared by the results, the editor and the Markdown report. */

import type {
  Analysis,
  Change,
  Cluster,
  Coverage,
  Diagnostic,
  Fact,
  Lookup,
  Severity,
  SourceLocation,
} from "../index.ts";
import { count } from "./text.ts";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

const SEVERITY_NOUNS = { error: "error", warning: "warning", info: "note" };

const PROGRAM_NAMES = new Map([
  ["kops", "kOps"],
  ["rke2", "RKE2"],
  ["talos", "Talos"],
  ["cluster-api", "Cluster API"],
  ["kubespray", "Kubespray"],
  ["metropolis", "Metropolis"],
  ["eks", "EKS"],
  ["go", "Go"],
  ["cri-o", "CRI-O"],
]);

/** A cluster's addressing, in the order shown. */
export const ADDRESS_FACTS = [
  "apiServiceIp",
  "dnsServiceIps",
  "serviceCidrs",
  "podCidrs",
  "clusterDomain",
] as const;

const FACT_LABELS = new Map([
  ["apiServiceIp", "API Service"],
  ["dnsServiceIps", "DNS Service"],
  ["serviceCidrs", "Service range"],
  ["podCidrs", "Pod range"],
  ["clusterDomain", "Domain"],
  ["apiServerSans", "SANs"],
]);

/** Faults that are not about what a program will do with a setting, by their rules. */
const OTHER_FAULTS: [RegExp, { label: string; headline: string }][] = [
  [/^symptom\//, { label: "Already failing", headline: "This output shows a failure" }],
  [
    /^input\/(empty|unrecognised|template|over-limit|upgrade-not-checked)$/,
    { label: "Not checked", headline: "Part of this was not checked" },
  ],
  [/^yaml\//, { label: "Could not be read", headline: "Part of this cannot be read" }],
];

export interface Summary {
  tone: Severity | "ok" | "unknown";
  headline: string;
  detail: string;
}

/** The whole report in two lines. What was not understood never reads as fine. */
export function summarise(report: Analysis): Summary {
  const counts = SEVERITIES.flatMap((severity) => {
    const amount = report.diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return amount > 0 ? [count(amount, SEVERITY_NOUNS[severity])] : [];
  });
  const [tone, headline] = judge(report);
  return { tone, headline, detail: [...counts, ...coverage(report)].join(" · ") };
}

export function isUnchecked({ inputs }: Analysis): boolean {
  return inputs.every((input) => input.status === "skipped");
}

/** What was left unchecked, or else that all was. */
function coverage({ inputs }: Analysis): string[] {
  const pieces = (status: Coverage, words: string) => {
    const amount = inputs.filter((input) => input.status === status).length;
    return amount > 0 ? [`${count(amount, "piece")} ${words}`] : [];
  };
  const gaps = [...pieces("partial", "partly checked"), ...pieces("skipped", "not checked")];
  return gaps.length > 0 ? gaps : pieces("checked", "checked");
}

function judge(report: Analysis): [Summary["tone"], string] {
  const { diagnostics, inputs, clusters } = report;
  const refusal = diagnostics.find((diagnostic) => diagnostic.rejectedBy && !diagnostic.fromVersion);
  if (refusal) return ["error", consequence(refusal)];
  if (isUnchecked(report)) return ["unknown", "Nothing was checked"];
  const [worst] = bySeverity(diagnostics);
  const today = diagnostics.find((diagnostic) => diagnostic.severity === "error" && !diagnostic.fromVersion);
  const upgrade = clusters.find((cluster) => cluster.upgrade?.blocked)?.upgrade;
  if (upgrade && !today) return ["error", `The upgrade to ${upgrade.to} is blocked`];
  const fault = today ?? worst;
  if (fault && fault.severity !== "info")
    return [fault.severity, otherFault(fault)?.headline ?? consequence(fault)];
  if (inputs.every((input) => input.status === "checked")) return ["ok", "No problems found"];
  return [
    inputs.some((input) => input.status === "skipped") ? "unknown" : "ok",
    "No problems in what was checked",
  ];
}

/** Whether a real program refuses the input, or takes it and suffers later. */
export function consequence(diagnostic: Diagnostic): string {
  const { severity, rejectedBy, fromVersion } = diagnostic;
  if (rejectedBy)
    return `${programName(rejectedBy)} refuses this${fromVersion ? ` from ${fromVersion}` : ""}`;
  const when = fromVersion && ` on ${fromVersion}`;
  const harms = {
    error: `Accepted, and breaks${when ?? " later"}`,
    warning: `Likely to cause trouble${when ?? ""}`,
    info: `Worth knowing${when ?? ""}`,
  };
  return otherFault(diagnostic)?.label ?? harms[severity];
}

function otherFault({ rule }: Diagnostic) {
  return OTHER_FAULTS.find(([rules]) => rules.test(rule))?.[1];
}

export function bySeverity(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return SEVERITIES.flatMap((severity) =>
    diagnostics.filter((diagnostic) => diagnostic.severity === severity),
  );
}

export function programName(id: string): string {
  return PROGRAM_NAMES.get(id) ?? id;
}

export function clusterName(cluster: Cluster): string {
  return cluster.name ?? `${programName(cluster.tool)} cluster`;
}

export function factLabel(fact: string): string {
  return FACT_LABELS.get(fact) ?? fact;
}

export function factValues(fact: Fact<string | string[]>): string[] {
  return [fact.value].flat();
}

export function placeName({ file, range }: SourceLocation): string {
  return `${file}:${range.start.line}`;
}

/** "glibc gets `::1` after 8 queries." */
export function lookupEnding(lookup: Lookup): string {
  const { resolver, status, addresses, queries } = lookup;
  const answer = addresses.map((address) => `\`${address}\``).join(", ") || "an answer";
  const outcome = isAnswered(lookup) ? `gets ${answer}` : "fails";
  const spent = `${queries} ${queries === 1 ? "query" : "queries"}`;
  return `${programName(resolver)} ${status === "assumed" ? "presumably " : ""}${outcome} after ${spent}.`;
}

/** An assumed lookup may end either way, and an answer's address may not be in the input. */
export function isAnswered({ status, steps }: Lookup): boolean {
  return status === "assumed" ? steps.some((step) => step.outcome === "answer") : status === "resolved";
}

/** What an upgrade takes away and brings, without the values that stay. */
export function changedValues(change: Change): { before: string[]; after: string[] } {
  const before = new Set([change.before ?? []].flat());
  const after = new Set([change.after ?? []].flat());
  return {
    before: [...before].filter((value) => !after.has(value)),
    after: [...after].filter((value) => !before.has(value)),
  };
}
