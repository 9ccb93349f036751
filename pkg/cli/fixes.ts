// Applies the safe fixes in memory, in each file's own encoding.
import type { Analysis, Decoded, Edit, Fix, TextPosition } from "../node.ts";
import { applyEdits, decode } from "../node.ts";
import { Misuse } from "./exit.ts";
import type { SourceFile } from "./files.ts";
import type { Analyser } from "./request.ts";

/** One fix can uncover another, or wait for a neighbour. Fixes that undid each other would never end. */
const MAX_ROUNDS = 10;

export interface Mended {
  files: SourceFile[];
  applied: Fix[];
  report: Analysis;
}

export function applySafeFixes(files: SourceFile[], analyse: Analyser): Mended {
  const mended: Mended = { files, applied: [], report: analyse(files) };
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const fixes = compatibleFixes(mended.report);
    if (fixes.length === 0) break;
    mended.files = mended.files.map((file) => {
      const edits = fixes.flatMap((fix) => (fix.file === file.name ? fix.edits : []));
      return edits.length > 0 ? edited(file, edits) : file;
    });
    mended.applied.push(...fixes);
    mended.report = analyse(mended.files);
  }
  return mended;
}

/** Edits that so much as touch are kept apart: two fixes may both add the same missing parent key. */
function compatibleFixes({ diagnostics }: Analysis): Fix[] {
  const isBefore = (a: TextPosition, b: TextPosition) => (a.line - b.line || a.column - b.column) < 0;
  const touch = (a: Edit, b: Edit) =>
    !isBefore(a.range.end, b.range.start) && !isBefore(b.range.end, a.range.start);
  const clash = (a: Fix, b: Fix) =>
    a.file === b.file && a.edits.some((edit) => b.edits.some((other) => touch(edit, other)));

  const chosen: Fix[] = [];
  for (const { fix } of diagnostics) {
    if (fix?.safe && !chosen.some((other) => clash(fix, other))) chosen.push(fix);
  }
  return chosen;
}

function edited({ name, bytes }: SourceFile, edits: Edit[]): SourceFile {
  const before = decode(bytes);
  const text = applyEdits(before.text, edits);
  const after = encode({ ...before, text });
  if (!encode(before).equals(bytes) || decode(after).text !== text) {
    throw new Misuse(`cannot fix \`${name}\`: saving it as ${before.encoding} would alter other text.`);
  }
  return { name, bytes: after };
}

function encode({ text, encoding, hasByteOrderMark }: Decoded): Buffer {
  const mark = hasByteOrderMark ? "\ufeff" : "";
  switch (encoding) {
    case "utf-8":
      return Buffer.from(mark + text);
    case "utf-16le":
      return Buffer.from(mark + text, "utf16le");
    case "utf-16be":
      return Buffer.from(mark + text, "utf16le").swap16();
    case "latin1":
      return Buffer.concat([Buffer.from(mark), Buffer.from(text, "latin1")]);
  }
}
