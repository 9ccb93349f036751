// kubeplumb check FILE|DIR|- ...
import { count } from "../../views/text.ts";
import type { Flags } from "../arguments.ts";
import { attempt, Exit, Misuse } from "../exit.ts";
import { readFiles, type SourceFile } from "../files.ts";
import { applySafeFixes, type Mended } from "../fixes.ts";
import { reportPrinter } from "../formats/index.ts";
import { printDiff } from "../formats/patch.ts";
import { complain } from "../output.ts";
import { type Analyser, analyserFor } from "../request.ts";
import { replaceFile } from "../save.ts";
import { reportText } from "../text/report.ts";
import { failingSeverities, verdict } from "../verdict.ts";

export async function check(paths: string[], flags: Flags): Promise<Exit> {
  if (flags.diff && flags.format) throw new Misuse("--diff prints a patch, so it takes no --format.");
  if (flags.fix && !flags.diff && paths.includes("-")) {
    throw new Misuse("--fix cannot write to standard input. --diff shows the fixes.");
  }
  const failing = failingSeverities(flags);
  const printReport = reportPrinter(flags, reportText);
  const analyse = await analyserFor(flags);
  const files = await readFiles(paths);

  if (!flags.diff && !flags.fix) {
    const report = analyse(files);
    printReport(report, files);
    return verdict(report, failing);
  }
  const mended = applySafeFixes(files, analyse);
  if (flags.diff) {
    showFixes(files, mended);
  } else {
    await saveFixes(files, mended, analyse);
    printReport(mended.report, mended.files);
  }
  for (const failure of mended.failures.values()) complain(failure);
  const status = verdict(flags.diff ? analyse(files) : mended.report, failing);
  return mended.failures.size > 0 ? Exit.Unusable : status;
}

function showFixes(files: SourceFile[], mended: Mended): void {
  for (const { name, before, after } of changes(files, mended)) printDiff(name, before, after);
  complain(`--fix would make ${count(mended.applied.length, "change")}.`);
}

/** Leaves `mended` as the files are on disk: one that could not be written keeps its text and its findings. */
async function saveFixes(files: SourceFile[], mended: Mended, analyse: Analyser): Promise<void> {
  for (const { name, before, after } of changes(files, mended)) {
    try {
      await attempt("write", name, () => replaceFile(name, before, after));
    } catch (error) {
      if (!(error instanceof Misuse)) throw error;
      mended.failures.set(name, error.message);
      mended.files = mended.files.map((file) => (file.name === name ? { name, bytes: before } : file));
      continue;
    }
    for (const { title } of mended.applied.filter(({ file }) => file === name)) {
      complain(`fixed ${name}: ${title}`);
    }
  }
  if (mended.failures.size > 0) mended.report = analyse(mended.files);
}

function changes(files: SourceFile[], mended: Mended) {
  return files
    .map(({ name, bytes }, index) => ({ name, before: bytes, after: mended.files[index]?.bytes ?? bytes }))
    .filter(({ before, after }) => before !== after);
}
