import { history, isolateHistory, undo } from "@codemirror/commands";
import { diagnosticCount, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import type { Diagnostic, Fix, ReadAs, SourceLocation } from "../../index.ts";
import { create, h } from "../dom.ts";
import { bySeverity } from "../wording.ts";
import { FocusHandover } from "./handover.ts";
import { highlighting } from "./highlight.ts";
import { keys } from "./keys.ts";
import { marks, offsets } from "./marks.ts";
import { type LineOverride, overridesOf, setOverride, trackOverrides } from "./overrides.ts";
import { documentsReplaceExample, pastedDocument } from "./paste.ts";
import { theme } from "./theme.ts";

export interface TextFile {
  name: string;
  text: string;
}

export interface EditorFile extends TextFile {
  overrides?: LineOverride[];
}

export interface TextChange extends Required<EditorFile> {
  /** Nothing of the earlier text is left, as after selecting all and pasting. */
  replacedAll: boolean;
}

export interface EditorOptions {
  readOnly?: boolean;
  extensions?: Extension;
  /** Whether the text is only an example, which a pasted document replaces. */
  isExample?(): boolean;
  onChange(change: TextChange): void;
  /** Another file came into view, because a place in it was revealed or fixed. */
  onShow(name: string): void;
}

interface OpenFile {
  state: EditorState;
  /** As the caller has it: CodeMirror holds neither a byte order mark nor the kind of line end. */
  text: string;
  overrides: LineOverride[];
}

const BYTE_ORDER_MARK = "\ufeff";

/** One CodeMirror view over several files, each with its own undo history. */
export class Editor {
  /** CodeMirror lives in its shadow root, where it adopts style sheets: a strict policy forbids `<style>`. */
  readonly element = create(h("div.kp-editor"));
  readonly #options: EditorOptions;
  readonly #extensions: Extension;
  readonly #view: EditorView;
  readonly #history = new Compartment();
  readonly #handover = new FocusHandover();
  #files = new Map<string, OpenFile>();
  #shown = "";
  /** Absent from an edit until its report, since the positions of the last one no longer hold. */
  #diagnostics: readonly Diagnostic[] | undefined;
  /** Text that has just arrived, whose first problem the next report brings into view. */
  #arrived: { from: number; to: number } | undefined;

  constructor(options: EditorOptions) {
    this.#options = options;
    this.#extensions = [
      options.extensions ?? [],
      // Not every command heeds `readOnly`.
      EditorState.changeFilter.of(() => !options.readOnly),
      EditorState.readOnly.of(options.readOnly ?? false),
      EditorView.updateListener.of((update) => this.#onUpdate(update)),
      EditorView.contentAttributes.of(() => ({ "aria-label": `Text of ${this.#shown}`, tabindex: "0" })),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      EditorView.lineWrapping,
      keymap.of(keys()),
      this.#history.of(history()),
      this.#handover.extension,
      documentsReplaceExample(() => options.isExample?.() ?? false),
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      highlighting(),
      theme(),
    ];
    const root = this.element.attachShadow({ mode: "open" });
    this.#view = new EditorView({ root, parent: root });
  }

  /** A file that is unchanged keeps its history and selection. */
  setFiles(files: readonly EditorFile[], shown: string): void {
    const earlier = this.#files;
    this.#files = new Map();
    for (const { name, text, overrides = [] } of files) {
      const known = earlier.get(name);
      const isSame = known?.text === text && JSON.stringify(known.overrides) === JSON.stringify(overrides);
      this.#files.set(name, isSame ? known : this.#open(text, overrides));
    }
    this.#diagnostics = undefined;
    this.show(shown);
  }

  show(name: string): void {
    const file = this.#files.get(name);
    if (!file) return;
    this.#shown = name;
    if (file.state !== this.#view.state) {
      this.#arrived = undefined;
      this.#view.setState(file.state);
      this.#view.dispatch({ effects: EditorView.scrollIntoView(file.state.selection.main, { y: "center" }) });
    }
    this.#underline();
  }

  rename(name: string, to: string): void {
    const file = this.#files.get(name);
    if (!file) return;
    this.#files.delete(name);
    this.#files.set(to, file);
    if (this.#shown === name) this.#shown = to;
  }

  /** They must be those of the files as they are now, or absent where there is no report. */
  setDiagnostics(diagnostics: readonly Diagnostic[] | undefined): void {
    this.#diagnostics = diagnostics ?? [];
    this.#underline();
    if (!diagnostics) return;
    if (this.#arrived) this.#scrollToProblem(diagnostics, this.#arrived);
    this.#arrived = undefined;
  }

  /** Shows the start of new text at once, and its first problem when the report comes. */
  showArrived(from = 0, to = this.#view.state.doc.length): void {
    this.#scrollTo(from);
    this.#arrived = { from, to };
  }

  /** Ties a reading to a piece of the last report. `onChange` tells where it is from then on. */
  overrule({ file, range: { start, end } }: SourceLocation, readAs: ReadAs): void {
    if (!this.#bringIntoView(file)) return;
    const lastLine = end.column === 1 && end.line > start.line ? end.line - 1 : end.line;
    this.#view.dispatch({
      effects: setOverride(this.#view.state.doc, { line: start.line, lastLine, readAs }),
    });
    this.#announce(false);
  }

  reveal({ file, range }: SourceLocation): void {
    if (!this.#bringIntoView(file)) return;
    const { from, to } = offsets(this.#view.state.doc, range);
    this.#view.dispatch({
      selection: { anchor: to, head: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.focus();
  }

  /** Makes the fix's edits as one step of the history, and tells whether it did. */
  applyFix(fix: Fix): boolean {
    if (!this.#diagnostics || this.#options.readOnly || !this.#bringIntoView(fix.file)) return false;
    const { state } = this.#view;
    const edits = fix.edits.map((edit) => ({ ...offsets(state.doc, edit.range), insert: edit.text }));
    const changes = state.changes(edits);
    this.#view.dispatch({
      changes,
      selection: {
        anchor: changes.mapPos(edits[0]?.from ?? 0, -1),
        head: changes.mapPos(edits[0]?.to ?? 0, 1),
      },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
    this.focus();
    return true;
  }

  undo(file: string): void {
    if (this.#bringIntoView(file)) undo(this.#view);
    this.focus();
  }

  /** Of the shown file. */
  clearHistory(): void {
    this.#view.dispatch({ effects: this.#history.reconfigure([]) });
    this.#view.dispatch({ effects: this.#history.reconfigure(history()) });
  }

  focus(): void {
    this.#handover.focus(this.#view);
  }

  destroy(): void {
    this.#view.destroy();
  }

  #open(text: string, overrides: LineOverride[]): OpenFile {
    const body = text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
    // CodeMirror would also end a line at a lone carriage return, and so count lines unlike the core.
    const doc = Text.of(body.split(/\r?\n/));
    const extensions = [this.#extensions, trackOverrides(doc, overrides)];
    return { text, overrides, state: EditorState.create({ doc, extensions }) };
  }

  #bringIntoView(name: string): boolean {
    if (name !== this.#shown && this.#files.has(name)) {
      this.show(name);
      this.#options.onShow(name);
    }
    return name === this.#shown;
  }

  #underline(): void {
    if (!this.#diagnostics) return;
    const { state } = this.#view;
    const onFix = state.readOnly ? undefined : (fix: Fix) => this.applyFix(fix);
    const found = marks(this.#diagnostics, this.#shown, state.doc, onFix);
    if (found.length > 0 || diagnosticCount(state) > 0) this.#view.dispatch(setDiagnostics(state, found));
  }

  #scrollToProblem(diagnostics: readonly Diagnostic[], within: { from: number; to: number }): void {
    for (const { severity, location } of bySeverity(diagnostics)) {
      if (severity === "info" || location.file !== this.#shown) continue;
      const { from } = offsets(this.#view.state.doc, location.range);
      if (from < within.from || from > within.to) continue;
      this.#scrollTo(from);
      return;
    }
  }

  /** No further than needed, so that the page around the editor holds still. */
  #scrollTo(position: number): void {
    const yMargin = this.#view.scrollDOM.clientHeight / 3;
    this.#view.dispatch({ effects: EditorView.scrollIntoView(position, { yMargin }) });
  }

  #onUpdate({ state, changes, docChanged, transactions }: ViewUpdate): void {
    const file = this.#files.get(this.#shown);
    if (!file) return;
    file.state = state;
    if (!docChanged) return;
    this.#diagnostics = undefined;
    this.#arrived = undefined;
    const replacedAll = isWhollyReplaced(changes);
    const model = replacedAll ? "" : file.text;
    const body = state.doc.sliceString(0, state.doc.length, model.includes("\r\n") ? "\r\n" : "\n");
    file.text = model.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK + body : body;
    this.#announce(replacedAll);
    const pasted = transactions.map(pastedDocument).at(-1);
    if (pasted) this.showArrived(pasted.from, pasted.to);
  }

  #announce(replacedAll: boolean): void {
    const file = this.#files.get(this.#shown);
    if (!file) return;
    file.overrides = overridesOf(file.state);
    this.#options.onChange({ name: this.#shown, text: file.text, overrides: file.overrides, replacedAll });
  }
}

/** Left to itself, Chromium would carry the selection's colour over in an inline style, against the policy. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (state.readOnly) return true;
  if (inputType !== "insertText" || !data || state.selection.main.empty) return false;
  view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

function isWhollyReplaced(changes: ViewUpdate["changes"]): boolean {
  let kept = 0;
  changes.iterGaps((_before, _after, length) => {
    kept += length;
  });
  return kept === 0;
}
