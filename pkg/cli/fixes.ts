// Applies the safe fixes in memory, in each file's own encoding.
import type { SourceFile } from "../folder/find.ts";
import type { Analysis, Decoded, Edit, Fix, TextPosition } from "../node.ts";
import { applyEdits, decode } from "../node.ts";

/** One fix can uncover another, or wait for a neighbour. Fixes that undid each other would never end. */
const MAX_ROUNDS = 10;

export type Recheck = (files: SourceFile[]) => Analysis;

export interface Mended {
  files: SourceFile[];
  applied: Fix[];
  report: Analysis;
  /** Why a file keeps its faults, by its name. */
  failures: Map<string, string>;
}

export function applySafeFixes(files: SourceFile[], analyse: Recheck): Mended {
  const mended: Mended = { files, applied: [], report: analyse(files), failures: new Map() };
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const fixes = compatibleFixes(mended.report).filter(({ file }) => !mended.failures.has(file));
    if (fixes.length === 0) break;
    mended.files = mended.files.map((file) => {
      const own = fixes.filter((fix) => fix.file === file.name);
      if (own.length === 0) return file;
      const bytes = edited(
        file.bytes,
        own.flatMap(({ edits }) => edits),
      );
      if (bytes === undefined) {
        const { encoding } = decode(file.bytes);
        mended.failures.set(
          file.name,
          `cannot fix \`${file.name}\`: saving it as ${encoding} would alter other text.`,
        );
        return file;
      }
      mended.applied.push(...own);
      return { ...file, bytes };
    });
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

/** Undefined where the bytes outside the edits would not come back as they are. */
function edited(bytes: Uint8Array, edits: Edit[]): Uint8Array | undefined {
  const before = decode(bytes);
  const text = applyEdits(before.text, edits);
  const after = encode({ ...before, text });
  return before.isText && encode(before).equals(bytes) && decode(after).text === text ? after : undefined;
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
