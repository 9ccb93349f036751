/** What the playground adds to the editor that it shares with the embed. */

import { closeSearchPanel, openSearchPanel, search } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import type { Direction } from "../state/undo.ts";

/** `step` gets the undo and redo keys once the editor's own history has nothing left for them. */
export function pageKeys(step: (direction: Direction) => boolean): Extension {
  return [
    search({ top: true }),
    keymap.of([
      { key: "Mod-f", run: openSearchPanel, scope: "editor search-panel" },
      { key: "Escape", run: closeSearchPanel, scope: "editor search-panel" },
    ]),
    Prec.low(
      keymap.of([
        { key: "Mod-z", run: () => step("undo"), shift: () => step("redo") },
        { key: "Mod-y", run: () => step("redo") },
      ]),
    ),
  ];
}
