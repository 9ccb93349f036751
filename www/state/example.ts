/** What sets an example apart from the user's work. */

import { exampleText, findExample } from "../examples/index.ts";
import { isBlank, OPTION_NAMES, type Options, type Workspace } from "./workspace.ts";

/** The options that did not come with an example. */
export function typedOptions({ example: id, options, typed }: Workspace): Options {
  const example = findExample(id);
  if (!example) return options;
  if (typed) return typed;
  // A link does not say what was typed, nor does a tab that an earlier release saved.
  const changed = OPTION_NAMES.filter((name) => options[name] !== example.options?.[name]);
  return Object.fromEntries(changed.map((name) => [name, options[name]]));
}

/** Whether dropping it would lose anything that the user wrote. */
export function holdsOwnText(workspace: Workspace): boolean {
  if (workspace.baseline?.some(({ text }) => text.trim() !== "")) return true;
  return !isBlank(workspace) && workspace.files[0].text !== exampleText(workspace.example);
}

/** Earlier releases let the user's files join an example. Such a workspace is all the user's. */
export function withExampleApart(workspace: Workspace): Workspace {
  const { files, shown, options, baseline, example } = workspace;
  return findExample(example) && files.length === 1 && !baseline
    ? workspace
    : { files, shown, options, baseline };
}
