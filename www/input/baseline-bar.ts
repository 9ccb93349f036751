/** What stands above the editor while its text is compared with a baseline. */

import { type Child, h } from "../../pkg/views/dom.ts";
import type { WorkFile } from "../state/workspace.ts";
import { showDialog } from "../views/dialog.ts";

export interface BaselineActions {
  openOld(): void;
  openNew(): void;
  stop(): void;
}

export function baselineBar(baseline: WorkFile[] | undefined, actions: BaselineActions): Child {
  if (!baseline) return undefined;
  const button = (label: string, run: () => void) =>
    h("button", { type: "button", onclick: () => run() }, label);
  return h(
    "p.baseline",
    { role: "group", "aria-label": "Comparison" },
    h("span", {}, h("strong", {}, "Comparing with a baseline. "), "Edit or paste the new version below."),
    button("Show the baseline", () => showBaseline(baseline)),
    button("Open the old file", actions.openOld),
    button("Open the new file", actions.openNew),
    button("Stop comparing", actions.stop),
  );
}

function showBaseline(baseline: WorkFile[]): void {
  const files = baseline.map(({ name, text }) => [h("h3", {}, name), h("pre", {}, text)]);
  showDialog(
    "Baseline",
    "medium",
    h("p", {}, "The running cluster is taken to have been made from this."),
    h("div.share-preview", { role: "region", tabindex: 0, "aria-label": "The baseline's text" }, files),
  );
}
