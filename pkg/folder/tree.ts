// Where files come from. A walk asks only these questions, so a git tree can stand in for the disk.
import {
  closeSync,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";

import { sep } from "node:path";

export interface TreeEntry {
  name: string;
  isFolder: boolean;
  /** A link to a file. */
  isLink?: boolean;
}

/** Paths have `/` between folders, and are absolute or start from the working directory. */
export interface FileTree {
  /** Throws if there is nothing at the path. */
  isFolder(path: string): boolean;
  /** The files and folders in a folder, in any order. */
  list(folder: string): TreeEntry[];
  read(path: string): Uint8Array;
  /** One path for all the names of a file or folder. */
  identity(path: string): string;
}

/** The core's limit for a file. It is applied here too, so that a refusal costs no reading. */
export const MAX_FILE_BYTES = 80 * 2 ** 20;

export const TOO_LARGE = "it is larger than 80 MiB";

export const disk: FileTree = {
  isFolder: (path) => statSync(path).isDirectory(),
  list: (folder) => readdirSync(folder, { withFileTypes: true }).flatMap((entry) => entryOf(folder, entry)),
  read,
  identity(path) {
    try {
      return realpathSync.native(path).replaceAll(sep, "/");
    } catch {
      // A pipe has no real path.
      return path;
    }
  },
};

/** Links to folders are not followed, since they can loop. Reading a pipe or a device could wait for ever. */
function entryOf(folder: string, entry: Dirent): TreeEntry[] {
  const { name } = entry;
  if (entry.isDirectory() || entry.isFile()) return [{ name, isFolder: entry.isDirectory() }];
  return entry.isSymbolicLink() && mayBeFile(`${folder}/${name}`)
    ? [{ name, isFolder: false, isLink: true }]
    : [];
}

/** A broken link is listed, so that reading it gives the reason. */
function mayBeFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return true;
  }
}

function read(path: string): Uint8Array {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    if (size > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
    // A pipe tells no size, so the buffer grows until the end is seen.
    let [bytes, length] = [Buffer.allocUnsafeSlow(size + 1), 0];
    for (;;) {
      const added = readSync(file, bytes, length, bytes.length - length, null);
      if (added === 0) return bytes.subarray(0, length);
      length += added;
      if (length > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
      if (length === bytes.length) bytes = Buffer.concat([bytes], Math.max(2 * length, 2 ** 16));
    }
  } finally {
    closeSync(file);
  }
}
