/** What every section is given: the report, the user's choices within it, and ways to act. */

import type { Analysis, Cluster, Fix, Pod, RulePage, SourceLocation } from "../../index.ts";
import type { Child } from "../dom.ts";

export const SECTIONS = [
  "verdict",
  "problems",
  "upgrade",
  "addresses",
  "resolv-conf",
  "sans",
  "namespaces",
  "lookups",
  "map",
  "assumptions",
] as const;

export type SectionName = (typeof SECTIONS)[number];

export interface ResultsOptions {
  /** Default: all of them. */
  sections?: readonly SectionName[];
  /** Fields that change the request, drawn inside the section that they affect. */
  controls?: Partial<Record<SectionName, () => Child>>;
  /** The page of a rule, for its explanation. */
  rule(id: string): RulePage | undefined;
  onReveal(location: SourceLocation): void;
  /** Without it, no fixes are offered. */
  onFix?(fix: Fix): void;
  /** Has the last word on what a copy button puts on the clipboard. */
  beforeCopy?(text: string): string;
}

export interface Scene {
  options: ResultsOptions;
  report: Analysis;
  /** Those that are drawn. */
  sections: readonly SectionName[];
  /** The chosen cluster's index, where the report has any. */
  clusterIndex: number | undefined;
  cluster: Cluster | undefined;
  /** That cluster's pods, and the chosen one. */
  pods: Pod[];
  pod: Pod | undefined;
  /** The key of the text that was copied a moment ago. */
  copied: string | undefined;
  copy(key: string, text: string): void;
  choose(what: "cluster" | "pod", index: number): void;
  isOpen(key: string): boolean;
  toggle(key: string): void;
}
