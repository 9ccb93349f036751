// kubeplumb check FILE|DIR|- ...
import type { Analysis } from "../../node.ts";
import { count } from "../../views/text.ts";
import type { Flags } from "../arguments.ts";
import { attempt, type Exit, Misuse } from "../exit.ts";
import { readFiles, type SourceFile } from "../files.ts";
import { applySafeFixes, type Mended } from "../fixes.ts";
import { reportPrinter } from "../formats/index.ts";
import { printDiff } from "../formats/patch.ts";
import { complain } from "../output.ts";
import { analyserFor } from "../request.ts";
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

  if (flags.diff) {
    showFixes(files, applySafeFixes(files, analyse));
    return verdict(analyse(files), failing);
  }
  const outcome: { files: SourceFile[]; report: Analysis } = flags.fix
    ? await saveFixes(files, applySafeFixes(files, analyse))
    : { files, report: analyse(files) };
  printReport(outcome.report, outcome.files);
  return verdict(outcome.report, failing);
}

function showFixes(files: SourceFile[], mended: Mended): void {
  for (const { name, before, after } of changes(files, mended)) printDiff(name, before, after);
  complain(`--fix would make ${count(mended.applied.length, "change")}.`);
}

async function saveFixes(files: SourceFile[], mended: Mended): Promise<Mended> {
  for (const { name, before, after } of changes(files, mended)) {
    await attempt("write", name, () => replaceFile(name, before, after));
    for (const { title } of mended.applied.filter(({ file }) => file === name)) {
      complain(`fixed ${name}: ${title}`);
    }
  }
  return mended;
}

function changes(files: SourceFile[], mended: Mended) {
  return files
    .map(({ name, bytes }, index) => ({ name, before: bytes, after: mended.files[index]?.bytes ?? bytes }))
    .filter(({ before, after }) => before !== after);
}
