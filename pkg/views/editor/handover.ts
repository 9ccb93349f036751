import { type Extension, Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const BUTTON_KEYS = ["Enter", " "];

/**
 * A button hands the focus to the editor, often with a value selected. A second press of the key that
 * worked the button would overwrite that value, so such keys do nothing until the user does something else.
 */
export class FocusHandover {
  #isFresh = false;

  readonly extension: Extension = [
    Prec.highest(
      EditorView.domEventHandlers({
        keydown: ({ key }) => {
          if (!BUTTON_KEYS.includes(key)) this.#isFresh = false;
          return this.#isFresh;
        },
        mousedown: () => {
          this.#isFresh = false;
        },
      }),
    ),
    EditorView.updateListener.of(({ docChanged }) => {
      if (docChanged) this.#isFresh = false;
    }),
  ];

  focus(view: EditorView): void {
    view.focus();
    this.#isFresh = view.state.doc.length > 0;
  }
}
