/** What every section is given: the report, the user's choices within it, and ways to act. */

import type { Analysis, Cluster, Fix, Pod, RulePage, SourceLocation } from "../../index.ts";
import type { Child } from "../dom.ts";

export const SECTIONS = [
  "verdict",
  "comparison",
  "conclusion",
  "problems",
  "gaps",
  "upgrade",
  "addresses",
  "resolv-conf",
  "sans",
  "namespaces",
  "nodes",
  "lookups",
  "map",
  "peers",
  "assumptions",
] as const;

export type SectionName = (typeof SECTIONS)[number];

export interface ResultsOptions {
  /** Default: all of them. */
  sections?: readonly SectionName[];
  /** Fields that change the request, drawn inside the section that they affect. */
  controls?: Partial<Record<SectionName, (chosen: Chosen) => Child>>;
  /** The page of a rule, for its explanation. */
  rule(id: string): RulePage | undefined;
  onReveal(location: SourceLocation): void;
  /** Without it, no fixes are offered. */
  onFix?(fix: Fix): void;
  /** The user has chosen another cluster or pod. */
  onChoose?(): void;
  /** Has the last word on each of the report's strings that a copy button takes. */
  beforeCopy?(text: string): string;
}

export interface Chosen {
  /** Where the report has any cluster. */
  clusterIndex: number | undefined;
  cluster: Cluster | undefined;
  /** That cluster's pods, and the chosen one. */
  pods: Pod[];
  pod: Pod | undefined;
}

export interface Scene extends Chosen {
  options: ResultsOptions;
  report: Analysis;
  /** Those that are drawn. */
  sections: readonly SectionName[];
  /** Which cluster or pod the section is about, where there are several. */
  owner?: string | undefined;
  /** It is for a text, in which nothing can be opened: so no list is shortened. */
  isText: boolean;
  /** The latest copy, while that is worth a word. */
  copied: { key: string; isRefused: boolean } | undefined;
  copy(key: string, text: string): void;
  copySection(key: string, name: SectionName): void;
  choose(what: "cluster" | "pod", index: number): void;
  isOpen(key: string): boolean;
  toggle(key: string): void;
}

/** Whether something is of the chosen cluster, or of none. */
export function isOfCluster({ cluster }: { cluster?: number }, clusterIndex: number | undefined): boolean {
  return (cluster ?? clusterIndex) === clusterIndex;
}

export function chosenIn(report: Analysis, clusterPosition: number, podPosition: number): Chosen {
  const cluster = report.clusters[clusterPosition];
  const clusterIndex = cluster && clusterPosition;
  const pods = report.pods.filter((pod) => isOfCluster(pod, clusterIndex));
  return { clusterIndex, cluster, pods, pod: pods[podPosition] };
}
