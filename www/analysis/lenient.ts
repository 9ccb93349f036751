/** A half-typed option must not blank the results, so the text is checked without it. */

import { type Analysis, type AnalysisRequest, analyze } from "../../pkg/index.ts";

/** Why an option, or each of some entries of its list, was left out, by its name in the request. */
export type Refusals = Record<string, string[]>;

export function analyzeLeniently(request: AnalysisRequest): { report: Analysis; refused: Refusals } {
  try {
    return { report: analyze(request), refused: {} };
  } catch (error) {
    const refusal = refusalIn(error);
    if (!refusal || ["files", "baseline"].includes(refusal.option) || !(refusal.option in request))
      throw error;
    const { option, problem } = refusal;
    const given: unknown = Reflect.get(request, option);
    const { kept, problems } = Array.isArray(given)
      ? sift(option, given)
      : { kept: undefined, problems: [problem] };
    if (problems.length === 0) throw error;
    const { report, refused } = analyzeLeniently({ ...request, [option]: kept });
    return { report, refused: { ...refused, [option]: problems } };
  }
}

/** The core names only a list's first bad entry, so each is tried alone. */
function sift(option: string, entries: unknown[]): { kept: unknown[]; problems: string[] } {
  const kept: unknown[] = [];
  const problems: string[] = [];
  for (const entry of entries) {
    try {
      analyze({ files: [], [option]: [entry] });
      kept.push(entry);
    } catch (error) {
      const refusal = refusalIn(error);
      if (!refusal) throw error;
      problems.push(refusal.problem);
    }
  }
  return { kept, problems };
}

function refusalIn(error: unknown): { option: string; problem: string } | undefined {
  const [, option, problem] = (error instanceof TypeError && /^(\w+)\S*: (.*)/s.exec(error.message)) || [];
  return option && problem ? { option, problem } : undefined;
}
