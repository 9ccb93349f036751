// Pods' resolv.conf files, and their lookups query by query.
import type { Lookup, Pod, PodDns } from "../../node.ts";
import { type Line, styled } from "../output.ts";
import { factCells } from "./fact.ts";
import { heading, paragraphs, prose, table } from "./layout.ts";

const MAX_NAMED_PODS = 4;

const STATUS_STYLES = { resolved: "green", failed: "red", assumed: "yellow" } as const;

/** Pods that get the same answers are shown once. */
export function podsText(pods: Pod[], why: boolean): Line[] {
  const alike = new Map<string, [Pod, ...Pod[]]>();
  for (const pod of pods) {
    const key = JSON.stringify([
      pod.cluster,
      pod.dnsPolicy,
      pod.dns?.resolvConf,
      pod.noDnsBecause,
      pod.lookups,
    ]);
    if (!alike.get(key)?.push(pod)) alike.set(key, [pod]);
  }
  return paragraphs([...alike.values()].map((group) => groupText(group, why)));
}

function groupText(pods: [Pod, ...Pod[]], why: boolean): Line[] {
  const [{ dns, noDnsBecause, dnsPolicy, hostNetwork, lookups }] = pods;
  const aside = [dnsPolicy, hostNetwork && "host network"].filter(Boolean).join(", ");
  const file = dns ? fileText(dns, why) : prose("  ", `None. ${noDnsBecause ?? ""}`);
  const walks = lookups.flatMap((lookup) => [lookup, ...lookup.differing]);
  return paragraphs([
    [heading(`resolv.conf of ${namesOf(pods)}`, aside), ...file],
    ...walks.map((lookup) => walkText(lookup, why)),
  ]);
}

function namesOf(pods: Pod[]): string {
  const names = pods
    .slice(0, MAX_NAMED_PODS)
    .map(({ name, namespace, location }) =>
      location ? `${namespace}/${name}` : `a sample pod in ${namespace}`,
    );
  return names.join(", ") + (pods.length > names.length ? ` and ${pods.length - names.length} more` : "");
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

function walkText(
  { name, resolver, status, steps, addresses, queries, because }: Lookup,
  why: boolean,
): Line[] {
  const rows = steps.map((step, index) => [
    styled("dim", `${index + 1}.`),
    step.query,
    styled(
      step.outcome === "answer" ? "green" : "dim",
      step.outcome.toUpperCase() + (step.assumed ? " (assumed)" : ""),
    ),
    styled("dim", why ? step.because : ""),
  ]);
  const ending = [status, addresses.join(", ")].filter(Boolean).join(": ");
  return [
    heading(`Lookup of ${name}`, `${resolver}, ${queries} ${queries === 1 ? "query" : "queries"}`),
    ...table(rows),
    ...prose(["  ", styled(STATUS_STYLES[status], `${ending}. `)], because, 2),
  ];
}
