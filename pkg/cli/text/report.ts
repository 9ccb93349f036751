// The order in which a report's parts are printed. The verdict comes last, next to the prompt.
import type { FileSet } from "../../folder/find.ts";
import type { Analysis, Diagnostic, Input } from "../../node.ts";
import { placeName } from "../../views/wording.ts";
import { type FormatOptions, isShort, shownDiagnostics } from "../formats/options.ts";
import { type Line, styled } from "../output.ts";
import { changesText, peersText } from "./changes.ts";
import { certificateText, clusterText, verificationsText } from "./cluster.ts";
import { causeReminder, conclusionText } from "./conclusion.ts";
import { diagnosticText } from "./diagnostic.ts";
import { Excerpts } from "./excerpt.ts";
import { clusterLines, coverageLines } from "./folder.ts";
import { gapsText } from "./gaps.ts";
import { heading, paragraphs, prose, table } from "./layout.ts";
import { nodesText } from "./node.ts";
import { podsText } from "./pod.ts";
import { summaryLine } from "./summary.ts";

export function reportText(report: Analysis, files: FileSet, options: FormatOptions): Line[] {
  const short = isShort(files, options);
  return paragraphs([
    conclusionText(report),
    problemsText(shownDiagnostics(report, files, options), report, files),
    ...(options.quiet ? [] : [...answers(report, files, options), peersText(report), changesText(report)]),
    gapsText(report, short),
    options.quiet ? [] : causeReminder(report),
    [summaryLine(report, short)],
  ]);
}

function answers(report: Analysis, files: FileSet, options: FormatOptions): Line[][] {
  if (options.changesOnly) return [verificationsText(report), coverageLines(report, files, true)];
  return isShort(files, options) ? overview(report, files) : details(report, files, options.why ?? false);
}

function overview(report: Analysis, files: FileSet): Line[][] {
  const hasLookups = report.pods.some(({ lookups }) => lookups.length > 0);
  return [
    clusterLines(report, true),
    verificationsText(report),
    hasLookups ? podsText(report, false) : [],
    coverageLines(report, files, true),
  ];
}

function details(report: Analysis, files: FileSet, why: boolean): Line[][] {
  return [
    ...report.clusters.map((cluster) => clusterText(cluster, report.clusters.length > 1, why)),
    ...report.certificates.map(certificateText),
    verificationsText(report),
    nodesText(report, why),
    podsText(report, why),
    assumptionsText(report),
    inputsText(report, why),
    files.skipped ? clusterLines(report, false) : [],
    coverageLines(report, files, false),
  ];
}

export function lookupText(report: Analysis, files: FileSet, why = false): Line[] {
  const problems = report.diagnostics.filter(({ severity }) => severity !== "info");
  const hasLookups = report.pods.some(({ lookups }) => lookups.length > 0);
  return paragraphs([
    problemsText(problems, report, files),
    nodesText(report, why),
    podsText(report, why),
    assumptionsText(report),
    gapsText(report, false),
    hasLookups ? [] : [[styled("red", "No pod gets a resolv.conf, so nothing was looked up.")]],
  ]);
}

function problemsText(diagnostics: Diagnostic[], report: Analysis, { files }: FileSet): Line[] {
  if (diagnostics.length === 0) return [];
  const excerpts = new Excerpts(files);
  const labels = report.clusters.length > 1 ? report.clusters.map(({ label }) => label) : [];
  const labelOf = ({ cluster }: Diagnostic) => (cluster === undefined ? undefined : labels[cluster]);
  return paragraphs(diagnostics.map((each) => diagnosticText(each, excerpts, labelOf(each))));
}

function assumptionsText({ assumptions, nextCommands: [next] }: Analysis): Line[] {
  if (assumptions.length === 0) return [];
  return [
    heading("Assumed"),
    ...assumptions.flatMap((assumption) => prose("  - ", assumption)),
    ...(next ? prose("  ", `To know more, add the output of \`${next.command}\``) : []),
  ];
}

function inputsText({ inputs, clusters }: Analysis, why: boolean): Line[] {
  const labels = clusters.map(({ label }) => label);
  const clustersOf = ({ cluster, otherClusters = [], status }: Input) => {
    if (cluster === undefined) return status === "skipped" ? "" : "no cluster";
    return [cluster, ...otherClusters].map((index) => labels[index]).join(", ");
  };
  const isOfOneCluster = clusters.length < 2 && !inputs.some((input) => clustersOf(input) === "no cluster");
  const rows = inputs.map((input) => [
    placeName(input),
    input.kind,
    ...(isOfOneCluster || clusters.length === 0 ? [] : [clustersOf(input)]),
    styled(input.status === "skipped" ? "yellow" : "dim", input.status),
    styled("dim", why || input.status !== "checked" ? (input.note ?? "") : ""),
  ]);
  return rows.length > 0 ? [heading("Read"), ...table(rows)] : [];
}
