/** A report as Markdown for a ticket. The user's words are escaped or fenced, so they stay text there too. */

import type { Analysis, Cluster, Diagnostic, Lookup, Pod, Upgrade } from "../../pkg/index.ts";
import { splitCode } from "../../pkg/views/text.ts";
import {
  ADDRESS_FACTS,
  bySeverity,
  changedValues,
  clusterName,
  consequence,
  factLabel,
  factValues,
  lookupEnding,
  placeName,
  programName,
  summarise,
} from "../../pkg/views/wording.ts";

export function markdownReport(report: Analysis): string {
  const { headline, detail } = summarise(report);
  const { diagnostics, clusters, certificates, verifications, pods, assumptions, inputs } = report;
  const blocks = [
    `## kubeplumb: ${prose(headline)}`,
    detail,
    ...list("Problems", bySeverity(diagnostics).map(problem)),
    ...clusters.flatMap(cluster),
    ...list(
      "Missing from the pasted certificate",
      certificates.flatMap(({ missing }) => missing.map((san) => code(san.value))),
    ),
    ...list(
      "Verification",
      verifications.map(({ name, verdict, because }) => `${code(name)}: ${verdict}. ${prose(because)}`),
    ),
    ...pods.flatMap(pod),
    ...list("Assumptions", assumptions.map(prose)),
    ...list(
      "Input",
      inputs.map((input) => `${code(placeName(input))}: ${prose(input.kind)}, ${input.status}`),
    ),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function problem(diagnostic: Diagnostic): string {
  const { severity, location, rule, message, help } = diagnostic;
  const head = `**${prose(consequence(diagnostic))}** (${severity}, ${code(placeName(location))}, ${code(rule)})`;
  return `${head}: ${prose(message)}${help ? ` ${prose(help)}` : ""}`;
}

function cluster(cluster: Cluster): string[] {
  const facts = ADDRESS_FACTS.flatMap((name) => {
    const fact = cluster[name];
    return fact ? [`${factLabel(name)}: ${codes(factValues(fact))}. ${prose(fact.because)}`] : [];
  });
  const versions = `${programName(cluster.tool)} ${cluster.toolVersion.value}, Kubernetes ${cluster.kubernetesVersion.value}`;
  const sans = [...cluster.apiServerSans.map((san) => code(san.value)), ...cluster.runtimeSans.map(prose)];
  return [
    ...list(`Service IPs of ${code(clusterName(cluster))} (${prose(versions)})`, facts),
    ...list("API server certificate SANs", sans),
    ...(cluster.upgrade ? upgrade(cluster.upgrade) : []),
  ];
}

function upgrade({ to, blocked, changes, steps }: Upgrade): string[] {
  const changed = changes.map((change) => {
    const { before, after } = changedValues(change);
    return `- ${factLabel(change.fact)}: ${codes(before)} → ${codes(after)}`;
  });
  const numbered = steps.map(
    ({ text, command }, index) => `${index + 1}. ${prose(text)}${command ? ` ${code(command)}` : ""}`,
  );
  return [
    `### Upgrade to ${prose(to)}${blocked ? ": blocked" : ""}`,
    changed.join("\n"),
    numbered.join("\n"),
  ].filter(Boolean);
}

function pod({ namespace, name, location, dns, noDnsBecause, lookups }: Pod): string[] {
  return [
    `### resolv.conf of ${location ? code(`${namespace}/${name}`) : "a sample pod"}`,
    dns ? fenced(dns.resolvConf) : prose(noDnsBecause ?? "It gets none."),
    ...lookups.flatMap((lookup) => [lookup, ...lookup.differing]).flatMap(walk),
  ];
}

function walk(lookup: Lookup): string[] {
  const steps = lookup.steps.map(
    (step, index) => `${index + 1}. ${code(step.query)}: ${step.outcome}${step.assumed ? " (assumed)" : ""}`,
  );
  return [
    `Lookup of ${code(lookup.name)}: ${prose(lookupEnding(lookup))} ${prose(lookup.because)}`,
    steps.join("\n"),
  ];
}

function list(title: string, items: string[]): string[] {
  return items.length > 0 ? [`### ${title}`, items.map((item) => `- ${item}`).join("\n")] : [];
}

function prose(message: string): string {
  const escaped = (text: string) => text.replace(/[\\`*_[\]<>&|~@#]/g, "\\$&").replace(/[\r\n]+/g, " ");
  return splitCode(message)
    .map((piece, index) => (index % 2 === 1 ? code(piece) : escaped(piece)))
    .join("");
}

function codes(values: string[]): string {
  return values.map(code).join(", ") || "none";
}

function code(text: string): string {
  const ticks = ticksAround(text, 1);
  const pad = ticks.length > 1 ? " " : "";
  return ticks + pad + text.replace(/[\r\n]+/g, " ") + pad + ticks;
}

function fenced(text: string): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}\n${text.trimEnd()}\n${ticks}`;
}

/** More backticks than the text has in a row. */
function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
