import type { Analysis } from "../../pkg/index.ts";
import { h, patch } from "../../pkg/views/dom.ts";
import { fileTabs, type Renaming, scrollToShownTab } from "../../pkg/views/tabs.ts";
import type { Workspace } from "../state/workspace.ts";
import { element, exampleNote, toolButton } from "../views/shell.ts";
import { type BaselineActions, baselineBar } from "./baseline-bar.ts";

export interface TabActions extends BaselineActions {
  show(name: string): void;
  add(): void;
  close(name: string): void;
  rename(name: string, to: string): void;
  clear(): void;
}

/** What stands above the editor: the tabs, and the note on an example or a baseline. */
export class TabBar {
  readonly #holder = element("#files");
  readonly #actions: TabActions;
  #draft: string | undefined;

  constructor(actions: TabActions) {
    this.#actions = actions;
  }

  draw(workspace: Workspace, report: Analysis | undefined): void {
    const { show, add, close, clear } = this.#actions;
    const tabs = fileTabs({
      names: workspace.files.map((file) => file.name),
      shown: workspace.shown,
      report,
      onShow: show,
      onClose: close,
      renaming: this.#renaming(workspace.shown, () => this.draw(workspace, report)),
    });
    const addButton = toolButton({ label: "Add a file", icon: "plus", look: "quiet", run: add });
    patch(
      this.#holder,
      h("div.tab-bar", {}, tabs, addButton),
      exampleNote(workspace, clear),
      baselineBar(workspace.baseline, this.#actions),
    );
    scrollToShownTab(this.#holder);
  }

  /** Drops a name that is half typed, since its tab may be gone. */
  stopRenaming(): void {
    this.#draft = undefined;
  }

  #renaming(name: string, redraw: () => void): Renaming {
    return {
      draft: this.#draft,
      onStart: () => {
        this.#draft = name;
        redraw();
        const field = this.#holder.querySelector("input");
        field?.focus();
        field?.select();
      },
      onDraft: (draft) => {
        this.#draft = draft;
      },
      onEnd: (how) => {
        const draft = this.#draft;
        if (draft === undefined) return;
        this.stopRenaming();
        this.#actions.rename(name, how === "escape" ? name : draft.trim());
        if (how !== "blur") this.#holder.querySelector<HTMLElement>("[data-shown] button")?.focus();
      },
    };
  }
}
