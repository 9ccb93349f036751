/** What differs from the baseline, in the rows that the page, the Markdown and the terminal all show. */

import type { Analysis, Change, Cluster, GoneCluster, Pod } from "../index.ts";
import { count } from "./text.ts";
import { changedValues, factLabel } from "./wording.ts";

export interface ChangeRow {
  label: string;
  before: string[];
  after: string[];
  /** What to say of a side that has no value. */
  absent: string;
}

export interface ChangedCluster {
  /** Absent for the pods of no cluster. */
  cluster: Cluster | undefined;
  rows: ChangeRow[];
}

export interface Changes {
  changed: ChangedCluster[];
  added: Cluster[];
  gone: GoneCluster[];
  /** Sentences on what is the same as before. */
  remarks: string[];
}

/** Of these only the members that come or go are shown. The order of any other list matters. */
const SETS = ["apiServerSans", "networks"];

export function changesIn(report: Analysis): Changes | undefined {
  const { baseline, clusters } = report;
  if (!baseline) return undefined;
  const pods = new Map<number | undefined, Pod[]>();
  for (const pod of report.pods) pods.set(pod.cluster, [...(pods.get(pod.cluster) ?? []), pod]);
  const all = clusters.map((cluster, index): ChangedCluster => {
    const { changes = [], otherChanges = [] } = cluster.comparison ?? {};
    return { cluster, rows: [...[...changes, ...otherChanges].map(changeRow), ...podRows(pods.get(index))] };
  });
  const changed = [...all, { cluster: undefined, rows: podRows(pods.get(undefined)) }].filter(
    ({ rows }) => rows.length > 0,
  );
  const added = clusters.filter(({ comparison }) => !comparison);
  const same = all.filter(({ cluster, rows }) => cluster?.comparison && rows.length === 0).length;
  const isAllSame = changed.length + added.length + baseline.goneClusters.length === 0;
  const where = isAllSame ? "" : ` in ${count(same, "other cluster")}`;
  const known = baseline.knownFindings;
  const remarks = [
    (same > 0 || isAllSame) &&
      report.verdict !== "unchecked" &&
      `No address, SAN or resolv.conf changes${where}.`,
    known > 0 && `Left out ${count(known, "finding")} that the baseline had too.`,
  ];
  return {
    changed,
    added,
    gone: baseline.goneClusters,
    remarks: remarks.filter((remark) => remark !== false),
  };
}

export function changeRow(change: Change): ChangeRow {
  const label = factLabel(change.fact);
  if (SETS.includes(change.fact)) return { label, ...changedValues(change), absent: "none" };
  return {
    label,
    before: [change.before ?? []].flat(),
    after: [change.after ?? []].flat(),
    absent: "not known",
  };
}

/** One row for each way in which pods' files change. */
function podRows(pods: Pod[] = []): ChangeRow[] {
  const lines = (text = "") => text.split("\n").filter(Boolean);
  const rows = new Map<string, { before: string[]; after: string[]; pods: Pod[] }>();
  for (const pod of pods.filter(({ resolvConfBefore }) => resolvConfBefore !== undefined)) {
    const sides = changedValues({
      fact: "",
      before: lines(pod.resolvConfBefore),
      after: lines(pod.dns?.resolvConf),
    });
    const key = JSON.stringify(sides);
    const row = rows.get(key) ?? { ...sides, pods: [] };
    row.pods.push(pod);
    rows.set(key, row);
  }
  return [...rows.values()].map(({ before, after, pods: alike }) => ({
    label: alike.length > 1 ? `resolv.conf of ${count(alike.length, "pod")}` : "Pod's resolv.conf",
    before,
    after,
    absent: "none",
  }));
}

/** "`shop` (kOps, `prod/cluster.yaml`)", for `prose`. */
export function clusterPhrase(cluster: Cluster | GoneCluster): string {
  const code = (text: string) => `\`${text.replaceAll("`", "'")}\``;
  const [name, file] =
    "location" in cluster
      ? [cluster.statedName ?? cluster.name, cluster.location.file]
      : [cluster.name, cluster.file];
  return name
    ? `${code(name)} (${cluster.toolTitle}, ${code(file)})`
    : `${code(file)} (${cluster.toolTitle})`;
}
