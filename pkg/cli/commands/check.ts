// kubeplumb check FILE|DIR|- ...

import { withGitBaseline } from "../../folder/baseline.ts";
import type { SourceFile } from "../../folder/find.ts";
import { count } from "../../views/text.ts";
import type { Flags } from "../arguments.ts";
import { attempt, Exit, Misuse } from "../exit.ts";
import { readFiles } from "../files.ts";
import { applySafeFixes, type Mended, type Recheck } from "../fixes.ts";
import { printDiff } from "../formats/patch.ts";
import { complain } from "../output.ts";
import { isBriefEnough, reportPrinter } from "../printer.ts";
import { analyserFor } from "../request.ts";
import { replaceFile } from "../save.ts";
import { exitStatus, failingSeverities, hasConfigFault } from "../verdict.ts";

export async function check(paths: string[], flags: Flags): Promise<Exit> {
  if (flags.diff && flags.format) throw new Misuse("--diff prints a patch, so it takes no --format.");
  if (flags.fix && !flags.diff && paths.includes("-")) {
    throw new Misuse("--fix cannot write to standard input. --diff shows the fixes.");
  }
  if (flags["only-new"] && flags.base === undefined) throw new Misuse("--only-new needs --base.");
  if (flags.base !== undefined && paths.includes("-")) {
    throw new Misuse("--base finds files by their paths. For standard input, use `kubeplumb diff OLD -`.");
  }
  const failing = failingSeverities(flags);
  const printReport = reportPrinter(flags);
  const analyseSet = await analyserFor(flags);
  const found = await readFiles(paths, flags);
  const set = flags.base === undefined ? found : withGitBaseline(found, paths, flags.base, flags);
  const { files } = set;
  const analyse: Recheck = (files) => analyseSet({ ...set, files }, { brief: isBriefEnough(flags, set) });

  if (!flags.diff && !flags.fix) {
    const report = analyse(files);
    printReport(report, set);
    return exitStatus(report, failing, set);
  }
  const mended = applySafeFixes(files, analyse);
  if (flags.diff && !hasConfigFault(mended.report)) {
    showFixes(files, mended);
  } else {
    await saveFixes(files, mended, analyse);
    printReport(mended.report, { ...set, files: mended.files });
  }
  for (const failure of mended.failures.values()) complain(failure);
  const status = exitStatus(flags.diff ? analyse(files) : mended.report, failing, set);
  return mended.failures.size > 0 ? Exit.Unusable : status;
}

function showFixes(files: SourceFile[], mended: Mended): void {
  for (const { name, before, after } of changes(files, mended)) printDiff(name, before, after);
  complain(`--fix would make ${count(mended.applied.length, "change")}.`);
}

/** Leaves `mended` as the files are on disk: one that could not be written keeps its text and its findings. */
async function saveFixes(files: SourceFile[], mended: Mended, analyse: Recheck): Promise<void> {
  for (const { name, before, after } of changes(files, mended)) {
    try {
      await attempt("write", name, () => replaceFile(name, before, after));
    } catch (error) {
      if (!(error instanceof Misuse)) throw error;
      mended.failures.set(name, error.message);
      mended.files = mended.files.map((file) => (file.name === name ? { ...file, bytes: before } : file));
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
