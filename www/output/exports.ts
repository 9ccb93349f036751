/**
 * The report on its way out of the page. The core keeps the text's secrets out of a report, and those in
 * file names and fields are blanked here, by the same rule.
 */

import type { Analysis } from "../../pkg/index.ts";
import { copyText } from "../../pkg/views/clipboard.ts";
import { create, h } from "../../pkg/views/dom.ts";
import { markdownReport, withStrings } from "../../pkg/views/results/report.ts";
import type { Outcome } from "../analysis/worker.ts";
import { notify } from "../views/shell.ts";
import { patternOf } from "./pattern.ts";

export function withoutSecrets(text: string, { blanks }: Outcome): string {
  return blanks.reduce((rest, [given, blanked]) => rest.replace(patternOf([given]), () => blanked), text);
}

export async function copyMarkdown(outcome: Outcome): Promise<void> {
  const isCopied = await copyText(markdownReport(blanked(outcome)));
  notify(
    isCopied
      ? "The report is on the clipboard, as Markdown."
      : "The browser did not allow copying. Download the JSON instead.",
  );
}

export function downloadJson(outcome: Outcome): void {
  const href = URL.createObjectURL(
    new Blob([`${JSON.stringify(blanked(outcome), undefined, 2)}\n`], { type: "application/json" }),
  );
  create(h("a", { href, download: "kubeplumb-report.json" })).click();
  URL.revokeObjectURL(href);
}

function blanked(outcome: Outcome): Analysis {
  return withStrings(outcome.report, (text) => withoutSecrets(text, outcome));
}
