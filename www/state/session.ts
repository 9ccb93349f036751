/** The tab's workspace, and the earlier ones that something replaced. Both last until the tab is closed. */

import type { Input, ReadAs } from "../../pkg/index.ts";
import type { TextChange, TextFile } from "../../pkg/views/editor/index.ts";
import { exampleText, FIRST_EXAMPLE, findExample, openExample } from "../examples/index.ts";
import {
  FORMAT_VERSION,
  isBlank,
  isRecord,
  type OptionName,
  PASTE,
  parseWorkspace,
  unusedName,
  type WorkFile,
  type Workspace,
  workspaceOf,
} from "./workspace.ts";

const STORAGE_KEY = "kubeplumb";

export class Session {
  current: Workspace = openExample(FIRST_EXAMPLE);
  /** Newest first. */
  earlier: Workspace[] = [];

  constructor() {
    const [current, ...earlier] = restore();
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

  /** Gives the workspace that it set aside, if that held any text of the user's. */
  replace(next: Workspace): Workspace | undefined {
    const setAside = this.#holdsOwnText() ? this.current : undefined;
    const replaced = new Set([next, this.current].map((workspace) => JSON.stringify(workspace)));
    this.earlier = this.earlier.filter((workspace) => !replaced.has(JSON.stringify(workspace)));
    if (setAside) this.earlier.unshift(setAside);
    this.current = next;
    return setAside;
  }

  /** Opened files take the place of an untouched example, and join anything else. */
  open(opened: readonly TextFile[]): void {
    let isFresh = !this.#holdsOwnText();
    for (const { name, text } of opened) {
      if (isFresh) this.current = workspaceOf(name, text, this.current.example ? {} : this.current.options);
      else this.add(name, text);
      isFresh = false;
    }
  }

  add(wanted: string, text: string): void {
    const name = unusedName(this.current.files, wanted);
    this.current.files.push({ name, text, overrides: [] });
    this.current.shown = name;
  }

  /** Gives the workspace as it was, if the file held any text of the user's. */
  close(name: string): Workspace | undefined {
    const { files, options, shown, example } = this.current;
    const [first, ...others] = files.filter((file) => file.name !== name);
    const rest: Workspace = first
      ? { files: [first, ...others], options, shown: shown === name ? first.name : shown }
      : workspaceOf(PASTE, "", example ? {} : options);
    if (this.#file(name)?.text.trim()) return this.replace(structuredClone(rest));
    this.current = { ...rest, example };
    return undefined;
  }

  /** Gives the file's name from now on. */
  edit({ name, text, replacedAll, movedLine }: TextChange): string {
    const file = this.#file(name);
    if (!file) return name;
    file.text = text;
    file.overrides = file.overrides.flatMap(({ line, readAs }) => {
      const moved = movedLine(line);
      return moved ? [{ line: moved, readAs }] : [];
    });
    if (replacedAll && file === this.current.files[0]) this.#leaveExample(file);
    return file.name;
  }

  overrule({ file: name, range }: Input, readAs: ReadAs): void {
    const file = this.#file(name);
    if (!file) return;
    const others = file.overrides.filter(({ line }) => line < range.start.line || line > range.end.line);
    file.overrides = [...others, { line: range.start.line, readAs }];
  }

  /** Text pasted over an example must not be judged under the example's versions or file name. */
  #leaveExample(file: WorkFile): void {
    const { current } = this;
    const example = findExample(current.example);
    if (!example) return;
    for (const name of Object.keys(current.options) as OptionName[]) {
      if (current.options[name] === example.options?.[name]) delete current.options[name];
    }
    delete current.example;
    file.name = unusedName(current.files, PASTE);
    current.shown = file.name;
  }

  #holdsOwnText(): boolean {
    const { files, example } = this.current;
    const original = exampleText(example);
    return !isBlank(this.current) && files.some((file) => file.text !== original);
  }

  #file(name: string): WorkFile | undefined {
    return this.current.files.find((file) => file.name === name);
  }
}

function store(workspaces: Workspace[]): boolean {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ version: FORMAT_VERSION, workspaces }));
    return true;
  } catch {
    return false;
  }
}

function restore(): Workspace[] {
  try {
    const saved: unknown = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    if (!isRecord(saved) || saved.version !== FORMAT_VERSION || !Array.isArray(saved.workspaces)) return [];
    return saved.workspaces.flatMap((data) => parseWorkspace(data) ?? []);
  } catch {
    return [];
  }
}
