/** Tells a document that arrives from elsewhere from typing, a pasted word or lines that are moved about. */

import { EditorState, type Extension, type Text, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

export interface PastedDocument {
  /** In the text after the paste. */
  from: number;
  to: number;
  text: Text;
}

/** What was last cut or copied in an editor. */
let copied: string | undefined;

/** While `isExample()` holds, a pasted document takes the place of the whole text, wherever the cursor is. */
export function documentsReplaceExample(isExample: () => boolean): Extension {
  return [
    EditorView.clipboardOutputFilter.of((text) => {
      copied = text.trim();
      return text;
    }),
    EditorState.transactionFilter.of((transaction) => {
      const pasted = isExample() && pastedDocument(transaction);
      if (!pasted || pasted.text.toString().trim() === copied) return transaction;
      return {
        changes: { from: 0, to: transaction.startState.doc.length, insert: pasted.text },
        selection: { anchor: pasted.text.length },
        userEvent: "input.paste",
      };
    }),
  ];
}

export function pastedDocument(transaction: Transaction): PastedDocument | undefined {
  if (!transaction.isUserEvent("input")) return undefined;
  const isPaste = transaction.isUserEvent("input.paste") || transaction.isUserEvent("input.drop");
  let pasted: PastedDocument | undefined;
  transaction.changes.iterChanges((_fromBefore, _toBefore, from, to, text) => {
    const body = text.toString().trim();
    // A phone's keyboard types out its clipboard, but it also types whole phrases of the user's.
    if (isPaste ? !isWord(body) : body.includes("\n")) pasted = { from, to, text };
  });
  return pasted;
}

/** JSON can be a whole document without a space. */
function isWord(text: string): boolean {
  return !/\s|":/.test(text);
}
