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
    const { kept, problems } = withoutRefused(option, Reflect.get(request, option), problem);
    if (problems.length === 0) throw error;
    const { report, refused } = analyzeLeniently({ ...request, [option]: kept });
    return { report, refused: { ...refused, [option]: problems } };
  }
}

function withoutRefused(
  option: string,
  given: unknown,
  problem: string,
): { kept: unknown; problems: string[] } {
  if (Array.isArray(given)) return sift(given, (entry) => ({ [option]: [entry] }));
  if (typeof given !== "object" || given === null) return { kept: undefined, problems: [problem] };
  const { kept, problems } = sift(Object.entries(given), (entry) => ({
    [option]: Object.fromEntries([entry]),
  }));
  return { kept: Object.fromEntries(kept), problems };
}

/** The core names only the first bad entry, so each is tried alone. */
function sift<T>(entries: T[], alone: (entry: T) => object): { kept: T[]; problems: string[] } {
  const kept: T[] = [];
  const problems: string[] = [];
  for (const entry of entries) {
    try {
      analyze({ files: [], ...alone(entry) });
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
