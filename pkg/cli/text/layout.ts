// Wrapping, tables and small phrases, shared by all text output.
import type { Severity, SourceLocation } from "../../node.ts";
import { splitCode } from "../../views/text.ts";
import { type Line, type Span, type Style, styled, textOf } from "../output.ts";

export const SEVERITY_STYLES: Record<Severity, Style> = { error: "red", warning: "yellow", info: "blue" };

let width = Number.POSITIVE_INFINITY;

/** Lays text out for this many columns, or with no wrapping. */
export function withWidth<T>(columns: number | undefined, layOut: () => T): T {
  width = columns ?? Number.POSITIVE_INFINITY;
  return layOut();
}

/** A table's column is no wider than this. A longer cell pushes only its own row out. */
const MAX_COLUMN = 48;

/** Joins blocks with an empty line between them. */
export function paragraphs(blocks: Line[][]): Line[] {
  const filled = blocks.filter((block) => block.length > 0);
  return filled.flatMap((block, index) => (index === 0 ? block : ["", ...block]));
}

export function heading(title: string, aside?: string): Line {
  return [styled("bold", title), ...(aside ? ["  ", styled("dim", aside)] : [])];
}

/** Text after a lead, wrapped under its own start, with `code` picked out. */
export function prose(lead: Span | Span[], text: Span, hang?: number): Line[] {
  const first = [lead].flat();
  const indent = hang ?? widthOf(first);
  const lines = [first];
  let [line, used] = [first, widthOf(first)];
  for (const [index, word] of (textOf(text).match(/(?:`[^`]*`|\S)+/g) ?? []).entries()) {
    const isFull = index > 0 && used + 1 + word.length > Math.max(width, indent + 30);
    if (isFull) {
      [line, used] = [[" ".repeat(indent)], indent];
      lines.push(line);
    }
    const spaced = index === 0 || isFull ? word : ` ${word}`;
    line.push(...(typeof text === "string" ? withCode(spaced) : [styled(text.style, spaced)]));
    used += spaced.length;
  }
  return lines;
}

function withCode(text: string): Span[] {
  return splitCode(text).map((part, index) => (index % 2 === 1 ? styled("cyan", `\`${part}\``) : part));
}

/** Rows in aligned columns. A row's last cell wraps. */
export function table(rows: Span[][], indent = "  ", widest = MAX_COLUMN): Line[] {
  const filled = rows.map((row) => row.slice(0, row.findLastIndex(textOf) + 1));
  const widths: number[] = [];
  for (const row of filled) {
    for (const [column, cell] of row.slice(0, -1).entries()) {
      widths[column] = Math.min(Math.max(widths[column] ?? 0, textOf(cell).length), widest);
    }
  }
  const padded = (cell: Span, column: number) => [
    cell,
    " ".repeat(Math.max((widths[column] ?? 0) - textOf(cell).length, 0) + 2),
  ];
  return filled.flatMap((row) => prose([indent, ...row.slice(0, -1).flatMap(padded)], row.at(-1) ?? ""));
}

function widthOf(spans: Span[]): number {
  return spans.map(textOf).join("").length;
}

export function positionOf({ file, range }: SourceLocation): string {
  return `${file}:${range.start.line}:${range.start.column}`;
}

/** "a, b and 3 more" */
export function some(names: string[], most: number): string {
  const shown = names.slice(0, most).join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}
