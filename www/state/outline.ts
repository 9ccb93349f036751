import type { Workspace } from "./workspace.ts";

export interface Outline {
  workspace: Workspace;
  lineCount: number;
  /** Those of its lines and fields that the fewest other workspaces have. */
  telling: string[];
}

const TELLING_LINES = 2;

/** What tells workspaces apart. Their first lines do not: most specs start alike. */
export function outlines(workspaces: readonly Workspace[]): Outline[] {
  const all = workspaces.map((workspace) => ({ workspace, lines: distinctLines(workspace) }));
  const holders = new Map<string, number>();
  for (const { lines } of all) for (const line of lines) holders.set(line, (holders.get(line) ?? 0) + 1);
  const byRarity = (a: string, b: string) => (holders.get(a) ?? 0) - (holders.get(b) ?? 0);
  return all.map(({ workspace, lines }) => ({
    workspace,
    lineCount: workspace.files.reduce((sum, { text }) => sum + text.trimEnd().split("\n").length, 0),
    telling: lines.sort(byRarity).slice(0, TELLING_LINES),
  }));
}

function distinctLines({ files, options }: Workspace): string[] {
  const lines = files.flatMap(({ text }) => text.split("\n").map((line) => line.trim()));
  for (const [name, value] of Object.entries(options)) if (value) lines.push(`${name}: ${value}`);
  return [...new Set(lines)].filter((line) => line !== "");
}
