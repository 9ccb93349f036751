// kubeplumb diff OLD NEW
import { withFolderBaseline } from "../../folder/baseline.ts";
import type { FileSet } from "../../folder/find.ts";
import { disk } from "../../folder/tree.ts";
import type { Flags } from "../arguments.ts";
import { attempt, type Exit, Misuse } from "../exit.ts";
import { readFiles } from "../files.ts";
import { reportPrinter } from "../printer.ts";
import { analyserFor } from "../request.ts";
import { exitStatus, failingSeverities } from "../verdict.ts";

export async function diff([old, now, ...rest]: string[], flags: Flags): Promise<Exit> {
  if (old === undefined || now === undefined || rest.length > 0) {
    throw new Misuse("give the old and the new file or folder, as in `kubeplumb diff old.yaml new.yaml`.");
  }
  if (old === "-" && now === "-") throw new Misuse("only one of the two can be standard input.");
  const failing = failingSeverities(flags);
  const printReport = reportPrinter(flags, { changesOnly: !flags.all && !flags.why });
  const analyse = await analyserFor(flags);
  const files = await readBoth(old, now, flags);
  const report = analyse(files);
  printReport(report, files);
  return exitStatus(report, failing, files);
}

async function readBoth(old: string, now: string, flags: Flags): Promise<FileSet> {
  const isFolder = (path: string) => path !== "-" && attempt("read", path, () => disk.isFolder(path));
  const [isOldFolder, isNewFolder] = [await isFolder(old), await isFolder(now)];
  const set = await readFiles([now], flags);
  if (isOldFolder && isNewFolder) return withFolderBaseline(set, old, now, flags);

  const { files } = await readFiles([old], { exclude: flags.exclude, "no-config": true });
  const [was, is] = [files[0], set.files[0]];
  // Terraform is known by its file's name, so a description keeps its own.
  if (isOldFolder || isNewFolder || !was || !is || was.name.endsWith(".tf") !== is.name.endsWith(".tf")) {
    return { ...set, baseline: files };
  }
  return { ...set, baseline: [{ ...was, name: is.name, origin: was.name }] };
}
