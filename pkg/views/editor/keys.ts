/**
 * The editor's keys. CodeMirror's default set brings in its parser framework, which is of no use
 * here and weighs 15 kB gzipped. What is not bound, such as Backspace, the browser does itself.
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
import type { KeyBinding } from "@codemirror/view";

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
    { key: "Alt-ArrowUp", run: moveLineUp },
    { key: "Alt-ArrowDown", run: moveLineDown },
    { key: "Shift-Mod-k", run: deleteLine },
    { key: "Escape", run: simplifySelection },
    { key: "F8", run: nextDiagnostic },
  ];
}
