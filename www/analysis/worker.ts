/** The only place where the page runs the module, so that typing never waits for it. */

import {
  type Analysis,
  type AnalysisRequest,
  analyze,
  decode,
  init,
  redact,
  rules,
} from "../../pkg/index.ts";

export interface Outcome {
  report: Analysis;
  /** Why each option was left out, by its name in the request. */
  refused: Record<string, string>;
}

const METHODS = { load: () => {}, check, decode, redact, rules };

export type Methods = typeof METHODS;

export interface Call {
  id: number;
  method: keyof Methods;
  parameters: unknown[];
}

export type Reply = { id: number; result: unknown } | { id: number; error: string };

self.onmessage = async ({ data: { id, method, parameters } }: MessageEvent<Call>) => {
  try {
    await init();
    self.postMessage({ id, result: Reflect.apply(METHODS[method], undefined, parameters) } satisfies Reply);
  } catch (error) {
    self.postMessage({ id, error: error instanceof Error ? error.message : String(error) } satisfies Reply);
  }
};

/** A half-typed option must not blank the results, so the text is checked without it. */
function check(request: AnalysisRequest): Outcome {
  try {
    return { report: analyze(request), refused: {} };
  } catch (error) {
    const [, option = "", problem = ""] =
      (error instanceof TypeError && /^(\w+)\S*: (.*)/s.exec(error.message)) || [];
    if (option === "files" || !(option in request)) throw error;
    const rest = { ...request };
    Reflect.deleteProperty(rest, option);
    const { report, refused } = check(rest);
    return { report, refused: { ...refused, [option]: problem } };
  }
}
