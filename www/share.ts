import type { Checker } from "./analysis/checker.ts";
import { toFragment } from "./state/link.ts";
import type { WorkFile, Workspace } from "./state/workspace.ts";

export interface Share {
  url: string;
  blanked: { file: string; what: string; line: number }[];
}

/** A link to the workspace, with its secrets blanked. The user's own text keeps them. */
export async function share(workspace: Workspace, checker: Checker): Promise<Share> {
  const shared = structuredClone(workspace);
  const blanked: Share["blanked"] = [];
  for (const file of shared.files) {
    const redaction = await checker.call("redact", file.text);
    for (const secret of redaction.blanked) blanked.push({ file: file.name, ...secret });
    file.overrides = movedOverrides(file, redaction.text);
    file.text = redaction.text;
  }
  return { url: location.origin + location.pathname + (await toFragment(shared)), blanked };
}

/** A blanked key takes its lines with it, so an override finds its own line again by the text. */
function movedOverrides({ text, overrides }: WorkFile, redacted: string): WorkFile["overrides"] {
  const [before, after] = [text.split("\n"), redacted.split("\n")];
  return overrides.map(({ line, readAs }) => {
    const linesLike = (lines: string[]) =>
      lines.flatMap((other, index) => (other === before[line - 1] ? [index + 1] : []));
    return { line: linesLike(after)[linesLike(before).indexOf(line)] ?? line, readAs };
  });
}
