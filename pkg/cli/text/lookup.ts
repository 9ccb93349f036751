// A lookup query by query, and the way of the one that decides it.
import type { Lookup, LookupStep } from "../../node.ts";
import { HOP_NAMES } from "../../views/wording.ts";
import { type Line, styled } from "../output.ts";
import { heading, paragraphs, prose, table } from "./layout.ts";

const STATUS_STYLES = { resolved: "green", failed: "red", assumed: "yellow" } as const;

/** With `why`, every query's way is shown. */
export function lookupText(lookup: Lookup, why: boolean): Line[] {
  const { name, resolver, status, steps, decidingStep, addresses, queries, because } = lookup;
  const rows = steps.map((step, index) => [
    styled("dim", `${index + 1}.`),
    step.query,
    styled(
      step.outcome === "answer" ? "green" : "dim",
      step.outcome.toUpperCase() + (step.assumed ? " (assumed)" : ""),
    ),
    styled("dim", step.answeredBy && step.answeredBy !== "none" ? `from ${step.answeredBy}` : ""),
    styled("dim", why ? step.because : ""),
  ]);
  const ending = [status, addresses.join(", ")].filter(Boolean).join(": ");
  return paragraphs([
    [
      heading(`Lookup of ${name}`, `${resolver}, ${queries} ${queries === 1 ? "query" : "queries"}`),
      ...table(rows),
      ...prose(["  ", styled(STATUS_STYLES[status], `${ending}. `)], because, 2),
    ],
    ...steps.filter((_, index) => why || index === decidingStep).map(wayText),
  ]);
}

function wayText({ query, hops }: LookupStep): Line[] {
  if (hops.length === 0) return [];
  const stops = hops.flatMap(({ kind, label, because, location, breaks }, index) => [
    [
      "  ",
      breaks ? styled("red", "x ") : "o ",
      `${HOP_NAMES[kind]} `,
      styled("cyan", label),
      styled("dim", location ? `  ${location.file}:${location.range.start.line}` : ""),
      styled("red", breaks ? "  It breaks here." : ""),
    ],
    ...prose(index + 1 < hops.length ? "  | " : "    ", breaks ? because : styled("dim", because)),
  ]);
  return [`  The path of ${query}`, ...stops];
}
