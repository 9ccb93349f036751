// How a run ends.
import { getSystemErrorMap } from "node:util";

export const Exit = { Clean: 0, Faults: 1, Unusable: 2 } as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

/** Bad arguments, or a file that cannot be read or written. */
export class Misuse extends Error {}

/** Does something with a file, and words a failure as "cannot read `a.yaml`: permission denied." */
export async function attempt<T>(verb: string, path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Misuse) throw error;
    throw new Misuse(`cannot ${verb} \`${path}\`: ${reasonOf(error)}.`);
  }
}

export function reasonOf(error: unknown): string {
  // JSON.parse quotes the text, which may be a secret if the wrong file was named.
  if (error instanceof SyntaxError) {
    return `it is not valid JSON${error.message.match(/ \(line \d+ column \d+\)$/)?.[0] ?? ""}`;
  }
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
