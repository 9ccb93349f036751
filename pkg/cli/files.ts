// Reads the files, folders and standard input that the arguments name.
import { createReadStream, readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { analyze, decode } from "../node.ts";
import { isUnchecked } from "../views/wording.ts";
import { attempt, Misuse } from "./exit.ts";
import { isUnderstood } from "./verdict.ts";

export interface SourceFile {
  name: string;
  bytes: Uint8Array;
}

export const STANDARD_INPUT = "<stdin>";

/** In a folder, the names that are worth opening. What a file is, its content then decides. */
const CANDIDATE =
  /\.(ya?ml|json|sh|crt|textproto|txtpb|pbtxt|prototxt)$|resolv.*\.conf$|^Corefile$|^kubeadm.*\.(conf|env)$/i;

/** Far beyond the core's own limit. It only stops an endless stream from filling the memory. */
const MAX_BYTES = 64 * 2 ** 20;

export async function readFiles(paths: string[]): Promise<SourceFile[]> {
  if (paths.length === 0) throw new Misuse("give a file, a folder, or - for standard input.");
  const byPath = new Map<string, SourceFile>();
  for (const path of new Set(paths)) {
    for (const file of await attempt("read", path, () => readOperand(path))) {
      const identity = identityOf(file.name);
      if (!byPath.has(identity)) byPath.set(identity, file);
    }
  }
  if (byPath.size > 0) return [...byPath.values()];
  throw new Misuse(`found no cluster spec, workload or resolv.conf in \`${paths.join("`, `")}\`.`);
}

/** The same for every name of one file. Standard input and pipes have no real path. */
export function identityOf(name: string): string {
  try {
    return realpathSync.native(name);
  } catch {
    return name;
  }
}

async function readOperand(path: string): Promise<SourceFile[]> {
  if (path === "-") return [{ name: STANDARD_INPUT, bytes: await readAll(process.stdin) }];
  if (!statSync(path).isDirectory()) return [await readFile(path)];
  const files: SourceFile[] = [];
  for (const candidate of candidatesIn(path)) {
    const file = await attempt("read", candidate, () => readFile(candidate));
    if (isOurs(file)) files.push(file);
  }
  return files;
}

/** A manifest that is too broken to be recognised still is. A tsconfig.json with comments is not. */
function isOurs({ name, bytes }: SourceFile): boolean {
  const report = analyze({ files: [{ name, text: bytes }] });
  return !isUnchecked(report) || (isUnderstood(report) && decode(bytes).text.includes("apiVersion"));
}

/** Links to folders are not followed, since they can loop. */
function candidatesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    if (entry.isDirectory()) return candidatesIn(path);
    return CANDIDATE.test(entry.name) && statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
  });
}

async function readFile(path: string): Promise<SourceFile> {
  return { name: path.replaceAll(sep, "/"), bytes: await readAll(createReadStream(path)) };
}

async function readAll(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error("it is far larger than any configuration file");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
