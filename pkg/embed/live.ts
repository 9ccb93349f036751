// An example come alive: the playground's editor and results in a shadow root.
// It runs on the main thread, since a worker cannot be started from another origin.
import { type Analysis, analyze, type RulePage, rules } from "../index.ts";
import { create, h, patch } from "../views/dom.ts";
import { Editor, type TextFile } from "../views/editor/index.ts";
import { words } from "../views/lists.ts";
import { Results, SECTIONS, type SectionName } from "../views/results/index.ts";
import { fileTabs, scrollToShownTab } from "../views/tabs.ts";
import { isOn, type Options, readOptions } from "./attributes.ts";
import { readFiles } from "./files.ts";
import { styleSheet } from "./styles.ts";

export { init } from "../index.ts";

const DEFAULT_SECTIONS = SECTIONS.filter((name) => !["namespaces", "map", "assumptions"].includes(name));

const THEMES = ["light", "dark", "system"];

interface Views {
  /** The attributes that they were made for. */
  key: string;
  bar: HTMLElement;
  editor: Editor;
  results: Results;
}

let pages: RulePage[] | undefined;

function rulePages(): RulePage[] {
  pages ??= rules();
  return pages;
}

export class Example {
  report: Analysis | undefined;
  readonly #host: HTMLElement;
  readonly #root: ShadowRoot;
  #options: Options = {};
  #original: TextFile[] = [];
  #files: TextFile[] = [];
  #shown = "";
  #views: Views | undefined;

  constructor(host: HTMLElement, root: ShadowRoot) {
    this.#host = host;
    this.#root = root;
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, styleSheet];
  }

  /** Reads the element again. The reader's edits stay, unless the page's own code has changed. */
  update(): void {
    this.#options = readOptions(this.#host);
    checkTheme(this.#host.getAttribute("theme"));
    for (const name of this.#options.ignore ?? []) checkRuleName(name);
    const original = readFiles(this.#host);
    if (!areSame(original, this.#original)) {
      this.#original = original;
      this.#files = original;
      this.#shown = original[0]?.name ?? "";
    }
    this.#open().editor.setFiles(this.#files, this.#shown);
    this.#analyse();
  }

  close(): void {
    this.#views?.editor.destroy();
    this.#views = undefined;
  }

  #open(): Views {
    const sections = readSections(this.#host);
    const readOnly = isOn(this.#host.getAttribute("readonly"));
    const key = `${readOnly} ${sections}`;
    if (this.#views?.key === key) return this.#views;

    this.close();
    const editor = new Editor({
      readOnly,
      onChange: ({ name, text }) => this.#edit({ name, text }),
      onShow: (name) => this.#show(name),
    });
    const results = new Results({
      sections,
      rule: (id) => rulePages().find((page) => page.id === id),
      onReveal: (location) => editor.reveal(location),
      onFix: readOnly ? undefined : (fix) => editor.applyFix(fix),
    });
    // The page cannot tell that a field in here has the focus, so its shortcuts would take the letters.
    editor.element.addEventListener("keydown", (event) => event.stopPropagation());
    const bar = create(h("div.kp-embed-bar"));
    const frame = create(h("div.kp-embed", { part: "frame" }));
    frame.append(bar, editor.element, results.element);
    this.#root.replaceChildren(frame);
    this.#views = { key, bar, editor, results };
    return this.#views;
  }

  #edit(edited: TextFile): void {
    this.#files = this.#files.map((file) => (file.name === edited.name ? edited : file));
    // CodeMirror is still in the middle of its update, and takes no underlines yet.
    queueMicrotask(() => this.#analyse());
  }

  #analyse(): void {
    if (!this.#views) return;
    const report = analyze({ ...this.#options, files: this.#files });
    this.report = report;
    this.#views.editor.setDiagnostics(report.diagnostics);
    this.#views.results.show(report);
    this.#drawBar();
    this.#host.dispatchEvent(
      new CustomEvent("kubeplumb-report", { detail: report, bubbles: true, composed: true }),
    );
  }

  #show(name: string): void {
    this.#shown = name;
    this.#views?.editor.show(name);
    this.#views?.results.followFile(name);
    this.#drawBar();
  }

  #reset(): void {
    this.#files = this.#original;
    this.update();
    this.#views?.editor.focus();
  }

  #drawBar(): void {
    if (!this.#views) return;
    const names = this.#files.map(({ name }) => name);
    const reset = h("button.kp-button", { type: "button", onclick: () => this.#reset() }, "Reset");
    patch(
      this.#views.bar,
      fileTabs({ names, shown: this.#shown, report: this.report, onShow: (name) => this.#show(name) }),
      !areSame(this.#files, this.#original) && reset,
    );
    scrollToShownTab(this.#views.bar);
  }
}

function readSections(host: Element): readonly SectionName[] {
  const names = words(host.getAttribute("show"));
  if (names.length === 0) return DEFAULT_SECTIONS;
  if (names.includes("all")) return SECTIONS;
  // A verdict that is not clean must come with its reasons.
  if (names.includes("verdict")) names.push("gaps");
  return [...new Set(names)].map((name) => {
    const section = SECTIONS.find((known) => known === name);
    if (!section) throw new TypeError(`show: expected all, or some of ${SECTIONS.join(", ")}; found ${name}`);
    return section;
  });
}

function checkTheme(theme: string | null): void {
  if (!theme || THEMES.includes(theme)) return;
  throw new TypeError(`theme: expected one of ${THEMES.join(", ")}; found ${theme}`);
}

/** The core passes over a name that it does not know, so a misspelt one would silence nothing. */
function checkRuleName(name: string): void {
  const family = name.replace(/\/?$/, "/");
  if (rulePages().some(({ id }) => id === name || id.startsWith(family))) return;
  throw new TypeError(`ignore: there is no rule or family of rules named ${name}`);
}

function areSame(a: TextFile[], b: TextFile[]): boolean {
  return (
    a.length === b.length && a.every(({ name, text }, at) => name === b[at]?.name && text === b[at]?.text)
  );
}
