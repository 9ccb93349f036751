// What follows from a cluster's spec.
import type { Analysis, Certificate, Change, Cluster, Fact, Upgrade } from "../../node.ts";
import { ADDRESS_FACTS, changedValues, factLabel } from "../../views/wording.ts";
import { type Line, type Span, styled } from "../output.ts";
import { factCells } from "./fact.ts";
import { heading, paragraphs, positionOf, prose, table } from "./layout.ts";

const VERDICT_STYLES = { verifies: "green", fails: "red", unknown: "yellow" } as const;

export function clusterText(cluster: Cluster, isOneOfSeveral: boolean, why: boolean): Line[] {
  const sans = [
    ...cluster.apiServerSans.map((san) => factCells(san, why)),
    ...cluster.runtimeSans.map((words) => [styled("dim", `and at run time, ${words}`)]),
  ];
  const title = `Cluster ${cluster.statedName ?? cluster.name ?? ""}`.trimEnd();
  return paragraphs([
    [heading(title, isOneOfSeveral ? cluster.location.file : undefined), ...table(factRows(cluster, why))],
    sans.length > 0 ? [heading("API server SANs"), ...table(sans)] : [],
    namespacesText(cluster, why),
    cluster.upgrade ? upgradeText(cluster.upgrade, cluster.toolTitle) : [],
  ]);
}

function factRows(cluster: Cluster, why: boolean): Span[][] {
  const { capacity } = cluster;
  const facts: Record<string, Fact<string | string[]> | undefined> = {
    [cluster.toolTitle]: cluster.toolVersion,
    Kubernetes: cluster.kubernetesVersion,
    ...Object.fromEntries(ADDRESS_FACTS.map((fact) => [fact, cluster[fact]])),
    "Room for Services": capacity.services,
    "Room for nodes": capacity.nodes,
    "Pod IPs per node": capacity.podsPerNode,
  };
  return [
    ...Object.entries(facts).flatMap(([name, fact]) =>
      fact ? [[factLabel(name), ...factCells(fact, why)]] : [],
    ),
    ...cluster.leftOut.map(({ fact, because }) => [factLabel(fact), styled("dim", `not known. ${because}`)]),
  ];
}

function namespacesText({ namespaces }: Cluster, why: boolean): Line[] {
  const rows = why
    ? namespaces.map(({ name, because }) => [name, styled("dim", because)])
    : [[namespaces.map(({ name }) => name).join(", ")]];
  return namespaces.length > 0 ? [heading("System namespaces"), ...table(rows)] : [];
}

function upgradeText({ to, blocked, changes, steps }: Upgrade, tool: string): Line[] {
  const rows = changes.map((change) => [factLabel(change.fact), difference(change)]);
  return [
    [
      styled("bold", `Upgrade to ${tool} ${to}`),
      "  ",
      blocked ? styled("red", "blocked") : styled("green", "not blocked"),
    ],
    ...table(rows.length > 0 ? rows : [["No derived value changes."]]),
    ...steps.flatMap(({ text, command }, index) => [
      ...prose(`  ${index + 1}. `, text),
      ...(command?.split("\n") ?? []).map((line) => ["       ", styled("cyan", line)]),
    ]),
  ];
}

function difference(change: Change): string {
  const { before, after } = changedValues(change);
  const [lost, gained] = [before.join(", "), after.join(", ")];
  if (lost && gained) return `${lost} -> ${gained}`;
  if (lost) return `loses ${lost}`;
  return gained ? `gains ${gained}` : "changes order";
}

export function certificateText({ location, sans, missing, extra, unreachable }: Certificate): Line[] {
  const lists: [Span, string[]][] = [
    ["Holds", sans.map(({ value }) => value)],
    [styled("red", "Lacks"), missing.map(({ value }) => value)],
    ["Not required", extra],
    ["Unreachable", unreachable],
  ];
  const rows = lists.flatMap(([label, names]) => (names.length > 0 ? [[label, names.join(", ")]] : []));
  return [heading("Issued certificate", positionOf(location)), ...table(rows)];
}

export function verificationsText({ verifications, clusters }: Analysis): Line[] {
  const labels = clusters.map(({ label }) => label);
  const rows = verifications.map(({ name, cluster, verdict, because }) => [
    ...(labels.length > 1 ? [(cluster !== undefined && labels[cluster]) || "no cluster"] : []),
    name,
    styled(VERDICT_STYLES[verdict], verdict),
    because,
  ]);
  return rows.length > 0 ? [heading("Against the API server's certificate"), ...table(rows)] : [];
}
