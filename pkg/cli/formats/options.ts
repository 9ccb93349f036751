// How much of a report is shown.
import type { FileSet } from "../../folder/find.ts";
import type { Analysis, Diagnostic } from "../../node.ts";

/** The first is the default. */
export const FORMATS = ["text", "json", "sarif", "github", "markdown"] as const;

export type Format = (typeof FORMATS)[number];

export interface FormatOptions {
  /** Default: "text". */
  format?: Format;
  /** For a folder too, give the notes, every derived value and every file. JSON always does. */
  all?: boolean;
  /** For a folder, give the notes as well as the errors and warnings. */
  notes?: boolean;
  /** Give the reason for every value. */
  why?: boolean;
  /** Give only the problems and the verdict. */
  quiet?: boolean;
  /** Give what differs from the baseline instead of the derived values. */
  changesOnly?: boolean;
  color?: boolean;
  /** The column at which text wraps. Default: none. */
  width?: number;
}

/** A run over a folder is told in a few lines, unless more is asked for. */
export function isShort({ skipped }: FileSet, { all, why }: Pick<FormatOptions, "all" | "why">): boolean {
  return skipped !== undefined && !all && !why;
}

export function shownDiagnostics(report: Analysis, files: FileSet, options: FormatOptions): Diagnostic[] {
  const hasNotes = options.notes || !isShort(files, options);
  return report.diagnostics.filter(({ severity }) => hasNotes || severity !== "info");
}
