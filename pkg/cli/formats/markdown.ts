// The page's Markdown, for a pull request comment or a job summary.
import type { FileSet } from "../../folder/find.ts";
import type { Analysis } from "../../node.ts";
import { markdownReport, markdownSections } from "../../views/results/report.ts";
import type { SectionName } from "../../views/results/scene.ts";
import { bySeverity } from "../../views/wording.ts";
import { renderLines } from "../output.ts";
import { type FormatOptions, isShort, shownDiagnostics } from "./options.ts";

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST_PROBLEMS = 40_000;

const CLOSING: SectionName[] = ["gaps", "comparison", "upgrade", "peers"];

export function markdown(report: Analysis, files: FileSet, options: FormatOptions): string {
  const isBrief = isShort(files, options) || options.quiet || options.changesOnly;
  const parts = isBrief
    ? [
        markdownReport(report, ["verdict"]),
        problems(report, files, options),
        markdownSections(report, options.quiet ? ["gaps"] : CLOSING),
      ]
    : [markdownReport(report)];
  const text = parts.filter((part) => part.trim() !== "").join("\n");
  return renderLines(text.trimEnd().split("\n"), false);
}

/** The worst of them, as many as a comment has room for. */
function problems(report: Analysis, files: FileSet, options: FormatOptions): string {
  const all = bySeverity(shownDiagnostics(report, files, options));
  for (let kept = all.length; ; kept = Math.floor(kept * 0.8)) {
    const omitted = { ...report.omitted, diagnostics: report.omitted.diagnostics + all.length - kept };
    const text = markdownSections({ ...report, diagnostics: all.slice(0, kept), omitted }, ["problems"]);
    if (text.length <= LONGEST_PROBLEMS || kept <= 1) return text;
  }
}
