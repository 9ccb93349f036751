// GitHub Actions' workflow commands, which become annotations on the lines at fault.
import type { Analysis, Diagnostic } from "../../node.ts";
import { harmless } from "../output.ts";
import { positionOf } from "../text/layout.ts";
import { summary } from "../text/summary.ts";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

export function annotations(report: Analysis): string[] {
  const { headline, detail } = summary(report);
  return [...report.diagnostics.map(annotation), harmless(`${headline}  ${detail}`)];
}

function annotation({ rule, severity, message, help, location, related }: Diagnostic): string {
  const { start, end } = location.range;
  // GitHub takes columns only within one line, and counts the last one in.
  const columns =
    start.line === end.line ? { col: start.column, endColumn: Math.max(start.column, end.column - 1) } : {};
  const properties = { file: location.file, line: start.line, endLine: end.line, ...columns, title: rule };
  const head = Object.entries(properties).map(([key, value]) => `${key}=${encoded(`${value}`, /[%:,]/g)}`);
  const body = [message, ...related.map((side) => `${positionOf(side)}: ${side.message}`), help];
  const lines = body.flatMap((line) => (line ? [encoded(line, /%/g)] : []));
  return `::${COMMANDS[severity]} ${head.join(",")}::${lines.join("%0A")}`;
}

function encoded(text: string, reserved: RegExp): string {
  return harmless(text).replace(reserved, encodeURIComponent);
}
