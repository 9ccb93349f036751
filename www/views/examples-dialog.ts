import { type Child, h } from "../../pkg/views/dom.ts";
import { count, prose } from "../../pkg/views/text.ts";
import { EXAMPLE_GROUPS, type Example, findExample } from "../examples/index.ts";
import { type Outline, outlines } from "../state/outline.ts";
import type { Workspace } from "../state/workspace.ts";
import { closeDialog, showDialog } from "./dialog.ts";

interface Choices {
  example(example: Example): void;
  earlier(workspace: Workspace): void;
}

const LONGEST_LINE = 80;

export function showExamples(earlier: readonly Workspace[], choose: Choices): void {
  const own = outlines(earlier).map((outline) =>
    entry(titleOf(outline.workspace), preview(outline), () => choose.earlier(outline.workspace)),
  );
  const examples = EXAMPLE_GROUPS.map(({ title, examples }) =>
    group(
      title,
      examples.map((example) => entry(example.title, prose(example.line), () => choose.example(example))),
    ),
  );
  showDialog("Examples", "wide", group("Your earlier text, newest first", own), examples);
}

function group(title: string, entries: Child[]): Child {
  return entries.length > 0 && [h("h3", {}, title), h("ul.choices", {}, entries)];
}

function entry(title: Child, line: Child, onChoose: () => void): Child {
  const onclick = () => {
    closeDialog();
    onChoose();
  };
  return h("li", {}, h("button", { type: "button", onclick }, h("strong", {}, title), h("span", {}, line)));
}

function titleOf({ example: id, files }: Workspace): string {
  const example = findExample(id);
  return example ? `Edited example: ${example.title}` : files.map((file) => file.name).join(", ");
}

function preview({ lineCount, telling }: Outline): Child {
  return [
    count(lineCount, "line"),
    telling.map((line) => h("code", { "data-line": true }, line.slice(0, LONGEST_LINE))),
  ];
}
