// Looks for the kubeplumb.yaml that a run's paths lie under.
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { FileTree } from "./tree.ts";

const NAMES = ["kubeplumb.yaml", "kubeplumb.yml"];

export const withSlashes = (path: string): string => path.replaceAll(sep, "/");

/** The nearest one at or above the folder that holds all the paths, up to the top of the repository. */
export function findConfig(paths: string[], tree: FileTree): string | undefined {
  const folders = paths.map((path) =>
    resolve(exists(path, tree) && tree.isFolder(path) ? path : dirname(path)),
  );
  let common = folders[0] ?? resolve();
  while (!folders.every((folder) => isWithin(folder, common)) && dirname(common) !== common) {
    common = dirname(common);
  }
  // A node's /etc/resolv.conf, given beside a repository's spec, should not hide the repository's file.
  const isHere = folders.some((folder) => isWithin(folder, resolve()));
  return searchUpFrom(common, tree) ?? (isHere ? searchUpFrom(resolve(), tree) : undefined);
}

function searchUpFrom(start: string, tree: FileTree): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    const pathOf = (name: string) => withSlashes(relative("", resolve(folder, name)));
    const found = NAMES.map(pathOf).find((path) => exists(path, tree));
    if (found || exists(pathOf(".git"), tree) || dirname(folder) === folder) return found;
  }
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export function exists(path: string, tree: FileTree): boolean {
  try {
    tree.isFolder(path);
    return true;
  } catch {
    return false;
  }
}
