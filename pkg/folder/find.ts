// Which files a run is about, with which bytes. The core chooses; this only walks and reads.
import { dirname, posix } from "node:path";
import type { ConfigFile, Listing, UnreadableFile } from "../node.ts";
import { findConfig, isWithin, withSlashes } from "./config.ts";
import { canMatter, chooseEntries } from "./core.ts";
import { failure, reasonOf } from "./errors.ts";
import { disk, type FileTree } from "./tree.ts";

export interface SourceFile {
  name: string;
  bytes: Uint8Array;
  /** It was found in a folder, and not named. */
  found?: boolean;
}

/** It has the name of its new version, by which the two are matched. */
export interface BaselineFile extends SourceFile {
  /** What the report calls it. */
  origin?: string;
}

export interface Progress {
  step: "reading" | "checking";
  done: number;
  total: number;
}

export interface FindOptions {
  /** Patterns for what to leave out of folders. They start from the working directory. */
  exclude?: string[];
  /** The path of `kubeplumb.yaml`, or `false` for none. Default: the nearest one above the paths. */
  config?: string | false;
  /** Default: the disk. */
  tree?: FileTree;
  onProgress?: (progress: Progress) => void;
}

/** What the walk of the folders did not hand on. */
export interface Skipped {
  /** How many files were opened, and hold nothing that is read. */
  unrelatedFiles: number;
  /** The `testdata` and `vendor` folders. */
  foreign: string[];
  excluded: string[];
  /** Each `kubeplumb.yaml` but the one in use. */
  otherConfigs: string[];
  unreadable: UnreadableFile[];
}

export interface FileSet {
  /** In the order of the paths, and by name within a folder. `kubeplumb.yaml` comes last. */
  files: SourceFile[];
  /** The request's field. */
  config?: ConfigFile;
  /** Present if a path is a folder. */
  skipped?: Skipped;
  /** The files as the running clusters were made from them. */
  baseline?: BaselineFile[];
}

/**
 * Reads the files that are named, and those in the folders that can matter. Each file is taken once.
 * @param paths Files and folders. A `SourceFile` is taken as it is.
 * @throws {Error} if one of the paths cannot be read. What is only found in a folder is listed in `skipped`.
 */
export function findFiles(paths: (string | SourceFile)[], options: FindOptions = {}): FileSet {
  const { tree = disk, exclude = [] } = options;
  const names = paths.map((path) => (typeof path === "string" ? withSlashes(path) : path.name));
  const configName = options.config ?? findConfig(names, tree);
  const config = configName ? readNamed(withSlashes(configName), tree) : undefined;
  const workingDirectory = withSlashes(process.cwd());
  const rules = { exclude, workingDirectory, config: config && { name: config.name, text: config.bytes } };
  // A bad pattern is refused even if no folder is walked.
  if (exclude.length > 0) chooseEntries({ ...rules, entries: [] });

  const walk = new Walk(tree, rules, names, config?.name);
  const folders: string[] = [];
  for (const path of paths) {
    if (typeof path !== "string") {
      walk.addNamed(path);
    } else if (isFolder(path, tree)) {
      folders.push(path);
      walk.addFolder(withSlashes(path));
    } else {
      walk.addNamed(readNamed(withSlashes(path), tree));
    }
  }
  const files = walk.read(options.onProgress);
  const skipped = folders.length > 0 ? walk.skipped : undefined;
  if (!config) return { files, skipped };
  const isPartial = exclude.length > 0 || !folders.some((folder) => isWithin(dirname(config.name), folder));
  return { files: [...files, config], config: { name: config.name, workingDirectory, isPartial }, skipped };
}

function isFolder(path: string, tree: FileTree): boolean {
  try {
    return tree.isFolder(path);
  } catch (error) {
    throw failure("read", path, error);
  }
}

function readNamed(name: string, tree: FileTree): SourceFile {
  try {
    return { name, bytes: tree.read(name) };
  } catch (error) {
    throw failure("read", name, error);
  }
}

interface Entry {
  /** That of a folder ends in a slash. */
  path: string;
  identity: string;
  isLink?: boolean;
}

class Walk {
  readonly skipped: Skipped = {
    unrelatedFiles: 0,
    foreign: [],
    excluded: [],
    otherConfigs: [],
    unreadable: [],
  };
  /** By identity. A file that was found is only a path until it is read. */
  readonly #files = new Map<string, SourceFile | string>();
  readonly #tree: FileTree;
  readonly #rules: Omit<Listing, "entries">;
  readonly #configIdentity: string | undefined;
  /** What is named is not left out, and what two walks come upon is told once. */
  readonly #accountedFor: Set<string>;

  constructor(tree: FileTree, rules: Omit<Listing, "entries">, named: string[], config?: string) {
    this.#tree = tree;
    this.#rules = rules;
    this.#configIdentity = config && tree.identity(config);
    this.#accountedFor = new Set(named.map((path) => tree.identity(path)));
  }

  addNamed(file: SourceFile): void {
    const identity = this.#tree.identity(file.name);
    const known = this.#files.get(identity);
    if (identity === this.#configIdentity || typeof known === "object") return;
    this.#files.set(identity, { name: known ?? file.name, bytes: file.bytes });
  }

  /** A level at a time, so that the core is asked once for each depth. */
  addFolder(path: string): void {
    const files: Entry[] = [];
    let entries: Entry[];
    try {
      entries = this.#entriesOf({ path: posix.join(path, "/"), identity: this.#tree.identity(path) });
    } catch (error) {
      throw failure("read", path, error);
    }
    while (entries.length > 0) {
      const opened = this.#choose(entries);
      for (const entry of opened) if (!entry.path.endsWith("/")) files.push(entry);
      entries = opened
        .filter((entry) => entry.path.endsWith("/"))
        .flatMap((folder) => this.#tryEntriesOf(folder));
    }
    const targets = new Set(files.filter(({ isLink }) => !isLink).map(({ identity }) => identity));
    for (const { path, identity, isLink } of inOrderOfPath(files)) {
      const isKnown = this.#files.has(identity) || (isLink && targets.has(identity));
      if (!isKnown && identity !== this.#configIdentity) this.#files.set(identity, path);
    }
  }

  read(onProgress?: (progress: Progress) => void): SourceFile[] {
    const kept: SourceFile[] = [];
    let done = 0;
    for (const file of this.#files.values()) {
      const source = typeof file === "string" ? this.#readFound(file) : file;
      if (source) kept.push(source);
      done += 1;
      onProgress?.({ step: "reading", done, total: this.#files.size });
    }
    return kept;
  }

  #choose(entries: Entry[]): Entry[] {
    const choices = chooseEntries({ ...this.#rules, entries: entries.map(({ path }) => path) });
    const { foreign, excluded, otherConfigs } = this.skipped;
    const lists = { foreign, excluded, config: otherConfigs, open: undefined, unrelated: undefined };
    for (const [index, { path, identity }] of entries.entries()) {
      const list = lists[choices[index] ?? "open"];
      if (!list || identity === this.#configIdentity || this.#accountedFor.has(identity)) continue;
      this.#accountedFor.add(identity);
      list.push(path);
    }
    return entries.filter((_, index) => choices[index] === "open");
  }

  #entriesOf(folder: Entry): Entry[] {
    const prefix = folder.path === "./" ? "" : folder.path;
    const entries = this.#tree.list(folder.path).sort((a, b) => (a.name < b.name ? -1 : 1));
    return entries.map(({ name, isFolder, isLink }) => ({
      path: `${prefix}${name}${isFolder ? "/" : ""}`,
      identity: isLink ? this.#tree.identity(prefix + name) : `${folder.identity}/${name}`,
      isLink,
    }));
  }

  #tryEntriesOf(folder: Entry): Entry[] {
    try {
      return this.#entriesOf(folder);
    } catch (error) {
      this.#noteUnreadable(folder.path, error);
      return [];
    }
  }

  #readFound(name: string): SourceFile | undefined {
    let bytes: Uint8Array;
    try {
      bytes = this.#tree.read(name);
    } catch (error) {
      this.#noteUnreadable(name, error);
      return undefined;
    }
    if (canMatter({ name, text: bytes })) return { name, bytes, found: true };
    this.skipped.unrelatedFiles += 1;
    return undefined;
  }

  #noteUnreadable(name: string, error: unknown): void {
    const reason = name.includes("\ufffd") ? "its name is not UTF-8" : reasonOf(error);
    this.skipped.unreadable.push({ name, reason });
  }
}

/** As a walk that goes into each folder at once would give them. */
function inOrderOfPath(entries: Entry[]): Entry[] {
  const keyed = entries.map((entry) => ({ entry, key: entry.path.replaceAll("/", "\0") }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ entry }) => entry);
}
