// Where a cluster's nodes differ.
import type { Analysis, Node } from "../../node.ts";
import { count } from "../../views/text.ts";
import { nodeName } from "../../views/wording.ts";
import { type Line, type Span, styled } from "../output.ts";
import { factCells } from "./fact.ts";
import { heading, paragraphs, table } from "./layout.ts";

export function nodesText({ nodes, clusters, omitted }: Analysis, why: boolean): Line[] {
  const byCluster = new Map<number | undefined, Node[]>();
  for (const node of nodes) {
    if (!byCluster.get(node.cluster)?.push(node)) byCluster.set(node.cluster, [node]);
  }
  const blocks = [...byCluster].map(([index, own]) => {
    const rows = differences(own, why);
    const cluster = index !== undefined && clusters.length > 1 ? clusters[index] : undefined;
    return rows.length > 0 ? [heading("Nodes differ", cluster?.label), ...table(rows)] : [];
  });
  const rest = omitted.nodes > 0 ? [`The report has no room for ${count(omitted.nodes, "more node")}.`] : [];
  return paragraphs([...blocks, rest]);
}

/** Setting by setting, so that the values to compare stand under each other. */
function differences(nodes: Node[], why: boolean): Span[][] {
  const bySetting = new Map<string, Span[][]>();
  for (const node of nodes) {
    for (const { name, fact } of node.settings.filter(({ differs }) => differs)) {
      const rows = bySetting.get(name) ?? [];
      const cells = factCells({ ...fact, value: fact.value || "none" }, why);
      rows.push([rows.length === 0 ? name : "", styled("bold", nodeName(node)), ...cells]);
      bySetting.set(name, rows);
    }
  }
  return [...bySetting.values()].flat();
}
