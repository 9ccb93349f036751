// The module's functions that only a run over files needs.
import { call } from "../instance.ts";
import type { Analysis, AnalysisRequest, Choice, InputFile, Listing } from "../node.ts";
import * as wasm from "../wasm/kubeplumb.js";
import "../node.ts";

export const chooseEntries = (listing: Listing): Choice[] => call(() => wasm.chooseEntries(listing));

export const canMatter = (file: InputFile): boolean => call(() => wasm.canMatter(file));

/** Pages that stay unused take no memory. */
export const reserve = (bytes: number): void => call(() => wasm.reserve(bytes));

/** `onFile` is told how many files have been parsed. */
export function analyzeWithProgress(request: AnalysisRequest, onFile: (done: number) => void): Analysis {
  return call(() => wasm.analyzeWithProgress(request, onFile));
}
