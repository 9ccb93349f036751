// Replaces a file so that a reader, or a crash, sees either the old one or the new one.
import { access, constants, open, readFile, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let isSaving = false;
let heldInterrupt: NodeJS.Signals | undefined;

export async function replaceFile(path: string, before: Uint8Array, after: Uint8Array): Promise<void> {
  if (!(await stat(path)).isFile()) throw new Error("it is not a regular file");
  // A link stays a link, and a read-only file is not replaced behind its back, even by root.
  const target = await realpath(path);
  await access(target, constants.W_OK);
  if (((await stat(target)).mode & 0o222) === 0) throw new Error("it is read-only");
  const temporary = join(dirname(target), `.kubeplumb-${crypto.randomUUID()}`);
  holdInterrupts();
  try {
    await writeLike(target, temporary, after);
    if (!(await readFile(target)).equals(before)) throw new Error("it changed while it was being checked");
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true }).finally(releaseInterrupts);
  }
}

/** The listeners stay between files, since Node drops a signal that is on its way when they go. */
function holdInterrupts(): void {
  isSaving = true;
  for (const signal of INTERRUPTS) {
    if (!process.listeners(signal).includes(onInterrupt)) process.on(signal, onInterrupt);
  }
}

function releaseInterrupts(): void {
  isSaving = false;
  if (heldInterrupt) onInterrupt(heldInterrupt);
}

/** Ends the process by that signal, as a shell expects, but only once the temporary copy is gone. */
function onInterrupt(signal: NodeJS.Signals): void {
  heldInterrupt = signal;
  if (isSaving) return;
  process.off(signal, onInterrupt);
  process.kill(process.pid, signal);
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
