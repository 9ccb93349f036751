// kubeplumb resolve NAME FILE ...
import type { Flags } from "../arguments.ts";
import { Exit, Misuse } from "../exit.ts";
import { readFiles } from "../files.ts";
import { print, terminal } from "../output.ts";
import { chosenFormat, reportPrinter } from "../printer.ts";
import { analyserFor } from "../request.ts";
import { withWidth } from "../text/layout.ts";
import { lookupText } from "../text/report.ts";
import { exitStatus, failingSeverities } from "../verdict.ts";

export async function resolve([name, ...paths]: string[], flags: Flags): Promise<Exit> {
  if (!name || paths.length === 0) {
    throw new Misuse("give a name and then files, as in `kubeplumb resolve db.prod resolv.conf`.");
  }
  const failing = failingSeverities(flags);
  const printReport = reportPrinter(flags);
  const analyse = await analyserFor({ ...flags, lookup: [name, ...(flags.lookup ?? [])] });
  const files = await readFiles(paths, flags);
  const report = analyse(files);
  if (chosenFormat(flags) === "text")
    print(withWidth(terminal.width, () => lookupText(report, files, flags.why)));
  else printReport(report, files);

  const lookups = report.pods.flatMap((pod) => pod.lookups);
  const isAnswered = lookups.length > 0 && lookups.every(({ status }) => status !== "failed");
  return exitStatus(report, failing, files) || (isAnswered ? Exit.Clean : Exit.Faults);
}
