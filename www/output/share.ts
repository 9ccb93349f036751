/** What a link carries. The user's own workspace keeps everything that is blanked here. */

import type { Checker } from "../analysis/checker.ts";
import { toFragment } from "../state/link.ts";
import { OPTION_NAMES, type Options, unusedName, type WorkFile, type Workspace } from "../state/workspace.ts";
import { patternOf } from "./pattern.ts";

const BLANK = "REDACTED";

/** All that the core puts in a secret's place. */
export const BLANKS = [BLANK, "REDACTED-MALFORMED"];

export interface Share {
  /** Exactly what the link holds. */
  sent: Workspace;
  url: string;
  /** The secrets that the core found. */
  found: { what: string; place: string }[];
}

/** Blanks what the core takes for a secret, and then each of the user's own `words`. */
export async function share(
  workspace: Workspace,
  words: readonly string[],
  checker: Checker,
): Promise<Share> {
  const found: Share["found"] = [];
  const blank = async (text: string, place: (line: number) => string) => {
    const redaction = await checker.call("redact", text);
    for (const { what, line } of redaction.blanked) found.push({ what, place: place(line) });
    return withoutWords(redaction.text, words);
  };

  const blankFiles = async (given: WorkFile[], aside: string) => {
    const files: WorkFile[] = [];
    for (const file of given) {
      const name = unusedName(files, await blank(file.name, () => `a file's name${aside}`));
      const text = await blank(file.text, (line) => `${name}:${line}${aside}`);
      files.push({ name, text, overrides: file.overrides });
    }
    return files;
  };

  const files = await blankFiles(workspace.files, "");
  const baseline = workspace.baseline && (await blankFiles(workspace.baseline, " in the baseline"));
  const shown = files[workspace.files.findIndex(({ name }) => name === workspace.shown)]?.name ?? "";
  const options: Options = {};
  for (const name of OPTION_NAMES) {
    const value = workspace.options[name];
    if (value) options[name] = await blank(value, () => name);
  }

  // Built afresh, so that nothing that the dialog does not show can ride along.
  const sent = { files: files as Workspace["files"], shown, options, baseline, example: workspace.example };
  return { sent, found, url: location.origin + location.pathname + (await toFragment(sent)) };
}

/** Each line keeps its place and its indentation. A blank is matched too, so that no word eats into one. */
function withoutWords(text: string, words: readonly string[]): string {
  if (words.length === 0) return text;
  return text.replace(patternOf([...words, ...BLANKS]), (match) =>
    BLANKS.includes(match) ? match : match.replace(/\S.*/g, BLANK),
  );
}
