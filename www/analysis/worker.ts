/** The only place where the page runs the module, so that typing never waits for it. */

import {
  type Analysis,
  type AnalysisRequest,
  collectPlan,
  decode,
  init,
  redact,
  rules,
} from "../../pkg/index.ts";
import { analyzeLeniently, type Refusals } from "./lenient.ts";

export interface Outcome {
  report: Analysis;
  refused: Refusals;
  /** Each file name or field that holds a secret, and its blanked form. The report repeats those as given. */
  blanks: [given: string, blanked: string][];
}

const METHODS = { check, collectPlan, decode, redact, rules };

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

function check(request: AnalysisRequest): Outcome {
  const { files, baseline = [], ...options } = request;
  const given = [...[...files, ...baseline].flatMap((file) => file.name ?? []), ...stringsIn(options)];
  const blanks: Outcome["blanks"] = given.map((text) => [text, redact(text).text]);
  return { ...analyzeLeniently(request), blanks: blanks.filter(([text, blanked]) => text !== blanked) };
}

function stringsIn(data: unknown): string[] {
  if (typeof data === "string") return [data];
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(stringsIn) : [];
}
