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

let hasColor = false;
let isOutputLost = false;

export function setUpOutput(when: string | undefined): void {
  const choice = choose("color", when, ["auto", "always", "never"]);
  const { NO_COLOR, TERM } = process.env;
  hasColor = choice === "auto" ? process.stdout.isTTY && !NO_COLOR && TERM !== "dumb" : choice === "always";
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
  write(process.stdout, lines.map((line) => `${render(line)}\n`).join(""));
}

/** For a patch, whose lines must keep the carriage return at their end. */
export function printPatch(lines: { text: string; style?: Style }[]): void {
  const rendered = lines.map(({ text, style }) => {
    const bare = text.replace(/\r$/, "");
    return `${render(style ? [styled(style, bare)] : bare)}${text.slice(bare.length)}\n`;
  });
  write(process.stdout, rendered.join(""));
}

/** JSON reads these escapes back as the characters themselves, so nothing is lost. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).split("\n"));
}

/** For the workflow commands that we mean. Their data must already be `harmless`. */
export function printCommands(commands: string[]): void {
  write(process.stdout, commands.map((command) => `${command}\n`).join(""));
}

export function complain(message: string): void {
  write(process.stderr, `kubeplumb: ${harmless(message)}\n`);
}

/** Spells out, as `\u001b`, each character that a terminal or a CI runner would act on. */
export function harmless(text: string): string {
  const spell = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNPRINTABLE, spell).replace(WORKFLOW_COMMAND, spell);
}

function render(line: Line): string {
  const spans = typeof line === "string" ? [line] : line;
  // A command could be split over several spans, so the whole line is judged first.
  const plain = spans.map(textOf).join("");
  const safe = harmless(plain);
  if (!hasColor || safe !== plain) return safe;
  return spans
    .map((span) => (typeof span === "string" ? span : `\x1b[${STYLES[span.style]}m${span.text}\x1b[0m`))
    .join("");
}
