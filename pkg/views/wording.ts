/** The words for a report's codes, shared by the results, the editor and the Markdown report. */

import type {
  Analysis,
  Change,
  Cluster,
  Diagnostic,
  Fact,
  Lookup,
  Severity,
  SourceLocation,
} from "../index.ts";
import { count } from "./text.ts";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

const SEVERITY_NOUNS = { error: "error", warning: "warning", info: "note" };

const COVERAGES = [
  ["checked", "checked"],
  ["partial", "partly checked"],
  ["skipped", "not checked"],
] as const;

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

/** Rules of these families are about reading the text, and say nothing of what a program accepts. */
const READING_RULES = /^(input|yaml)\//;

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
  const coverage = COVERAGES.flatMap(([status, words]) => {
    const amount = report.inputs.filter((input) => input.status === status).length;
    return amount > 0 ? [{ amount, words }] : [];
  }).map(({ amount, words }, index) => `${index === 0 ? count(amount, "piece") : amount} ${words}`);

  const [tone, headline] = judge(report);
  return { tone, headline, detail: [...counts, ...coverage].join(" · ") };
}

export function isUnchecked({ inputs }: Analysis): boolean {
  return inputs.every((input) => input.status === "skipped");
}

function judge(report: Analysis): [Summary["tone"], string] {
  const { diagnostics, inputs, clusters } = report;
  const today = diagnostics.filter((diagnostic) => !diagnostic.fromVersion);
  const refuser = today.find((diagnostic) => diagnostic.rejectedBy)?.rejectedBy;
  if (refuser) return ["error", `${programName(refuser)} refuses this`];
  if (isUnchecked(report)) return ["unknown", "Nothing was checked"];
  const errors = today.filter((diagnostic) => diagnostic.severity === "error");
  if (errors.some((error) => READING_RULES.test(error.rule))) return ["error", "Part of this cannot be read"];
  if (errors.length > 0) return ["error", "Accepted, and breaks later"];
  const upgrade = clusters.find((cluster) => cluster.upgrade?.blocked)?.upgrade;
  if (upgrade) return ["error", `The upgrade to ${upgrade.to} is blocked`];
  const later = diagnostics.find((diagnostic) => diagnostic.severity === "error");
  if (later) return ["error", `Breaks on the upgrade to ${later.fromVersion}`];
  if (diagnostics.some((diagnostic) => diagnostic.severity === "warning"))
    return ["warning", "Likely to cause trouble"];
  if (inputs.some((input) => input.status === "skipped"))
    return ["unknown", "No problems in what was checked"];
  if (inputs.some((input) => input.status === "partial")) return ["ok", "No problems in what was checked"];
  return ["ok", "No problems found"];
}

/** Whether a real program refuses the input, or takes it and suffers later. */
export function consequence({ rule, severity, rejectedBy, fromVersion }: Diagnostic): string {
  if (rejectedBy)
    return `${programName(rejectedBy)} refuses this${fromVersion ? ` from ${fromVersion}` : ""}`;
  const when = fromVersion ? ` on the upgrade to ${fromVersion}` : "";
  if (severity === "info") return `Worth knowing${when}`;
  if (READING_RULES.test(rule)) return "Could not be read";
  return severity === "error" ? `Accepted, and breaks${when || " later"}` : `Likely to cause trouble${when}`;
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
export function lookupEnding({ resolver, status, addresses, queries }: Lookup): string {
  const answer = addresses.map((address) => `\`${address}\``).join(", ");
  const outcome = answer ? `gets ${answer}` : status === "failed" ? "fails" : "gets an assumed answer";
  return `${programName(resolver)} ${outcome} after ${queries} ${queries === 1 ? "query" : "queries"}.`;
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
