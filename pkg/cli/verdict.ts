// From a report to an exit status.
import type { Analysis, Severity } from "../node.ts";
import { isUnchecked, SEVERITIES } from "../views/wording.ts";
import { choose, type Flags } from "./arguments.ts";
import { Exit } from "./exit.ts";
import { complain } from "./output.ts";

const NOT_UNDERSTOOD = ["input/empty", "input/unrecognised"];

/** A file that is too broken to be recognised still counts, or its fault would go unreported. */
export function isUnderstood(report: Analysis): boolean {
  return (
    !isUnchecked(report) ||
    report.diagnostics.some(({ rule, severity }) => severity === "error" && !NOT_UNDERSTOOD.includes(rule))
  );
}

export function failingSeverities(flags: Flags): Severity[] {
  return SEVERITIES.slice(0, SEVERITIES.indexOf(choose("fail-on", flags["fail-on"], SEVERITIES)) + 1);
}

export function verdict(report: Analysis, failing: Severity[]): Exit {
  if (!isUnderstood(report)) {
    complain("nothing in the input was understood, so nothing was checked.");
    return Exit.Unusable;
  }
  return report.diagnostics.some(({ severity }) => failing.includes(severity)) ? Exit.Faults : Exit.Clean;
}
