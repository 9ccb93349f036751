// What differs from the baseline, and the CIDRs of peered clusters.
import type { Analysis } from "../../node.ts";
import { type ChangeRow, changesIn, clusterPhrase } from "../../views/changes.ts";
import { capitalised } from "../../views/text.ts";
import { type Line, type Span, styled } from "../output.ts";
import { heading, paragraphs, prose, table } from "./layout.ts";

export function changesText(report: Analysis): Line[] {
  const changes = changesIn(report);
  if (!changes) return [];
  const { changed, added, gone, remarks } = changes;
  return paragraphs([
    ...changed.map(({ cluster, rows }) => [
      ...prose(
        [styled("bold", "Changes"), "  "],
        cluster ? clusterPhrase(cluster) : "outside any cluster",
        2,
      ),
      ...table(rows.flatMap(rowCells)),
    ]),
    [
      ...added.flatMap((cluster) => prose([styled("bold", "New cluster"), "  "], clusterPhrase(cluster), 2)),
      ...gone.flatMap((cluster) => prose([styled("bold", "Cluster gone"), "  "], clusterPhrase(cluster), 2)),
      ...remarks,
    ],
  ]);
}

function rowCells({ label, before, after, absent }: ChangeRow): Span[][] {
  if (absent !== "none") return [[label, `${before.join(", ") || absent} -> ${after.join(", ") || absent}`]];
  const lines = [
    ...before.map((text) => styled("red", `- ${text}`)),
    ...after.map((text) => styled("green", `+ ${text}`)),
  ];
  return lines.map((line, index) => [index === 0 ? label : "", line]);
}

export function peersText({ peerings }: Analysis): Line[] {
  return paragraphs(
    peerings.map(({ addressMap }) => {
      const rows = addressMap.map(({ range, label, conflicts }) => [
        range.value,
        styled("red", conflicts.length > 0 ? "overlap" : ""),
        capitalised(label.replace(/^the /, "")),
      ]);
      return [heading("Peered clusters"), ...table(rows)];
    }),
  );
}
