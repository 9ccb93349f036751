// What keeps a verdict from being clean, besides errors and warnings.
import type { Analysis, Gap } from "../../node.ts";
import { placeName } from "../../views/wording.ts";
import { type Line, styled } from "../output.ts";
import { heading, prose } from "./layout.ts";

/** The short form lists this many. */
const MAX_GAPS = 5;

export function gapsText({ gaps, omitted }: Analysis, isShort: boolean): Line[] {
  if (gaps.length === 0) return [];
  const shown = isShort ? gaps.slice(0, MAX_GAPS) : gaps;
  const rest = gaps.length - shown.length + omitted.gaps;
  return [
    heading("Left open"),
    ...shown.flatMap((gap, index) => gapText(gap, shown[index + 1])),
    ...(rest > 0 ? [`  and ${rest} more`] : []),
  ];
}

/** Advice that the next one shares is given after that one. */
function gapText({ what, toAdd, location }: Gap, next?: Gap): Line[] {
  return [
    ...prose("  - ", location ? `${placeName(location)}: ${what}` : what),
    ...(toAdd === next?.toAdd ? [] : prose("    ", styled("dim", toAdd))),
  ];
}
