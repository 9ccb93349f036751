/** The tab's workspace, and the earlier ones that something replaced. Both last until the tab is closed. */

import type { TextChange, TextFile } from "../../pkg/views/editor/index.ts";
import { FIRST_EXAMPLE } from "../examples/first.ts";
import { type Example, openExample } from "../examples/index.ts";
import { holdsOwnText, typedOptions, withExampleApart } from "./example.ts";
import { movedOverrides } from "./overrides.ts";
import { restore, store } from "./storage.ts";
import { byTool, VERSION_OPTIONS, withVersion } from "./versions.ts";
import {
  isBlank,
  type OptionName,
  PASTE,
  unusedName,
  type WorkFile,
  type Workspace,
  workspaceOf,
} from "./workspace.ts";

/** A method that gives a workspace gives the one that it replaced, for an undo. */
export class Session {
  current: Workspace = openExample(FIRST_EXAMPLE);
  /** Newest first. */
  earlier: Workspace[] = [];

  constructor() {
    const [current, ...earlier] = restore().map(withExampleApart);
    if (!current) return;
    this.current = current;
    this.earlier = earlier;
  }

  /** Whether the browser had room for it all. The current workspace comes first. */
  save(): boolean {
    if (store([this.current, ...this.earlier])) return true;
    store([this.current]);
    return false;
  }

  /** The workspace that it replaces joins `earlier`, if that holds any text of the user's. */
  replace(next: Workspace): Workspace {
    const before = this.current;
    const replaced = new Set([next, before].map((workspace) => JSON.stringify(workspace)));
    this.earlier = this.earlier.filter((workspace) => !replaced.has(JSON.stringify(workspace)));
    if (holdsOwnText(before)) this.earlier.unshift(before);
    this.current = withExampleApart(structuredClone(next));
    return before;
  }

  /** Typed options are set aside with the user's files. Where there are none, they wait behind the example. */
  showExample(example: Example): Workspace {
    return this.replace({
      ...openExample(example),
      typed: this.#hasOwnFiles() ? {} : typedOptions(this.current),
    });
  }

  clear(): Workspace {
    return this.replace(workspaceOf(PASTE, "", this.current.example ? typedOptions(this.current) : {}));
  }

  /** Each file gets a tab of its own. An example makes way for them, and so does a tab that awaits a paste. */
  add(added: readonly TextFile[]): Workspace | undefined {
    if (added.length === 0) return undefined;
    const replaced = this.current.example ? this.clear() : undefined;
    const { files, options, baseline } = this.current;
    const isFilled = replaced || added.some(({ name, text }) => name !== PASTE || text !== "");
    const kept = files.filter((file) => !(isFilled && awaitsPaste(file)));
    for (const { name, text } of added) kept.push({ name: unusedName(kept, name), text, overrides: [] });
    const [first = files[0], ...others] = kept;
    this.current = { files: [first, ...others], options, baseline, shown: (others.at(-1) ?? first).name };
    return replaced;
  }

  /** As `add`, but a file that has a tab already updates it. `updated` are those whose text changed. */
  open(opened: readonly TextFile[]): { replaced: Workspace | undefined; updated: string[] } {
    const next = structuredClone(this.current);
    const tabs = new Map(next.example ? [] : next.files.map((file) => [file.name, file]));
    const added: TextFile[] = [];
    const updated: string[] = [];
    for (const { name, text } of opened) {
      const tab = tabs.get(name);
      if (!tab) {
        added.push({ name, text });
        continue;
      }
      tabs.delete(name);
      if (tab.text !== text) updated.push(name);
      tab.overrides = movedOverrides(tab, text);
      tab.text = text;
      next.shown = name;
    }
    const replaced = updated.length > 0 ? this.replace(next) : undefined;
    this.current.shown = next.shown;
    return { replaced: this.add(added) ?? replaced, updated };
  }

  close(name: string): Workspace | undefined {
    const { files, shown } = this.current;
    const options = typedOptions(this.current);
    const [first, ...others] = files.filter((file) => file.name !== name);
    const rest: Workspace = first
      ? { files: [first, ...others], options, shown: shown === name ? first.name : shown }
      : workspaceOf(PASTE, "", options);
    rest.baseline = this.current.baseline;
    if (this.#file(name)?.text.trim()) return this.replace(rest);
    this.current = rest;
    return undefined;
  }

  /** Gives the file's name from now on. */
  rename(name: string, wanted: string): string {
    const file = this.#file(name);
    if (!file || wanted === "" || wanted === name) return name;
    file.name = unusedName(
      this.current.files.filter((other) => other !== file),
      wanted,
    );
    if (this.current.shown === name) this.current.shown = file.name;
    const { baseline = [] } = this.current;
    const old = baseline.find((other) => other.name === name);
    if (old && baseline.every((other) => other.name !== file.name)) old.name = file.name;
    return file.name;
  }

  /** An edit that leaves nothing of an example ends it. */
  edit({ name, text, overrides, replacedAll }: TextChange): Workspace | undefined {
    if (replacedAll && this.current.example) return this.add([{ name: PASTE, text }]);
    const file = this.#file(name);
    if (file) Object.assign(file, { text, overrides });
    return undefined;
  }

  /** `undefined` ends the comparison. An example that is compared becomes the user's own. */
  setBaseline(baseline: readonly TextFile[] | undefined): Workspace | undefined {
    const { files, shown, options, baseline: old } = this.current;
    const next = structuredClone({ files, shown, options, baseline: baseline && workFiles(baseline) });
    const isKept = ({ text }: WorkFile) => [...files, ...(baseline ?? [])].some((file) => file.text === text);
    if (old && !old.every(isKept)) return this.replace(next);
    this.current = next;
    return undefined;
  }

  /** Puts other files in the place of those that are compared with the baseline. */
  setNewVersion(opened: readonly TextFile[]): Workspace | undefined {
    const [first, ...others] = workFiles(opened);
    if (!first) return undefined;
    const { files, baseline = [] } = this.current;
    const next: Workspace = { ...this.current, files: [first, ...others], shown: first.name };
    if (!files.every(({ text }) => baseline.some((old) => old.text === text))) return this.replace(next);
    this.current = next;
    return undefined;
  }

  setOption(name: OptionName, value: string): void {
    const { current } = this;
    if (current.example) current.typed = { ...typedOptions(current), [name]: value };
    current.options[name] = value;
  }

  /** Versions that were typed for no installer yet become this one's. Tells whether there were any. */
  bindVersions(tool: string): boolean {
    const { options, example } = this.current;
    const unbound = VERSION_OPTIONS.filter(
      (name) => !example && options[name]?.trim() && !byTool(options[name]),
    );
    for (const name of unbound) options[name] = withVersion(undefined, tool, options[name] ?? "");
    return unbound.length > 0;
  }

  #hasOwnFiles(): boolean {
    return !this.current.example && !isBlank(this.current);
  }

  #file(name: string): WorkFile | undefined {
    return this.current.files.find((file) => file.name === name);
  }
}

function workFiles(given: readonly (TextFile | WorkFile)[]): WorkFile[] {
  const files: WorkFile[] = [];
  for (const file of given) files.push({ overrides: [], ...file, name: unusedName(files, file.name) });
  return files;
}

function awaitsPaste({ name, text }: WorkFile): boolean {
  return name.replace(/ \(\d+\)$/, "") === PASTE && text.trim() === "";
}
