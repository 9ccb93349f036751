import type { Analysis } from "../index.ts";
import { type Child, h } from "./dom.ts";
import { icon } from "./icons.ts";
import { bySeverity } from "./wording.ts";

export interface Tabs {
  names: readonly string[];
  shown: string;
  /** Marks each file with its worst problem. */
  report: Analysis | undefined;
  onShow(name: string): void;
  /** Without it, files cannot be closed. */
  onClose?(name: string): void;
}

/** A button for each file, to stand above the editor. */
export function fileTabs({ names, shown, report, onShow, onClose }: Tabs): Child {
  const problems = bySeverity(report?.diagnostics ?? []).filter((problem) => problem.severity !== "info");
  const tab = (name: string) => {
    const worst = problems.find((problem) => problem.location.file === name)?.severity;
    const mark =
      worst && h("span.kp-tone", { "data-tone": worst, role: "img", "aria-label": worst }, icon(worst));
    const close = { type: "button", "aria-label": `Close ${name}`, onclick: () => onClose?.(name) };
    return h(
      "div.kp-tab",
      { "data-key": name },
      h(
        "button.kp-tab-name",
        { type: "button", "aria-current": `${name === shown}`, onclick: () => onShow(name) },
        name,
        mark,
      ),
      onClose && h("button.kp-icon-button", close, icon("close")),
    );
  };
  return h("div.kp-tabs", { role: "group", "aria-label": "Files" }, names.map(tab));
}
