/** The first example's report, which the build puts into the page to show while the module loads. */

import type { Analysis, AnalysisRequest, RulePage } from "../../pkg/index.ts";
import type { Outcome } from "./worker.ts";

export interface Opening {
  request: AnalysisRequest;
  report: Analysis;
  /** The pages of the rules that it reports. */
  rules: RulePage[];
}

declare const OPENING: Opening;

const { request: asked, report, rules } = OPENING;

export const OPENING_RULES = rules;

/** Only for the very files that it is of. With other options it stands in, so that their fields stay. */
export function openingOutcome(
  request: AnalysisRequest,
): { outcome: Outcome; isCurrent: boolean } | undefined {
  if (JSON.stringify(request.files) !== JSON.stringify(asked.files)) return undefined;
  const isCurrent = JSON.stringify(request) === JSON.stringify(asked);
  return { outcome: { report, refused: {}, blanks: [] }, isCurrent };
}
