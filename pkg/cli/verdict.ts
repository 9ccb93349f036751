// From a report's verdict to an exit status.
import type { FileSet } from "../folder/find.ts";
import type { Analysis, Severity } from "../node.ts";
import { SEVERITIES } from "../views/wording.ts";
import { choose, type Flags } from "./arguments.ts";
import { Exit } from "./exit.ts";
import { complain } from "./output.ts";

export function failingSeverities(flags: Flags): Severity[] {
  return SEVERITIES.slice(0, SEVERITIES.indexOf(choose("fail-on", flags["fail-on"], SEVERITIES)) + 1);
}

/** Also says why, where the status is 2. */
export function exitStatus(report: Analysis, failing: Severity[], files: FileSet): Exit {
  if (report.verdict === "unchecked") {
    complain(`${whyUnchecked(report, files)}, so nothing was checked.`);
    return Exit.Unusable;
  }
  return report.diagnostics.some(({ severity }) => failing.includes(severity)) ? Exit.Faults : Exit.Clean;
}

export function hasConfigFault({ diagnostics }: Analysis): boolean {
  return diagnostics.some(({ rule }) => rule === "config/invalid");
}

function whyUnchecked(report: Analysis, { config, skipped }: FileSet): string {
  if (config && hasConfigFault(report)) return `\`${config.name}\` has a fault`;
  return skipped ? "found no cluster spec, workload or resolv.conf" : "nothing in the input was understood";
}
