// A commit as a tree of files. It reads git's objects, and writes nothing.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { basename, dirname, posix, relative, resolve } from "node:path";
import { isWithin, withSlashes } from "./config.ts";
import { chooseEntries } from "./core.ts";
import { Misuse, reasonOf } from "./errors.ts";
import { disk, type FileTree, MAX_FILE_BYTES, TOO_LARGE, type TreeEntry } from "./tree.ts";

const MODES = { folder: "040000", link: "120000", submodule: "160000" };
const MOST_LINKS = 8;
const MOST_READ_AHEAD = 512;

const HOW_TO_DEEPEN =
  "This clone is shallow: run `git fetch --unshallow`, or on GitHub give actions/checkout `fetch-depth: 0`.";

/** What lies outside the repository is read from the disk. */
export class GitTree implements FileTree {
  readonly root: string;
  readonly #commit: string;
  /** By their paths from the root. */
  readonly #entries = new Map<string, { mode: string; id: string }>();
  readonly #children = new Map<string, string[]>([["", []]]);
  readonly #blobs = new Map<string, Uint8Array>();
  readonly #realFolders = new Map<string, string>();
  #readAhead = 1;
  #likely: string[] | undefined;

  /** `ref...` is the commit at which HEAD left `ref`. The repository is the first that holds one of the paths. */
  constructor(ref: string, paths: string[]) {
    this.root = findRoot(paths);
    this.#commit = findCommit(ref, this.root);
    const listing = this.#git(["ls-tree", "-r", "-t", "-z", "--full-tree", this.#commit]).toString();
    for (const [, mode = "", id = "", path = ""] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
      this.#entries.set(path, { mode, id });
      if (mode === MODES.folder) this.#children.set(path, []);
      this.#children.get(path.slice(0, Math.max(path.lastIndexOf("/"), 0)))?.push(path);
    }
  }

  isFolder(path: string): boolean {
    const inner = this.#inner(path);
    if (inner === undefined) return disk.isFolder(path);
    return inner === "" || [MODES.folder, MODES.submodule].includes(this.#entry(inner).mode);
  }

  list(folder: string): TreeEntry[] {
    const inner = this.#inner(folder);
    if (inner === undefined) return disk.list(folder);
    const children = this.#children.get(inner);
    if (!children) throw new Error("it is a submodule, which has a history of its own");
    return children.flatMap((path): TreeEntry[] => {
      const { mode } = this.#entry(path);
      const name = posix.basename(path);
      if (mode !== MODES.link) return [{ name, isFolder: mode === MODES.folder || mode === MODES.submodule }];
      return this.#children.has(this.#followed(path)) ? [] : [{ name, isFolder: false, isLink: true }];
    });
  }

  read(path: string): Uint8Array {
    const inner = this.#inner(path);
    if (inner === undefined) return disk.read(path);
    const bytes = this.#blob(this.#followed(inner));
    if (bytes.length > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
    return bytes;
  }

  identity(path: string): string {
    const inner = this.#inner(path);
    if (inner === undefined) return disk.identity(path);
    return withSlashes(resolve(this.root, this.#followed(inner)));
  }

  /** The path that a file had in the commit, if git takes it for renamed since. */
  formerPath(path: string): string | undefined {
    const command = ["diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", this.#commit, "--"];
    const renames = this.#git(command)
      .toString()
      .matchAll(/R\d*\0([^\0]*)\0([^\0]*)\0/g);
    const former = [...renames].find(([, , now]) => now === this.#inner(path))?.[1];
    return former && withSlashes(relative("", resolve(this.root, former)));
  }

  #inner(path: string): string | undefined {
    const absolute = resolve(path);
    const real =
      disk.identity(absolute) === withSlashes(this.root) ? this.root : this.#withRealFolder(absolute);
    return isWithin(real, this.root) ? withSlashes(relative(this.root, real)) : undefined;
  }

  /** A folder may be reached through a link, and may be gone from the disk. */
  #withRealFolder(path: string): string {
    const folder = dirname(path);
    if (folder === path) return path;
    const real =
      this.#realFolders.get(folder) ??
      (existsSync(folder) ? disk.identity(folder) : this.#withRealFolder(folder));
    this.#realFolders.set(folder, real);
    return resolve(real, basename(path));
  }

  #entry(inner: string): { mode: string; id: string } {
    const entry = this.#entries.get(inner);
    if (!entry) throw new Error("the commit has no such file");
    return entry;
  }

  #followed(inner: string): string {
    let path = inner;
    for (let turn = 0; turn < MOST_LINKS && this.#entries.get(path)?.mode === MODES.link; turn += 1) {
      path = posix.join(posix.dirname(path), Buffer.from(this.#blob(path)).toString()).replace(/\/$/, "");
    }
    return path;
  }

  #blob(inner: string): Uint8Array {
    const { id, mode } = this.#entry(inner);
    if (!this.#blobs.has(id)) this.#fetch([id, ...this.#idsAfter(inner)]);
    const bytes = this.#blobs.get(id);
    if (!bytes) throw new Error("this clone does not have its content");
    if (mode !== MODES.link) this.#blobs.delete(id);
    return bytes;
  }

  /** A walk reads in the order of the paths, so each start of git fetches more of what comes next. */
  #idsAfter(inner: string): string[] {
    if (!this.#likely) {
      const files = [...this.#entries].filter(([, { mode }]) => mode.startsWith("10")).map(([path]) => path);
      const choices = chooseEntries({ entries: files, exclude: [] });
      this.#likely = files.filter((_, index) => choices[index] === "open");
    }
    const start = this.#likely.indexOf(inner) + 1;
    const next = start > 0 ? this.#likely.slice(start, start + this.#readAhead) : [];
    this.#readAhead = Math.min(4 * this.#readAhead, MOST_READ_AHEAD);
    return next.map((path) => this.#entry(path).id).filter((id) => !this.#blobs.has(id));
  }

  #fetch(ids: string[]): void {
    const output = this.#git(["cat-file", "--batch"], `${ids.join("\n")}\n`);
    for (let at = 0; at < output.length; ) {
      const start = output.indexOf("\n", at) + 1;
      const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
      // An object that is missing has no size.
      if (size !== undefined) this.#blobs.set(id, output.subarray(start, start + Number(size)));
      at = size === undefined ? start : start + Number(size) + 1;
    }
  }

  #git(args: string[], input?: string): Buffer {
    const { output, fault } = git(this.root, args, input);
    if (!output) throw new Misuse(`--base: git ${args[0]} failed: ${fault}.`);
    return output;
  }
}

function git(folder: string, args: string[], input?: string): { output?: Buffer; fault: string } {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0" };
  const options = { cwd: folder, input, env, maxBuffer: Number.POSITIVE_INFINITY };
  const { error, status, stdout, stderr } = spawnSync(
    "git",
    ["-c", "diff.autoRefreshIndex=false", ...args],
    options,
  );
  if (error) throw new Misuse(`--base needs git, which could not be run: ${reasonOf(error)}.`);
  const [fault = ""] = stderr.toString().split("\n");
  return { output: status === 0 ? stdout : undefined, fault: fault.replace(/^fatal: |\.$/g, "") };
}

function answer(folder: string, ...args: string[]): string | undefined {
  return git(folder, args).output?.toString().replace(/\n$/, "");
}

function findRoot(paths: string[]): string {
  let reason = "";
  for (const path of paths) {
    const folder = statSync(path).isDirectory() ? path : dirname(path);
    const { output, fault } = git(folder, ["rev-parse", "--show-toplevel"]);
    if (output) return resolve(disk.identity(output.toString().replace(/\n$/, "")));
    reason ||= fault;
  }
  throw new Misuse(
    `--base needs files in a git repository, and git says: ${reason}. \`kubeplumb diff\` needs none.`,
  );
}

function findCommit(ref: string, root: string): string {
  const name = ref.replace(/\.\.\.(HEAD)?$/, "");
  const isShallow = () => answer(root, "rev-parse", "--is-shallow-repository") === "true";
  const commit = answer(root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  if (!commit) {
    const advice = isShallow()
      ? HOW_TO_DEEPEN
      : "Fetch it, or name a remote's branch, such as `origin/main`.";
    throw new Misuse(`--base: git has no commit \`${name}\`. ${advice}`);
  }
  const base = name === ref ? commit : answer(root, "merge-base", commit, "HEAD");
  if (base) return base;
  throw new Misuse(`--base: \`${name}\` and HEAD share no commit.${isShallow() ? ` ${HOW_TO_DEEPEN}` : ""}`);
}
