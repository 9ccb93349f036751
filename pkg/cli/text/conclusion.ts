// For a failure in the input: its likeliest cause, what it is not, and what to run next.
import type { Analysis } from "../../node.ts";
import { CONCLUSION_WORDS, conclusionTitle } from "../../views/wording.ts";
import { type Line, styled } from "../output.ts";
import { heading, positionOf, prose } from "./layout.ts";

export function conclusionText({ conclusion, diagnostics }: Analysis): Line[] {
  if (!conclusion) return [];
  const { cause, ruledOut, open, next } = conclusion;
  const finding = cause?.diagnostic === undefined ? undefined : diagnostics[cause.diagnostic];
  const help = finding ? finding.help : cause && CONCLUSION_WORDS.guess;
  return [
    heading(conclusionTitle(conclusion), finding && positionOf(finding.location)),
    ...(cause ? prose("  ", cause.text) : []),
    ...(help ? prose("  ", help) : []),
    ...list(CONCLUSION_WORDS.ruledOut, ruledOut),
    ...list(cause ? CONCLUSION_WORDS.alsoPossible : CONCLUSION_WORDS.possible, open),
    // A command is never wrapped, so that it can be copied.
    ...(next
      ? [heading(CONCLUSION_WORDS.next), ["  ", styled("cyan", next.command)], ...prose("  ", next.tells)]
      : []),
  ];
}

/** For the end of a long report, where a terminal has scrolled to. */
export function causeReminder({ conclusion }: Analysis): Line[] {
  if (!conclusion?.cause) return [];
  return prose(styled("bold", `${conclusionTitle(conclusion)}: `), conclusion.cause.text, 2);
}

function list(title: string, items: string[]): Line[] {
  return items.length > 0 ? [heading(title), ...items.flatMap((item) => prose("  - ", item))] : [];
}
