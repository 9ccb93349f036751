// Reads the files, folders and standard input that the arguments name.
import { type FileSet, findFiles, type SourceFile } from "../folder/find.ts";
import { MAX_FILE_BYTES, TOO_LARGE } from "../folder/tree.ts";
import type { Flags } from "./arguments.ts";
import { attempt, Misuse } from "./exit.ts";
import { withProgress } from "./progress.ts";
import { STANDARD_INPUT, withFlagNames } from "./request.ts";

export async function readFiles(paths: string[], flags: Flags): Promise<FileSet> {
  if (paths.length === 0) throw new Misuse("give a file, a folder, or - for standard input.");
  if (flags.config !== undefined && flags["no-config"])
    throw new Misuse("give --config or --no-config, not both.");
  const operands: (string | SourceFile)[] = [];
  for (const path of new Set(paths)) {
    operands.push(
      path === "-" ? { name: STANDARD_INPUT, bytes: await attempt("read", path, readInput) } : path,
    );
  }
  const options = { exclude: flags.exclude, config: flags["no-config"] ? false : flags.config } as const;
  return withFlagNames(() => withProgress((onProgress) => findFiles(operands, { ...options, onProgress })));
}

async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
