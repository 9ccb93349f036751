// The old version of a set of files, from a commit or from another folder.
import { relative, resolve } from "node:path";
import { exists, isWithin, withSlashes } from "./config.ts";
import { type FileSet, findFiles } from "./find.ts";
import { GitTree } from "./git.ts";
import { disk, type FileTree } from "./tree.ts";

export interface BaselineOptions {
  /** As for `findFiles`. */
  exclude?: string[];
}

/**
 * Adds the same paths as they are in a commit. The work tree and the index are left alone.
 * @param ref A commit. With `...` behind it, the one at which HEAD left it.
 * @throws {Error} if git has no such commit.
 */
export function withGitBaseline(
  set: FileSet,
  paths: string[],
  ref: string,
  options: BaselineOptions = {},
): FileSet {
  const commit = new GitTree(ref, paths);
  const moves = paths.flatMap((path): Move[] => {
    const former = exists(path, commit) || disk.isFolder(path) ? undefined : commit.formerPath(path);
    return former ? [[path, former]] : [];
  });
  const origin = (name: string) => `${ref.replace(/\.\.\.(HEAD)?$/, "")}:${moved(name, moves)}`;
  return withBaseline(set, paths, movedTree(commit, moves), origin, options);
}

/** Adds the folder `old` as the baseline of the folder `now`. */
export function withFolderBaseline(
  set: FileSet,
  old: string,
  now: string,
  options: BaselineOptions = {},
): FileSet {
  const moves: Move[] = [[now, old]];
  return withBaseline(set, [now], movedTree(disk, moves), (name) => moved(name, moves), options);
}

/** Both versions are walked by the new `kubeplumb.yaml`, so that a new `exclude` makes no cluster look gone. */
function withBaseline(
  set: FileSet,
  paths: string[],
  tree: FileTree,
  origin: (name: string) => string,
  { exclude }: BaselineOptions,
): FileSet {
  const config = set.files.find(({ name }) => name === set.config?.name);
  const read = (path: string) => (path === config?.name ? config.bytes : tree.read(path));
  const present = paths.filter((path) => exists(path, tree));
  const found = findFiles(present, { exclude, config: config?.name ?? false, tree: { ...tree, read } });
  const files = found.files.filter(({ name }) => name !== config?.name);
  if (config && exists(config.name, tree)) files.push({ name: config.name, bytes: tree.read(config.name) });

  const matters = (name: string) => set.files.some((file) => file.name.startsWith(name));
  const unreadable = (found.skipped?.unreadable ?? [])
    .filter(({ name }) => matters(name))
    .map(({ name, reason }) => ({ name: origin(name), reason }));
  return {
    ...set,
    baseline: files.map((file) => ({ ...file, origin: origin(file.name) })),
    skipped: set.skipped && { ...set.skipped, unreadable: [...set.skipped.unreadable, ...unreadable] },
  };
}

type Move = [now: string, old: string];

function moved(path: string, moves: Move[]): string {
  const [now, old] = moves.find(([now]) => isWithin(path, now)) ?? [];
  if (now === undefined || old === undefined) return path;
  const whole = resolve(old, relative(now, path));
  return withSlashes(resolve(old) === old ? whole : relative("", whole) || ".");
}

function movedTree(tree: FileTree, moves: Move[]): FileTree {
  return {
    isFolder: (path) => tree.isFolder(moved(path, moves)),
    list: (folder) => tree.list(moved(folder, moves)),
    read: (path) => tree.read(moved(path, moves)),
    identity: (path) => tree.identity(moved(path, moves)),
  };
}
