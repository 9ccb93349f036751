// kubeplumb resolve NAME FILE ...
import type { Flags } from "../arguments.ts";
import { Exit, Misuse } from "../exit.ts";
import { readFiles } from "../files.ts";
import { reportPrinter } from "../formats/index.ts";
import { analyserFor } from "../request.ts";
import { lookupText } from "../text/report.ts";
import { failingSeverities, verdict } from "../verdict.ts";

export async function resolve([name, ...paths]: string[], flags: Flags): Promise<Exit> {
  if (!name || paths.length === 0) {
    throw new Misuse("give a name and then files, as in `kubeplumb resolve db.prod resolv.conf`.");
  }
  const failing = failingSeverities(flags);
  const printReport = reportPrinter(flags, lookupText);
  const analyse = await analyserFor({ ...flags, lookup: [name, ...(flags.lookup ?? [])] });
  const files = await readFiles(paths);
  const report = analyse(files);
  printReport(report, files);

  const lookups = report.pods.flatMap((pod) => pod.lookups);
  const isAnswered = lookups.length > 0 && lookups.every(({ status }) => status !== "failed");
  return verdict(report, failing) || (isAnswered ? Exit.Clean : Exit.Faults);
}
