// The playground's verdict, with what only the command line has to add.
import type { Analysis } from "../../node.ts";
import { count } from "../../views/text.ts";
import { type Summary, summarise } from "../../views/wording.ts";

export function summary(report: Analysis): Summary {
  const { diagnostics, omitted } = report;
  const { detail, ...verdict } = summarise(report);
  const fixable = diagnostics.filter(({ fix }) => fix?.safe).length;
  const details = [
    detail,
    omitted.diagnostics > 0 && `${count(omitted.diagnostics, "more problem")} left out`,
    omitted.pods > 0 && `${count(omitted.pods, "more pod")} left out`,
    fixable > 0 && `--fix mends ${fixable}`,
  ];
  return { ...verdict, detail: details.filter(Boolean).join(" · ") };
}
