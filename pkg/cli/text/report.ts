// The order in which a report's parts are printed. The verdict comes last, next to the prompt.
import type { Analysis, Diagnostic, Input } from "../../node.ts";
import { placeName } from "../../views/wording.ts";
import type { Flags } from "../arguments.ts";
import type { SourceFile } from "../files.ts";
import { type Line, styled } from "../output.ts";
import { certificateText, clusterText, verificationsText } from "./cluster.ts";
import { diagnosticText } from "./diagnostic.ts";
import { Excerpts } from "./excerpt.ts";
import { heading, paragraphs, prose, SEVERITY_STYLES, table } from "./layout.ts";
import { podsText } from "./pod.ts";
import { summary } from "./summary.ts";

const TONE_STYLES = { ...SEVERITY_STYLES, ok: "green", unknown: "yellow" } as const;

export function reportText(report: Analysis, files: SourceFile[], { quiet, why = false }: Flags): Line[] {
  const problems = problemsText(report.diagnostics, files);
  if (quiet) return paragraphs([problems, verdictText(report)]);
  return paragraphs([
    problems,
    ...report.clusters.map((cluster) => clusterText(cluster, why)),
    ...report.certificates.map(certificateText),
    verificationsText(report.verifications),
    podsText(report.pods, why),
    assumptionsText(report),
    inputsText(report.inputs, why),
    verdictText(report),
  ]);
}

export function lookupText(report: Analysis, files: SourceFile[], { why = false }: Flags): Line[] {
  const problems = report.diagnostics.filter(({ severity }) => severity !== "info");
  const hasLookups = report.pods.some(({ lookups }) => lookups.length > 0);
  return paragraphs([
    problemsText(problems, files),
    podsText(report.pods, why),
    assumptionsText(report),
    hasLookups ? [] : [[styled("red", "No pod gets a resolv.conf, so nothing was looked up.")]],
  ]);
}

function problemsText(diagnostics: Diagnostic[], files: SourceFile[]): Line[] {
  const excerpts = new Excerpts(files);
  return paragraphs(diagnostics.map((diagnostic) => diagnosticText(diagnostic, excerpts)));
}

function assumptionsText({ assumptions, nextCommands: [next] }: Analysis): Line[] {
  if (assumptions.length === 0) return [];
  return [
    heading("Assumed"),
    ...assumptions.flatMap((assumption) => prose("  - ", assumption)),
    ...(next ? prose("  ", `To know more, add the output of \`${next.command}\``) : []),
  ];
}

function inputsText(inputs: Input[], why: boolean): Line[] {
  const rows = inputs.map(({ file, range, kind, status, note = "" }) => [
    placeName({ file, range }),
    kind,
    styled(status === "skipped" ? "yellow" : "dim", status),
    styled("dim", why || status !== "checked" ? note : ""),
  ]);
  return rows.length > 0 ? [heading("Read"), ...table(rows)] : [];
}

function verdictText(report: Analysis): Line[] {
  const { tone, headline, detail } = summary(report);
  return [[styled(TONE_STYLES[tone], headline), "  ", detail]];
}
