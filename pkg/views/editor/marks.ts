/** A report's diagnostics as CodeMirror's underlines and hover cards. */

import type { Diagnostic as Mark } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Diagnostic, Fix, TextPosition, TextRange } from "../../index.ts";
import { create, h } from "../dom.ts";
import { plain, prose } from "../text.ts";

export function marks(
  diagnostics: readonly Diagnostic[],
  file: string,
  doc: Text,
  onFix?: (fix: Fix) => void,
): Mark[] {
  const found: Mark[] = [];
  for (const diagnostic of diagnostics) {
    const { location, severity, message, fix } = diagnostic;
    const mark = (range: TextRange, heading: string) => ({
      ...offsets(doc, range),
      message: plain(message),
      renderMessage: () => create(h("div", {}, h("strong", {}, prose(heading)), prose(message))),
      actions: fix && onFix ? [{ name: plain(fix.title), apply: () => onFix(fix) }] : [],
    });
    if (location.file === file) found.push({ ...mark(location.range, diagnostic.title), severity });
    for (const related of diagnostic.related) {
      if (related.file === file) found.push({ ...mark(related.range, related.message), severity: "hint" });
    }
  }
  return found;
}

export function offsets(doc: Text, range: TextRange): { from: number; to: number } {
  return { from: offset(doc, range.start), to: offset(doc, range.end) };
}

function offset(doc: Text, { line, column }: TextPosition): number {
  if (line > doc.lines) return doc.length;
  const { from, to } = doc.line(line);
  return Math.min(from + column - 1, to);
}
