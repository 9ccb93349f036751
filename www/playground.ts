/** Ties the session, the worker and the views together: each change is checked, and then all is drawn. */

import { closeSearchPanel, openSearchPanel, search } from "@codemirror/search";
import { keymap, placeholder } from "@codemirror/view";
import type { Analysis, Fix, Input, RulePage } from "../pkg/index.ts";
import { copyText } from "../pkg/views/clipboard.ts";
import { type Child, h, patch } from "../pkg/views/dom.ts";
import { Editor, type TextChange } from "../pkg/views/editor/index.ts";
import { Results } from "../pkg/views/results/index.ts";
import { fileTabs } from "../pkg/views/tabs.ts";
import { plain } from "../pkg/views/text.ts";
import { Checker } from "./analysis/checker.ts";
import type { Outcome } from "./analysis/worker.ts";

import { chooseFiles, downloadJson, readFiles } from "./files.ts";
import { markdownReport } from "./markdown-report.ts";
import { share } from "./share.ts";
import { fromFragment } from "./state/link.ts";
import { Session } from "./state/session.ts";
import { isBlank, PASTE, toRequest, type Workspace, workspaceOf } from "./state/workspace.ts";
import { switchTheme } from "./theme.ts";
import { showExamples, showShare } from "./views/dialogs.ts";
import {
  type Form,
  lookupFields,
  networksField,
  podFields,
  verifyField,
  versionFields,
} from "./views/fields.ts";
import { pieces } from "./views/pieces.ts";
import {
  crash,
  dismissNotice,
  drawIfChanged,
  element,
  exampleNote,
  loadFailure,
  notify,
  setBusy,
  type Tool,
  toolButton,
  welcome,
} from "./views/shell.ts";

const SAVE_AFTER_MS = 400;

export class Playground {
  readonly #session = new Session();
  readonly #checker = new Checker();
  readonly #editor = new Editor({
    extensions: [
      search({ top: true }),
      keymap.of([
        { key: "Mod-f", run: openSearchPanel, scope: "editor search-panel" },
        { key: "Escape", run: closeSearchPanel, scope: "editor search-panel" },
      ]),
      placeholder("Paste here, or drop files anywhere."),
    ],
    onChange: (change) => this.#onEdit(change),
    onShow: (name) => this.#show(name),
  });
  readonly #results = new Results({
    controls: {
      "resolv-conf": () => podFields(this.#form()),
      sans: () => verifyField(this.#form()),
      lookups: () => lookupFields(this.#form()),
      map: () => networksField(this.#form()),
    },
    rule: (id) => this.#rules.find((rule) => rule.id === id),
    onReveal: (location) => this.#editor.reveal(location),
    onFix: (fix) => this.#fix(fix),
  });
  #rules: RulePage[] = [];
  #isLoaded = false;
  #isStored = true;
  #outcome: Outcome | undefined;
  #saving: ReturnType<typeof setTimeout> | undefined;

  /** Resolves to whether the module loaded. The editor works either way. */
  async start(): Promise<boolean> {
    const loading = this.#checker.call("load").then(() => undefined, messageOf);
    element("#editor").append(this.#editor.element);
    element("#output").append(this.#results.element);
    this.#loadFiles();
    await this.followLink();
    const failure = await loading;
    if (failure !== undefined) {
      this.#present(undefined, loadFailure(failure));
      return false;
    }
    this.#isLoaded = true;
    const checking = this.#check();
    this.#rules = await this.#checker.call("rules");
    await checking;
    return true;
  }

  /** The fragment is then dropped, so that a reload keeps later edits and no stale link gets copied. */
  async followLink(): Promise<void> {
    try {
      const workspace = await fromFragment(location.hash);
      if (!workspace) return;
      this.#replace(workspace);
      this.save();
      history.replaceState(null, "", location.pathname + location.search);
    } catch (error) {
      notify(messageOf(error));
    }
  }

  async open(chosen: File[]): Promise<void> {
    const { files, remarks } = await readFiles(chosen, this.#checker);
    this.#session.open(files);
    this.#loadFiles();
    if (remarks.length > 0) notify(remarks.join(" "));
  }

  paste(text: string): void {
    this.#session.open([{ name: PASTE, text }]);
    this.#changeFiles();
  }

  save(): void {
    const wasStored = this.#isStored;
    this.#isStored = this.#session.save();
    if (wasStored && !this.#isStored)
      notify("The browser will not store all of your text, so a reload would lose some.");
  }

  #replace(workspace: Workspace): void {
    this.#loadFiles(this.#session.replace(workspace));
    element("#output").scrollTo(0, 0);
  }

  /** Hands the session's files to the editor, and offers the way back to any that were set aside. */
  #loadFiles(setAside?: Workspace): void {
    const { files, shown } = this.#session.current;
    this.#editor.setFiles(files, shown);
    if (setAside)
      notify("Your text is set aside, and is also under Examples.", {
        label: "Bring it back",
        run: () => this.#replace(setAside),
      });
    else dismissNotice();
    this.#drawInput();
    void this.#check();
  }

  #onEdit(change: TextChange): void {
    this.#editor.rename(change.name, this.#session.edit(change));
    dismissNotice();
    void this.#check();
  }

  #show(name: string): void {
    this.#session.current.shown = name;
    this.#editor.show(name);
    this.#drawInput();
  }

  #fix(fix: Fix): void {
    if (!this.#editor.applyFix(fix)) return;
    const { shown } = this.#session.current;
    const caution = fix.safe ? "" : " Review it before it reaches a running cluster.";
    notify(`Applied: ${plain(fix.title)}.${caution}`, {
      label: "Undo",
      run: () => this.#editor.undo(shown),
    });
  }

  async #check(): Promise<void> {
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => this.save(), SAVE_AFTER_MS);
    if (!this.#isLoaded) return;
    setBusy(true);
    try {
      const outcome = await this.#checker.checkLatest(toRequest(this.#session.current));
      if (!outcome) return;
      if (isBlank(this.#session.current))
        this.#present(
          undefined,
          welcome(() => this.#chooseExample()),
        );
      else this.#present(outcome);
    } catch (error) {
      this.#present(undefined, crash(messageOf(error)));
    }
  }

  #present(outcome: Outcome | undefined, instead?: Child): void {
    this.#outcome = outcome;
    this.#editor.setDiagnostics(outcome?.report.diagnostics ?? []);
    this.#results.show(outcome?.report);
    this.#drawInput();
    patch(element("#status"), instead);
    setBusy(false);
  }

  #drawInput(): void {
    const { files, shown } = this.#session.current;
    const report = this.#outcome?.report;
    const tabs = fileTabs({
      names: files.map((file) => file.name),
      shown,
      report,
      onShow: (name) => this.#show(name),
      onClose: (name) => this.#changeFiles(this.#session.close(name)),
    });
    const add = () => {
      this.#session.add(PASTE, "");
      this.#changeFiles();
    };
    const addButton = toolButton({ label: "Add a file", icon: "plus", look: "quiet", run: add });
    const note = exampleNote(this.#session.current, () => this.#clear());
    patch(element("#files"), h("div.tab-bar", {}, tabs, addButton), note);
    patch(element("#versions"), versionFields(this.#form()));
    // Buttons and menus are dear to build, and most keystrokes change none of these.
    const inputs = report?.inputs.filter((input) => input.file === shown) ?? [];
    drawIfChanged("#pieces", inputs, () => this.#pieces(inputs));
    drawIfChanged("#toolbar", !report, () => this.#tools(!report).map(toolButton));
  }

  #pieces(inputs: Input[]): Child {
    return pieces(inputs, {
      reveal: (input) => this.#editor.reveal(input),
      overrule: (input, readAs) => {
        this.#session.overrule(input, readAs);
        void this.#check();
      },
    });
  }

  #changeFiles(setAside?: Workspace): void {
    this.#loadFiles(setAside);
    this.#editor.focus();
  }

  #tools(disabled: boolean): Tool[] {
    return [
      { label: "Examples", icon: "examples", run: () => this.#chooseExample() },
      { label: "New", icon: "page", title: "Start with an empty editor", run: () => this.#clear() },
      {
        label: "Open",
        icon: "folder",
        title: "Open files",
        run: () => chooseFiles((files) => void this.open(files)),
      },
      {
        label: "Markdown",
        icon: "copy",
        title: "Copy the report as Markdown",
        disabled,
        run: () => this.#outcome && void copyReport(this.#outcome.report),
      },
      {
        label: "JSON",
        icon: "download",
        title: "Download the report as JSON",
        disabled,
        run: () => downloadJson("kubeplumb-report.json", this.#outcome?.report),
      },
      {
        label: "Share",
        icon: "link",
        look: "primary",
        title: "Make a link",
        disabled,
        run: () => void this.#share(),
      },
      { label: "Switch between light and dark", icon: "theme", look: "quiet", run: switchTheme },
    ];
  }

  #clear(): void {
    this.#changeFiles(this.#session.replace(workspaceOf(PASTE, "")));
  }

  #chooseExample(): void {
    showExamples(this.#session.earlier, (workspace) => this.#replace(workspace));
  }

  async #share(): Promise<void> {
    try {
      showShare(await share(this.#session.current, this.#checker));
    } catch (error) {
      notify(messageOf(error));
    }
  }

  #form(): Form {
    return {
      options: this.#session.current.options,
      report: this.#outcome?.report,
      refused: this.#outcome?.refused ?? {},
      set: (name, value) => {
        this.#session.current.options[name] = value;
        void this.#check();
      },
    };
  }
}

async function copyReport(report: Analysis): Promise<void> {
  const isCopied = await copyText(markdownReport(report));
  notify(
    isCopied
      ? "The report is on the clipboard, as Markdown."
      : "The browser did not allow copying. Download the JSON instead.",
  );
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
