// A line of the user's file, with marks under a range.
import type { SourceFile } from "../../folder/find.ts";
import { decode, type SourceLocation } from "../../node.ts";
import { harmless, type Line, type Style, styled } from "../output.ts";
import { secretLines } from "../secrets.ts";
import { prose } from "./layout.ts";

/** The longest line that is shown whole, and how much of a longer one is shown around the range. */
const SHOWN = { whole: 120, before: 60, marked: 90, after: 40 };

const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\uff01-\uff60]/gu;
const WIDTHLESS = /[\p{Mn}\p{Cf}]/gu;

export interface Mark {
  character: string;
  style: Style;
  label?: string;
}

interface Source {
  lines: string[];
  /** What kind of secret a line holds, by its number. */
  secrets: Map<number, string>;
}

export class Excerpts {
  readonly #bytes: Map<string, Uint8Array>;
  readonly #sources = new Map<string, Source>();

  constructor(files: SourceFile[]) {
    this.#bytes = new Map(files.map(({ name, bytes }) => [name, bytes]));
  }

  /** The first line of a location. `gutter` is the room for its number. */
  show({ file, range: { start, end } }: SourceLocation, gutter: number, mark: Mark): Line[] {
    const { lines, secrets } = this.#source(file);
    const margin = (number = "") => styled("dim", `${number.padStart(gutter)} | `);
    const secret = secrets.get(start.line);
    if (secret) {
      const notice = [
        margin(`${start.line}`),
        styled("dim", `(not shown: the line holds a secret: ${secret})`),
      ];
      return [notice, ...(mark.label ? prose(margin(), mark.label) : [])];
    }
    const line = lines[start.line - 1] ?? "";
    const [before, marked, after] = cut(
      line,
      start.column - 1,
      end.line > start.line ? line.length : end.column - 1,
    );
    const marks = mark.character.repeat(Math.max(widthOf(marked), 1));
    const underline = [margin(), " ".repeat(widthOf(before)), styled(mark.style, marks)];
    return [
      [margin(`${start.line}`), before, marked, after],
      ...(mark.label ? prose([...underline, " "], mark.label, gutter + 3 + widthOf(before)) : [underline]),
    ];
  }

  #source(file: string): Source {
    let source = this.#sources.get(file);
    if (!source) {
      const { text } = decode(this.#bytes.get(file) ?? new Uint8Array());
      source = { lines: text.split(/\r?\n/), secrets: secretLines(text) };
      this.#sources.set(file, source);
    }
    return source;
  }
}

/** The three parts of a line, each as it will be printed. */
function cut(line: string, from: number, to: number): [string, string, string] {
  const visible = (text: string) => harmless(text).replaceAll("\t", "    ");
  if (line.length <= SHOWN.whole)
    return [visible(line.slice(0, from)), visible(line.slice(from, to)), visible(line.slice(to))];
  const head = (text: string, room: number) => (text.length > room ? `${text.slice(0, room)}…` : text);
  const before = from > SHOWN.before ? `…${line.slice(from - SHOWN.before, from)}` : line.slice(0, from);
  const after = head(line.slice(to), SHOWN.after);
  return [visible(before), visible(head(line.slice(from, to), SHOWN.marked)), visible(after)];
}

/** In a terminal's cells. */
function widthOf(text: string): number {
  return [...text.replace(WIDTHLESS, "").replace(WIDE, "..")].length;
}
