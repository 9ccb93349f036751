// From the flags to the way in which a report is printed.
import type { FileSet } from "../folder/find.ts";
import type { Analysis } from "../node.ts";
import { choose, type Flags } from "./arguments.ts";
import { formatReport } from "./formats/index.ts";
import { FORMATS, type Format, type FormatOptions, isShort } from "./formats/options.ts";
import { printRendered, terminal } from "./output.ts";

export function chosenFormat(flags: Flags): Format {
  return choose("format", flags.format, FORMATS);
}

/** Refuses a bad flag at once, before any file is read. */
export function reportPrinter(
  flags: Flags,
  own: FormatOptions = {},
): (report: Analysis, files: FileSet) => void {
  const { all, why, quiet } = flags;
  const options = { format: chosenFormat(flags), all, why, quiet, notes: flags["fail-on"] === "info" };
  return (report, files) => printRendered(formatReport(report, files, { ...options, ...own, ...terminal }));
}

/** Whether nothing that a `brief` report lacks would be printed, or would decide the exit status. */
export function isBriefEnough(flags: Flags, files: FileSet): boolean {
  const needsPods = flags.lookup !== undefined || files.baseline !== undefined;
  const isOverview = ["text", "sarif", "github"].includes(chosenFormat(flags)) && isShort(files, flags);
  return isOverview && !needsPods && flags["fail-on"] !== "info";
}
