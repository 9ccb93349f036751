/** The input side of the page. Each way of changing the files goes to the session here, and gets its undo. */

import { placeholder } from "@codemirror/view";
import type { Analysis, Fix, SourceLocation } from "../../pkg/index.ts";
import { Editor, type TextChange, type TextFile } from "../../pkg/views/editor/index.ts";
import { plain } from "../../pkg/views/text.ts";
import type { Checker } from "../analysis/checker.ts";
import { holdsOwnText } from "../state/example.ts";
import type { Session } from "../state/session.ts";
import { type Direction, LastReplacement } from "../state/undo.ts";
import { PASTE, type Workspace } from "../state/workspace.ts";
import { showExamples } from "../views/examples-dialog.ts";
import { pieces } from "../views/pieces.ts";
import { type Action, dismissNotice, drawIfChanged, element, notify } from "../views/shell.ts";
import { chooseFiles, readFiles } from "./files.ts";
import { pageKeys } from "./keys.ts";
import { TabBar } from "./tab-bar.ts";

interface Listeners {
  /** The files or the options have changed. */
  change(): void;
  show(name: string): void;
}

export class InputPane {
  readonly #session: Session;
  readonly #checker: Checker;
  readonly #listeners: Listeners;
  readonly #lastReplacement = new LastReplacement();
  readonly #editor = new Editor({
    extensions: [
      pageKeys((direction) => this.#step(direction)),
      placeholder("Paste here, or drop files anywhere."),
    ],
    isExample: () => this.#session.current.example !== undefined,
    onChange: (change) => this.#onEdit(change),
    onShow: (name) => this.#show(name),
  });
  readonly #tabBar = new TabBar({
    show: (name) => this.#show(name),
    add: () => this.paste(""),
    close: (name) => this.#loadAndFocus(this.#session.close(name)),
    rename: (name, to) => this.#rename(name, to),
    clear: () => this.clear(),
    openOld: () => this.#chooseVersion((files) => this.#setBaseline(files)),
    openNew: () => this.#chooseVersion((files) => this.#load(this.#session.setNewVersion(files))),
    stop: () => this.#setBaseline(undefined),
  });
  #report: Analysis | undefined;

  constructor(session: Session, checker: Checker, listeners: Listeners) {
    this.#session = session;
    this.#checker = checker;
    this.#listeners = listeners;
  }

  start(): void {
    element("#editor").append(this.#editor.element);
    this.#load();
  }

  /** It must be that of the files as they are now. */
  setReport(report: Analysis | undefined): void {
    this.#report = report;
    this.#editor.setDiagnostics(report?.diagnostics);
    this.#draw();
  }

  async open(chosen: File[]): Promise<void> {
    if (chosen.length === 0) return;
    if (!this.#checker.isLoaded) notify("Your files will open once the checker has loaded.");
    const { files, remarks } = await readFiles(chosen, this.#checker);
    if (files.length === 0) {
      notify(remarks.join(" "));
      return;
    }
    const { replaced, updated } = this.#session.open(files);
    this.#load(replaced, remarks);
    this.#editor.showArrived();
    if (!replaced || updated.length === 0) return;
    notify([`Updated ${updated.join(", ")}.`, ...remarks].join(" "), this.#wayBack("Undo", replaced), {
      label: "Keep both",
      run: () => this.#openBeside(replaced, files),
    });
  }

  /** Into a tab of its own. */
  paste(text: string): void {
    this.#loadAndFocus(this.#session.add([{ name: PASTE, text }]));
    this.#editor.showArrived();
  }

  clear(): void {
    this.#loadAndFocus(this.#session.clear());
  }

  compare(): void {
    this.#setBaseline(this.#session.current.files);
  }

  replace(workspace: Workspace): void {
    this.#switchFrom(this.#session.replace(workspace));
  }

  chooseExample(): void {
    showExamples(this.#session.earlier, {
      example: (example) => this.#switchFrom(this.#session.showExample(example)),
      earlier: (workspace) => this.replace(workspace),
    });
  }

  reveal(location: SourceLocation): void {
    this.#editor.reveal(location);
  }

  fix(fix: Fix): void {
    if (!this.#editor.applyFix(fix)) return;
    const { shown } = this.#session.current;
    const caution = fix.safe ? "" : " Review it before it reaches a running cluster.";
    notify(`Applied: ${plain(fix.title)}.${caution}`, { label: "Undo", run: () => this.#editor.undo(shown) });
  }

  #setBaseline(files: readonly TextFile[] | undefined): void {
    const replaced = this.#session.setBaseline(files);
    this.#loadAndFocus(replaced);
    if (replaced)
      notify("The baseline is set aside, and is also under Examples.", this.#wayBack("Undo", replaced));
  }

  #chooseVersion(use: (files: TextFile[]) => void): void {
    chooseFiles(async (chosen) => {
      const { files, remarks } = await readFiles(chosen, this.#checker);
      if (files.length > 0) use(files);
      if (remarks.length > 0) notify(remarks.join(" "));
    });
  }

  /** For files that share a name and nothing else, such as two nodes' resolv.conf. */
  #openBeside(before: Workspace, files: TextFile[]): void {
    const isOpen = ({ name, text }: TextFile) =>
      before.files.some((tab) => tab.name === name && tab.text === text);
    this.#session.current = structuredClone(before);
    this.#session.add(files.filter((file) => !isOpen(file)));
    this.#load();
  }

  /** The user asked for another workspace, so leaving an untouched example needs no word. */
  #switchFrom(before: Workspace): void {
    this.#load(holdsOwnText(before) ? before : undefined);
    element("#output").scrollTo(0, 0);
  }

  #loadAndFocus(replaced: Workspace | undefined): void {
    this.#load(replaced);
    this.#editor.focus();
  }

  /** Hands the session's files to the editor. */
  #load(replaced?: Workspace, remarks: string[] = []): void {
    const { files, shown } = this.#session.current;
    this.#editor.setFiles(files, shown);
    this.#tabBar.stopRenaming();
    this.#offerUndo(replaced, remarks);
    this.#draw();
    this.#listeners.show(shown);
    this.#listeners.change();
  }

  #offerUndo(replaced: Workspace | undefined, remarks: string[] = []): void {
    const tell = (message: string, action: Action) => notify([...remarks, message].join(" "), action);
    if (replaced) this.#lastReplacement.record("undo", replaced, this.#session.current);
    if (replaced?.example) {
      element("#output").scrollTo(0, 0);
      tell("The example is closed.", this.#wayBack("Undo", replaced));
    } else if (replaced && holdsOwnText(replaced)) {
      tell("Your text is set aside, and is also under Examples.", this.#wayBack("Bring it back", replaced));
    } else if (remarks.length > 0) notify(remarks.join(" "));
    else dismissNotice();
  }

  #wayBack(label: string, workspace: Workspace): Action {
    return { label, run: () => this.replace(workspace) };
  }

  #step(direction: Direction): boolean {
    const target = this.#lastReplacement.target(direction, this.#session.current);
    if (!target) return false;
    const before = this.#session.current;
    this.replace(target);
    this.#lastReplacement.record(direction === "undo" ? "redo" : "undo", before, this.#session.current);
    return true;
  }

  #onEdit(change: TextChange): void {
    const example = this.#session.edit(change);
    this.#offerUndo(example);
    if (example) {
      this.#editor.rename(change.name, this.#session.current.shown);
      // The editor's own undo would bring back the example's text as if it were the user's.
      this.#editor.clearHistory();
      this.#draw();
    }
    this.#listeners.change();
  }

  #show(name: string): void {
    this.#session.current.shown = name;
    this.#editor.show(name);
    this.#draw();
    this.#listeners.show(name);
  }

  #rename(name: string, wanted: string): void {
    const given = this.#session.rename(name, wanted);
    this.#editor.rename(name, given);
    if (given === name) this.#draw();
    else this.#load();
  }

  #draw(): void {
    const { current } = this.#session;
    this.#tabBar.draw(current, this.#report);
    // Menus are dear to build, and most keystrokes change none of these.
    const inputs = this.#report?.inputs.filter((input) => input.file === current.shown) ?? [];
    drawIfChanged("#pieces", inputs, () =>
      pieces(inputs, {
        reveal: (input) => this.#editor.reveal(input),
        overrule: (input, readAs) => this.#editor.overrule(input, readAs),
      }),
    );
  }
}
