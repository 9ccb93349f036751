// A derived value as a table's row, with where it came from.
import type { Fact } from "../../node.ts";
import { placeName } from "../../views/wording.ts";
import { type Span, styled } from "../output.ts";

/** The value, then its origin; with `why`, its reason too. */
export function factCells(
  { value, origin, because, location }: Fact<string | string[]>,
  why: boolean,
): Span[] {
  const source = origin === "set" && location ? placeName(location) : origin;
  const cells = [[value].flat().join(", "), styled(origin === "assumed" ? "yellow" : "dim", source)];
  return why ? [...cells, styled("dim", because)] : cells;
}
