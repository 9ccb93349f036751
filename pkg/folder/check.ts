// Checks a set of files, wherever they came from.
import type { Analysis, AnalysisRequest, Override } from "../node.ts";
import { analyzeWithProgress, reserve } from "./core.ts";
import type { BaselineFile, FileSet, Progress, SourceFile } from "./find.ts";

/** A little more than an analysis usually takes. */
const MEMORY_PER_BYTE = 24;
const MEMORY_PER_FILE = 4096;
const MOST_RESERVED = 1.75 * 2 ** 30;

export interface CheckOptions extends Omit<AnalysisRequest, "files" | "config" | "unreadable"> {
  /** The `overrides` of the file with this name. */
  overridesOf?: (name: string) => Override[];
  onProgress?: (progress: Progress) => void;
}

/**
 * Gives the report that `analyze` gives for these files.
 * @throws {TypeError} for a malformed option.
 */
export function checkFiles(set: FileSet, options: CheckOptions = {}): Analysis {
  const { files, config, skipped, baseline } = set;
  const { overridesOf, onProgress, ...rest } = options;
  const input = ({ name, bytes, found }: SourceFile) => ({
    name,
    text: bytes,
    found,
    overrides: overridesOf?.(name),
  });
  const request = { ...rest, config, unreadable: skipped?.unreadable, files: files.map(input) };
  const onFile = (done: number) => onProgress?.({ step: "checking", done, total: files.length });
  const cost = ({ bytes }: SourceFile) => bytes.length * MEMORY_PER_BYTE + MEMORY_PER_FILE;
  const needed = [...files, ...(baseline ?? [])].reduce((sum, file) => sum + cost(file), 0);
  reserve(Math.min(needed, MOST_RESERVED));
  if (!baseline) return analyzeWithProgress(request, onFile);
  return withOrigins(analyzeWithProgress({ ...request, baseline: baseline.map(input) }, onFile), baseline);
}

function withOrigins(report: Analysis, baseline: BaselineFile[]): Analysis {
  const origins = new Map(baseline.map(({ name, origin }) => [name, origin]));
  const lines = report.diagnostics.flatMap(({ before }) => before ?? []);
  for (const place of [...lines, ...(report.baseline?.goneClusters ?? [])]) {
    place.file = origins.get(place.file) ?? place.file;
  }
  return report;
}
