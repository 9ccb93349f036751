// Checks a set of files, wherever they came from.
import type { Analysis, AnalysisRequest, Override } from "../node.ts";
import { analyzeWithProgress } from "./core.ts";
import type { FileSet, Progress } from "./find.ts";

export interface CheckOptions extends Omit<AnalysisRequest, "files" | "config" | "unreadable"> {
  /** The `overrides` of the file with this name. */
  overridesOf?: (name: string) => Override[];
  onProgress?: (progress: Progress) => void;
}

/**
 * Gives the report that `analyze` gives for these files.
 * @throws {TypeError} for a malformed option.
 */
export function checkFiles({ files, config, skipped }: FileSet, options: CheckOptions = {}): Analysis {
  const { overridesOf, onProgress, ...request } = options;
  const inputs = files.map(({ name, bytes, found }) => ({
    name,
    text: bytes,
    found,
    overrides: overridesOf?.(name),
  }));
  const onFile = (done: number) => onProgress?.({ step: "checking", done, total: files.length });
  return analyzeWithProgress({ ...request, config, unreadable: skipped?.unreadable, files: inputs }, onFile);
}
