// A unified diff, which `patch -p1` and `git apply` take.
import { posix } from "node:path";
import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { decode } from "../../node.ts";
import { complain, printPatch, type Style } from "../output.ts";
import { secretLines } from "../secrets.ts";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

export function printDiff(name: string, before: Uint8Array, after: Uint8Array): void {
  const [from, to] = [posix.join("a", name), posix.join("b", name)];
  const original = textOf(before);
  const patch = structuredPatch(from, to, original, textOf(after), undefined, undefined, { context: 3 });
  warnOfSecrets(name, original, patch.hunks);
  const lines = formatPatch(patch, FILE_HEADERS_ONLY).split("\n").slice(0, -1);
  printPatch(lines.map((text) => ({ text, style: STYLES[text.charAt(0)] })));
}

/** A patch with a blank in it would not apply, so its secrets stay. */
function warnOfSecrets(name: string, original: string, hunks: StructuredPatchHunk[]): void {
  const secrets = secretLines(original);
  for (const { oldStart, oldLines } of hunks) {
    for (let line = oldStart; line < oldStart + oldLines; line += 1) {
      const what = secrets.get(line);
      if (!what) continue;
      complain(`the patch shows a secret from \`${name}\`: ${what} on line ${line}. Keep it out of logs.`);
      return;
    }
  }
}

function textOf(bytes: Uint8Array): string {
  const { text, hasByteOrderMark } = decode(bytes);
  return hasByteOrderMark ? `\ufeff${text}` : text;
}
