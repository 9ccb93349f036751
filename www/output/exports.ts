/**
 * The report on its way out of the page. The core keeps the text's secrets out of a report, and those in
 * file names and fields are blanked here, by the same rule.
 */

import type { Analysis } from "../../pkg/index.ts";
import { copyText } from "../../pkg/views/clipboard.ts";
import { h } from "../../pkg/views/dom.ts";
import type { Outcome } from "../analysis/worker.ts";
import { notify } from "../views/shell.ts";
import { markdownReport } from "./markdown-report.ts";
import { patternOf } from "./pattern.ts";

export function withoutSecrets(text: string, { blanks }: Outcome): string {
  return blanks.reduce((rest, [given, blanked]) => rest.replace(patternOf([given]), () => blanked), text);
}

export async function copyMarkdown(outcome: Outcome): Promise<void> {
  const isCopied = await copyText(markdownReport(JSON.parse(toJson(outcome)) as Analysis));
  notify(
    isCopied
      ? "The report is on the clipboard, as Markdown."
      : "The browser did not allow copying. Download the JSON instead.",
  );
}

export function downloadJson(outcome: Outcome): void {
  const href = URL.createObjectURL(new Blob([`${toJson(outcome)}\n`], { type: "application/json" }));
  h("a", { href, download: "kubeplumb-report.json" }).click();
  URL.revokeObjectURL(href);
}

function toJson(outcome: Outcome): string {
  const blank = (_key: string, value: unknown) =>
    typeof value === "string" ? withoutSecrets(value, outcome) : value;
  return JSON.stringify(outcome.report, blank, 2);
}
