import { switchTheme } from "../theme.ts";
import { drawIfChanged, type Tool, toolButton } from "./shell.ts";

export type ToolbarActions = Record<
  "examples" | "clear" | "open" | "compare" | "markdown" | "json" | "share",
  () => void
>;

export function drawToolbar(hasReport: boolean, run: ToolbarActions): void {
  drawIfChanged("#toolbar", hasReport, () => tools(!hasReport, run).map(toolButton));
}

function tools(disabled: boolean, run: ToolbarActions): Tool[] {
  return [
    { label: "Examples", icon: "examples", run: run.examples },
    { label: "New", icon: "page", title: "Start with an empty editor", run: run.clear },
    { label: "Open", icon: "folder", title: "Open files", run: run.open },
    {
      label: "Compare",
      icon: "compare",
      title: "Keep this text as the baseline, and review a change to it",
      run: run.compare,
    },
    { label: "Markdown", icon: "copy", title: "Copy the report as Markdown", disabled, run: run.markdown },
    { label: "JSON", icon: "download", title: "Download the report as JSON", disabled, run: run.json },
    { label: "Share", icon: "link", look: "primary", title: "Make a link", disabled, run: run.share },
    { label: "Switch between light and dark", icon: "theme", look: "quiet", run: switchTheme },
  ];
}
