// Pods' resolv.conf files, and their lookups.
import type { Analysis, Pod, PodDns } from "../../node.ts";
import { count } from "../../views/text.ts";
import { nodeName } from "../../views/wording.ts";
import { type Line, styled } from "../output.ts";
import { factCells } from "./fact.ts";
import { heading, paragraphs, prose, some, table } from "./layout.ts";

import { lookupText } from "./lookup.ts";

const MAX_NAMES = 4;

/** Pods that get the same answers are shown once. */
export function podsText(report: Analysis, why: boolean): Line[] {
  const alike = new Map<string, [Pod, ...Pod[]]>();
  for (const pod of report.pods) {
    const key = JSON.stringify([
      pod.cluster,
      pod.dnsPolicy,
      pod.hostNetwork,
      pod.dns?.resolvConf,
      pod.noDnsBecause,
      pod.lookups,
    ]);
    if (!alike.get(key)?.push(pod)) alike.set(key, [pod]);
  }
  const { pods: omitted } = report.omitted;
  const rest = `Not shown: ${count(omitted, "more pod")}. Every pod was checked, but a report lists ${report.pods.length}.`;
  return paragraphs([
    ...[...alike.values()].map((group) => groupText(group, report, why)),
    omitted > 0 ? prose("", styled("yellow", rest)) : [],
  ]);
}

/** The cluster and the nodes that a resolv.conf is for, where there are others. */
function whereabouts(pods: [Pod, ...Pod[]], { clusters, nodes }: Analysis): string[] {
  const [{ cluster: index }] = pods;
  const cluster = index !== undefined && clusters.length > 1 ? clusters[index] : undefined;
  const siblings = nodes.filter((node) => node.cluster === index);
  const own = [...new Set(pods.flatMap(({ node }) => (node === undefined ? [] : (nodes[node] ?? []))))];
  const isOfSomeNodes = own.length > 0 && siblings.length > 1 && siblings.some(({ name }) => name);
  return [
    ...(isOfSomeNodes ? [`on ${some(own.map(nodeName), MAX_NAMES)}`] : []),
    ...(cluster ? [`in ${cluster.label}`] : []),
  ];
}

function groupText(pods: [Pod, ...Pod[]], report: Analysis, why: boolean): Line[] {
  const [{ dns, noDnsBecause, dnsPolicy, hostNetwork, lookups }] = pods;
  const aside = [dnsPolicy, hostNetwork && "host network", ...whereabouts(pods, report)]
    .filter(Boolean)
    .join(", ");
  const file = dns ? fileText(dns, why) : prose("  ", `None. ${noDnsBecause ?? ""}`);
  const walks = lookups.flatMap((lookup) => [lookup, ...lookup.differing]);
  return paragraphs([
    [heading(`resolv.conf of ${namesOf(pods)}`, aside), ...file],
    ...walks.map((lookup) => lookupText(lookup, why)),
  ]);
}

function namesOf(pods: Pod[]): string {
  const names = pods.map(({ name, namespace, location }) =>
    location ? `${namespace}/${name}` : `a sample pod in ${namespace}`,
  );
  return some([...new Set(names)], MAX_NAMES);
}

function fileText({ resolvConf, searches, nameservers, options, dropped }: PodDns, why: boolean): Line[] {
  const lines = resolvConf.trimEnd().split("\n");
  const reasons = [...searches, ...nameservers, ...options].map((word) => factCells(word, why));
  const losses = dropped.map(({ list, word }) => [
    styled("yellow", "dropped"),
    `${list} ${word.value}`,
    styled("dim", word.because),
  ]);
  return paragraphs([lines.map((line) => `  ${line}`), ...(why ? [table(reasons), table(losses)] : [])]);
}
