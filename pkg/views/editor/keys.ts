/**
 * The editor's keys. CodeMirror's default set brings in its parser framework, which is of no use
 * here and weighs 15 kB gzipped. What is not bound, such as deleting a letter, the browser does itself.
 */

import {
  cursorDocEnd,
  cursorDocStart,
  cursorPageDown,
  cursorPageUp,
  deleteLine,
  historyKeymap,
  insertNewlineKeepIndent,
  moveLineDown,
  moveLineUp,
  selectAll,
  selectDocEnd,
  selectDocStart,
  selectPageDown,
  selectPageUp,
  simplifySelection,
} from "@codemirror/commands";
import { nextDiagnostic } from "@codemirror/lint";
import type { EditorView, KeyBinding } from "@codemirror/view";

export function keys(): KeyBinding[] {
  return [
    ...historyKeymap,
    // Only the lines near the screen are in the page, so the browser cannot make these moves.
    { key: "Mod-a", run: selectAll },
    { key: "Mod-Home", mac: "Cmd-ArrowUp", run: cursorDocStart, shift: selectDocStart },
    { key: "Mod-End", mac: "Cmd-ArrowDown", run: cursorDocEnd, shift: selectDocEnd },
    { key: "PageUp", run: cursorPageUp, shift: selectPageUp },
    { key: "PageDown", run: cursorPageDown, shift: selectPageDown },
    { key: "Enter", run: insertNewlineKeepIndent },
    { key: "Backspace", run: (view) => deleteAcrossLines(view, "backward") },
    { key: "Delete", run: (view) => deleteAcrossLines(view, "forward") },
    { key: "Alt-ArrowUp", run: moveLineUp },
    { key: "Alt-ArrowDown", run: moveLineDown },
    { key: "Shift-Mod-k", run: deleteLine },
    { key: "Escape", run: simplifySelection },
    { key: "F8", run: nextDiagnostic },
  ];
}

/** Where Chromium joins two lines, it carries their look over in an inline style, against the page's policy. */
function deleteAcrossLines(view: EditorView, direction: "backward" | "forward"): boolean {
  const { doc, selection } = view.state;
  let { from, to } = selection.main;
  if (from === to) {
    if (direction === "backward") from = Math.max(from - 1, 0);
    else to = Math.min(to + 1, doc.length);
  }
  if (to <= doc.lineAt(from).to) return false;
  view.dispatch({ changes: { from, to }, userEvent: `delete.${direction}`, scrollIntoView: true });
  return true;
}
