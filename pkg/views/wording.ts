/** The words for a report's codes, shared by the page, the embed and the command line. */

import type {
  Analysis,
  Change,
  Conclusion,
  Coverage,
  Diagnostic,
  Fact,
  Hop,
  Lookup,
  Node,
  Severity,
  SourceLocation,
} from "../index.ts";
import { count } from "./text.ts";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

const SEVERITY_NOUNS = { error: "error", warning: "warning", info: "note" };

/** The resolvers and runtimes whose makers spell them otherwise than a request does. */
const PROGRAM_NAMES = new Map([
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
  ["serviceCidrs", "Service CIDR"],
  ["podCidrs", "Pod CIDR"],
  ["clusterDomain", "Domain"],
  ["apiServerSans", "SANs"],
  ["kubernetesVersion", "Kubernetes"],
  ["endpoint", "Endpoint"],
  ["nodeMasks", "Node mask"],
  ["networks", "Networks"],
]);

export const COVERAGE_WORDS: Record<Coverage, string> = {
  checked: "checked",
  partial: "partly checked",
  skipped: "not checked",
};

export interface Summary {
  tone: Severity | "ok" | "unknown";
  headline: string;
  detail: string;
}

/** The core's verdict in two lines. */
export function summarise(report: Analysis): Summary {
  const counts = SEVERITIES.flatMap((severity) => {
    const amount = report.diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return amount > 0 ? [count(amount, SEVERITY_NOUNS[severity])] : [];
  });
  const detail = [...counts, ...coverage(report)].join(" · ");
  return { tone: toneOf(report), headline: report.headline, detail };
}

function toneOf({ verdict, diagnostics }: Analysis): Summary["tone"] {
  if (verdict === "clean") return "ok";
  if (verdict !== "problems") return "unknown";
  return diagnostics.some(({ severity }) => severity === "error") ? "error" : "warning";
}

/** What was left unchecked, or else that all was. */
function coverage({ inputs }: Analysis): string[] {
  const counted = (status: Coverage) => {
    const amount = inputs.filter((input) => input.status === status).length;
    return amount > 0 ? [`${count(amount, "input")} ${COVERAGE_WORDS[status]}`] : [];
  };
  const gaps = [...counted("partial"), ...counted("skipped")];
  return gaps.length > 0 ? gaps : counted("checked");
}

export function bySeverity(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return SEVERITIES.flatMap((severity) =>
    diagnostics.filter((diagnostic) => diagnostic.severity === severity),
  );
}

export function programName(id: string): string {
  return PROGRAM_NAMES.get(id) ?? id;
}

export function nodeName(node: Node): string {
  return node.name ?? "any other node";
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
  const outcome = lookup.isAnswered ? `gets ${answer}` : "fails";
  const spent = `${queries} ${queries === 1 ? "query" : "queries"}`;
  return `${programName(resolver)} ${status === "assumed" ? "presumably " : ""}${outcome} after ${spent}.`;
}

export const HOP_NAMES: Record<Hop["kind"], string> = {
  pod: "Pod asks",
  cache: "Node cache",
  block: "CoreDNS",
  plugin: "Plugin",
  record: "Record",
  upstream: "Upstream",
};

/** What an upgrade takes away and brings, without the values that stay. */
export function changedValues(change: Change): { before: string[]; after: string[] } {
  const before = new Set([change.before ?? []].flat());
  const after = new Set([change.after ?? []].flat());
  return {
    before: [...before].filter((value) => !after.has(value)),
    after: [...after].filter((value) => !before.has(value)),
  };
}

export const CONCLUSION_WORDS = {
  guess: "This is the most usual cause of such a failure. The input neither shows it nor rules it out.",
  ruledOut: "Ruled out",
  alsoPossible: "Also possible",
  possible: "Possible",
  next: "Run next",
} as const;

export function conclusionTitle({ cause }: Conclusion): string {
  if (!cause) return "Cause not found";
  return cause.certain ? "Cause" : "Likeliest cause";
}
