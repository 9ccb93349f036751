import type { Workspace } from "./workspace.ts";

export type Direction = "undo" | "redo";

/** The last replacement of a whole workspace: the step that lies before the start of the editor's own history. */
export class LastReplacement {
  #step: { direction: Direction; target: Workspace; left: string } | undefined;

  record(direction: Direction, before: Workspace, after: Workspace): void {
    this.#step = { direction, target: before, left: signature(after) };
  }

  /** Where the step leads, as long as the files are as it left them. */
  target(direction: Direction, current: Workspace): Workspace | undefined {
    const step = this.#step;
    return step?.direction === direction && step.left === signature(current) ? step.target : undefined;
  }
}

function signature({ files, baseline }: Workspace): string {
  return JSON.stringify([files, baseline].map((each) => each?.map(({ name, text }) => [name, text])));
}
