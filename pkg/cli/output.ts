// Everything that is printed passes through here, so that users' text stays text.
import { fstatSync, writeFileSync } from "node:fs";
import { choose } from "./arguments.ts";
import { Exit, reasonOf } from "./exit.ts";

const STYLES = { bold: "1", dim: "2", red: "1;31", green: "32", yellow: "1;33", blue: "1;34", cyan: "36" };

export type Style = keyof typeof STYLES;

/** Colour travels beside the text, never in it, so any escape code in a string is the user's. */
export type Span = string | { text: string; style: Style };
export type Line = string | Span[];

/** Control characters but the tab, line and paragraph separators, and marks that reorder text. */
const UNPRINTABLE = /(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** The first character of `::error::` after any indent, or of `##[error]` or `##vso[` anywhere. */
const WORKFLOW_COMMAND = /:(?=:[a-z][\w-]*(?:\s|::))(?<=^\s*:)|#(?=#(?:vso)?\[)/giu;

/** A cheap search for where either of those can stand in JSON, which has escaped the ASCII controls. */
const SUSPECT_IN_JSON = /[\u007f-\uffff]+|##(?:vso)?\[/gi;

/** How text is printed. A pipe gets whole lines, so that `grep` finds whole sentences. */
export const terminal: { color: boolean; width?: number } = { color: false };

let isOutputLost = false;

export function setUpOutput(when: string | undefined): void {
  const choice = choose("color", when, ["auto", "always", "never"]);
  const { NO_COLOR, TERM } = process.env;
  const { isTTY = false, columns } = process.stdout;
  terminal.color = choice === "auto" ? isTTY && !NO_COLOR && TERM !== "dumb" : choice === "always";
  if (isTTY) terminal.width = Math.min(columns || 80, 110);
  for (const stream of [process.stdout, process.stderr]) stream.on("error", loseOutput);
  process.on("exit", () => {
    if (isOutputLost) process.exitCode = Exit.Unusable;
  });
}

/** Node's own stream to a file takes a short write, as on a full disk, for a whole one. */
function write(stream: typeof process.stdout | typeof process.stderr, text: string): void {
  try {
    if (fstatSync(stream.fd).isFile()) writeFileSync(stream.fd, text);
    else stream.write(text);
  } catch (error) {
    loseOutput(error);
  }
}

function loseOutput(error: unknown): void {
  // A reader such as `head` may leave early. The verdict still stands.
  if (isOutputLost || (error as NodeJS.ErrnoException).code === "EPIPE") return;
  isOutputLost = true;
  complain(`cannot write the output: ${reasonOf(error)}.`);
}

export const styled = (style: Style, text: string): Span => ({ text, style });

export const textOf = (span: Span): string => (typeof span === "string" ? span : span.text);

export function print(lines: Line[]): void {
  printRendered(renderLines(lines, terminal.color));
}

/** For text that is `harmless` already, apart from the colours and the workflow commands that we mean. */
export function printRendered(text: string): void {
  write(process.stdout, text);
}

export function renderLines(lines: Line[], hasColor: boolean): string {
  return lines.map((line) => `${render(line, hasColor)}\n`).join("");
}

/** For a patch, whose lines must keep the carriage return at their end. */
export function printPatch(lines: { text: string; style?: Style }[]): void {
  const rendered = lines.map(({ text, style }) => {
    const bare = text.replace(/\r$/, "");
    return `${render(style ? [styled(style, bare)] : bare, terminal.color)}${text.slice(bare.length)}\n`;
  });
  write(process.stdout, rendered.join(""));
}

/** JSON reads these escapes back as the characters themselves, so nothing is lost. */
export function renderJson(value: unknown): string {
  // No line of JSON starts with a colon, and the only raw line feeds are those between lines.
  return `${JSON.stringify(value, null, 2).replace(SUSPECT_IN_JSON, harmless)}\n`;
}

export function complain(message: string): void {
  write(process.stderr, `kubeplumb: ${harmless(message)}\n`);
}

/** Spells out, as `\u001b`, each character that a terminal or a CI runner would act on. */
export function harmless(text: string): string {
  const spell = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNPRINTABLE, spell).replace(WORKFLOW_COMMAND, spell);
}

function render(line: Line, hasColor: boolean): string {
  const spans = typeof line === "string" ? [line] : line;
  // A command could be split over several spans, so the whole line is judged first.
  const plain = spans.map(textOf).join("");
  const safe = harmless(plain);
  if (!hasColor || safe !== plain) return safe;
  return spans
    .map((span) => (typeof span === "string" ? span : `\x1b[${STYLES[span.style]}m${span.text}\x1b[0m`))
    .join("");
}
