// The last line: the playground's verdict, with what only the command line has to add.
import type { Analysis } from "../../node.ts";
import { count } from "../../views/text.ts";
import { summarise } from "../../views/wording.ts";
import { type Line, styled } from "../output.ts";
import { SEVERITY_STYLES } from "./layout.ts";

const TONE_STYLES = { ...SEVERITY_STYLES, ok: "green", unknown: "yellow" } as const;

export function summaryLine(report: Analysis, isShort: boolean): Line {
  const { diagnostics, omitted } = report;
  // The short form has counted the files already, and a brief report has only some of its notes.
  const problems = diagnostics.filter(({ severity }) => severity !== "info");
  const notes = diagnostics.length - problems.length + (omitted.notes ?? 0);
  const { tone, headline, detail } = summarise(
    isShort ? { ...report, diagnostics: problems, inputs: [] } : report,
  );
  const fixable = diagnostics.filter(({ fix }) => fix?.safe).length;
  const details = [
    detail,
    isShort && notes > 0 && count(notes, "note"),
    omitted.diagnostics > 0 && `${count(omitted.diagnostics, "more problem")} not shown`,
    fixable > 0 && `--fix fixes ${fixable}`,
  ].filter(Boolean);
  return [styled(TONE_STYLES[tone], headline), details.length > 0 ? `  ${details.join(" · ")}` : ""];
}
