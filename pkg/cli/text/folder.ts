// What a run over folders found: a line for each cluster, and counts of the rest.
import type { FileSet, Skipped } from "../../folder/find.ts";
import type { Analysis, Cluster, Fact } from "../../node.ts";
import { count } from "../../views/text.ts";
import { type Line, type Span, styled } from "../output.ts";
import { heading, prose, some, table } from "./layout.ts";

/** The short form lists this many clusters, and this many names in one sentence. */
const MAX_CLUSTERS = 20;
const MAX_NAMES = 3;

const COLUMNS = ["name", "file", "installer", "service CIDR", "pod CIDR", "DNS", "files"];

/** The clusters that each file went to, as indexes into `clusters`. Only files of which something was checked. */
function clustersByFile({ inputs }: Analysis): Map<string, Set<number>> {
  const byFile = new Map<string, Set<number>>();
  for (const { file, status, cluster, otherClusters = [] } of inputs) {
    if (status === "skipped") continue;
    const own = byFile.get(file) ?? new Set();
    for (const index of cluster === undefined ? [] : [cluster, ...otherClusters]) own.add(index);
    byFile.set(file, own);
  }
  return byFile;
}

function filesOfEachCluster(report: Analysis): number[] {
  const counts = report.clusters.map(() => 0);
  for (const clusters of clustersByFile(report).values()) {
    for (const index of clusters) counts[index] = (counts[index] ?? 0) + 1;
  }
  return counts;
}

export function clusterLines(report: Analysis, isShort: boolean): Line[] {
  const { clusters, verdict } = report;
  if (verdict === "unchecked") return [];
  if (clusters.length === 0) {
    const advice = "No file describes one, so nothing was checked against a cluster's CIDRs or DNS address.";
    return prose([styled("bold", "No cluster found"), "  "], advice, 2);
  }
  // One more line would take no more room than the sentence about it.
  const shown = isShort && clusters.length > MAX_CLUSTERS + 1 ? clusters.slice(0, MAX_CLUSTERS) : clusters;
  const hasNames = shown.some(({ statedName, name }) => statedName ?? name);
  const fileCounts = filesOfEachCluster(report);
  const rows = [
    [...COLUMNS, shown.some(({ upgrade }) => upgrade) ? "upgrade" : ""].map((column) =>
      styled("dim", column),
    ),
    ...shown.map((cluster, index) => [
      ...clusterCells(cluster),
      `${fileCounts[index]}`,
      upgradeCell(cluster),
    ]),
  ];
  const rest = clusters.length - shown.length;
  return [
    heading(count(clusters.length, "cluster")),
    ...table(hasNames ? rows : rows.map((row) => row.slice(1)), "  ", 80),
    ...(rest > 0 ? [`  and ${rest} more`] : []),
  ];
}

function clusterCells(cluster: Cluster): Span[] {
  const cell = (fact?: Fact<string[]>) => (fact ? fact.value.join(",") : styled("dim", "unknown"));
  const { statedName, name, location, toolTitle, serviceCidrs, podCidrs, dnsServiceIps } = cluster;
  const addresses = [serviceCidrs, podCidrs, dnsServiceIps].map(cell);
  return [statedName ?? name ?? "-", location.file, toolTitle, ...addresses];
}

function upgradeCell({ upgrade }: Cluster): Span {
  if (!upgrade) return "";
  return styled(
    upgrade.blocked ? "red" : "green",
    `${upgrade.blocked ? "blocked" : "not blocked"} for ${upgrade.to}`,
  );
}

/** Where all the files went. What may matter and was not read is named. */
export function coverageLines(
  report: Analysis,
  { files, config, skipped }: FileSet,
  isShort: boolean,
): Line[] {
  if (!skipped) return [];
  const byFile = clustersByFile(report);
  const alone = report.clusters.length > 0 ? [...byFile.values()].filter(({ size }) => size === 0).length : 0;
  const unread = new Set(report.inputs.map(({ file }) => file).filter((file) => !byFile.has(file))).size;
  const unrelated = skipped.unrelatedFiles + files.length - (config ? 1 : 0) - byFile.size - unread;
  const counts = [
    `Checked ${count(byFile.size, "file")}${alone > 0 ? `, ${alone} of them without a cluster` : ""}.`,
    unread > 0 && `Skipped ${count(unread, "file")} that may matter, in a form that is not read.`,
    unrelated > 0 && `Skipped ${count(unrelated, "unrelated file")}.`,
    config && `Used \`${config.name}\`.`,
    isShort &&
      report.inputs.length > 0 &&
      "--all lists the notes, the derived values and each file's cluster.",
  ];
  const most = isShort ? MAX_NAMES : Number.POSITIVE_INFINITY;
  const sentences = [counts.filter(Boolean).join(" "), ...leftOutSentences(skipped, most)];
  return sentences.flatMap((sentence) => prose("", sentence, 2));
}

function leftOutSentences({ foreign, excluded, otherConfigs }: Skipped, most: number): string[] {
  const lists: [string[], (names: string) => string][] = [
    [foreign, (names) => `Left out ${names}: testdata and vendor folders are checked only when named.`],
    [excluded, (names) => `Excluded ${names}.`],
    [otherConfigs, (names) => `Did not use ${names}: a run has one configuration, at or above its paths.`],
  ];
  const quoted = (names: string[]) => names.map((name) => `\`${name}\``);
  return lists.flatMap(([names, sentence]) =>
    names.length > 0 ? [sentence(some(quoted(names), most))] : [],
  );
}
