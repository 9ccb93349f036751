// GitHub Actions' workflow commands, which become annotations on the lines at fault.
import type { FileSet } from "../../folder/find.ts";
import type { Analysis, Diagnostic } from "../../node.ts";
import { harmless, renderLines } from "../output.ts";
import { changesText } from "../text/changes.ts";
import { clusterLines, coverageLines } from "../text/folder.ts";
import { gapsText } from "../text/gaps.ts";
import { positionOf, withWidth } from "../text/layout.ts";
import { summaryLine } from "../text/summary.ts";
import { type FormatOptions, isShort, shownDiagnostics } from "./options.ts";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

/** The plain lines after them stand in the job's log only. */
export function annotations(report: Analysis, files: FileSet, options: FormatOptions): string {
  const short = isShort(files, options);
  const commands = shownDiagnostics(report, files, options).map((each) => `${annotation(each)}\n`);
  const log = withWidth(undefined, () => [
    ...(files.skipped && !options.quiet
      ? [...clusterLines(report, short), ...coverageLines(report, files, short)]
      : []),
    ...(options.quiet ? [] : changesText(report)),
    ...gapsText(report, short),
    summaryLine(report, short),
  ]);
  return commands.join("") + renderLines(log, false);
}

function annotation({ rule, severity, message, help, location, related, before }: Diagnostic): string {
  const { start, end } = location.range;
  // GitHub takes columns only within one line, and counts the last one in.
  const columns =
    start.line === end.line ? { col: start.column, endColumn: Math.max(start.column, end.column - 1) } : {};
  const properties = { file: location.file, line: start.line, endLine: end.line, ...columns, title: rule };
  const head = Object.entries(properties).map(([key, value]) => `${key}=${encoded(`${value}`, /[%:,]/g)}`);
  const body = [
    message,
    ...related.map((side) => `${positionOf(side)}: ${side.message}`),
    before && `Was: ${before.text}`,
    help,
  ];
  const lines = body.flatMap((line) => (line ? [encoded(line, /%/g)] : []));
  return `::${COMMANDS[severity]} ${head.join(",")}::${lines.join("%0A")}`;
}

function encoded(text: string, reserved: RegExp): string {
  return harmless(text).replace(reserved, encodeURIComponent);
}
