// Replaces a file so that a reader, or a crash, sees either the old one or the new one.
import { randomUUID } from "node:crypto";
import { access, constants, open, readFile, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";

export async function replaceFile(path: string, before: Uint8Array, after: Uint8Array): Promise<void> {
  if (!(await stat(path)).isFile()) throw new Error("it is not a regular file");
  // A link stays a link, and a read-only file is not replaced behind its back.
  const target = await realpath(path);
  await access(target, constants.W_OK);
  const temporary = join(dirname(target), `.kubeplumb-${randomUUID()}`);
  try {
    await writeLike(target, temporary, after);
    if (!(await readFile(target)).equals(before)) throw new Error("it changed while it was being checked");
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true });
  }
}

async function writeLike(model: string, path: string, bytes: Uint8Array): Promise<void> {
  const { mode, uid, gid } = await stat(model);
  const file = await open(path, "wx", 0o600);
  try {
    await file.writeFile(bytes);
    // Only root may give a file away. Anyone else becomes its owner, as with any editor.
    await file.chown(uid, gid).catch(() => {});
    await file.chmod(mode);
    await file.sync();
  } finally {
    await file.close();
  }
}
