import { isContent, type LineOverride } from "../../pkg/views/editor/overrides.ts";
import type { WorkFile } from "./workspace.ts";

/**
 * A file's overrides in another version of its text, which came about outside the editor. Each goes to
 * those of its lines that are found again beyond doubt, and is dropped if there are none.
 */
export function movedOverrides({ text, overrides }: WorkFile, newText: string): LineOverride[] {
  if (overrides.length === 0 || text === newText) return overrides;
  const moves = movedLines(text, newText);
  return overrides.flatMap(({ line, lastLine, readAs }) => {
    const own = moves.slice(line - 1, lastLine).filter((move) => move.isContent);
    const found = (lastLine ? own : own.slice(0, 1)).flatMap((move) => move.to ?? []).sort((a, b) => a - b);
    return found[0] ? [{ line: found[0], lastLine: found.at(-1), readAs }] : [];
  });
}

/** A line is found again if both texts have it equally often. */
function movedLines(text: string, newText: string): { isContent: boolean; to?: number }[] {
  const moves: ReturnType<typeof movedLines> = [];
  const after = lineNumbers(newText);
  for (const [line, numbers] of lineNumbers(text)) {
    const places = after.get(line);
    for (const [turn, number] of numbers.entries()) {
      const to = places?.length === numbers.length ? places[turn] : undefined;
      moves[number - 1] = { isContent: isContent(line), to };
    }
  }
  return moves;
}

function lineNumbers(text: string): Map<string, number[]> {
  const numbers = new Map<string, number[]>();
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const known = numbers.get(line);
    if (known) known.push(index + 1);
    else numbers.set(line, [index + 1]);
  }
  return numbers;
}
