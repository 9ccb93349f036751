// The report is free of secrets. This is for the two outputs that quote a file itself: excerpts and patches.
import { redact } from "../node.ts";

/** What kind of secret each line holds a part of, by the line's number. */
export function secretLines(text: string): Map<number, string> {
  const lines = new Map<number, string>();
  for (const { what, line, endLine } of redact(text).blanked) {
    for (let number = line; number <= endLine; number += 1) lines.set(number, what);
  }
  return lines;
}
