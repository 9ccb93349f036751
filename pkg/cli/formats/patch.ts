// A unified diff, which `patch -p1` and `git apply` take.
import { posix } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { decode } from "../../node.ts";
import { printPatch, type Style } from "../output.ts";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

export function printDiff(name: string, before: Uint8Array, after: Uint8Array): void {
  const [from, to] = [posix.join("a", name), posix.join("b", name)];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(from, to, textOf(before), textOf(after), undefined, undefined, options);
  const lines = patch.split("\n").slice(0, -1);
  printPatch(lines.map((text) => ({ text, style: STYLES[text.charAt(0)] })));
}

function textOf(bytes: Uint8Array): string {
  const { text, hasByteOrderMark } = decode(bytes);
  return hasByteOrderMark ? `\ufeff${text}` : text;
}
