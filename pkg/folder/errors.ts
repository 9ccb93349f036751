// Failures that are the user's to mend, in words.
import { getSystemErrorMap } from "node:util";

/** Bad arguments, or a file that cannot be read or written. */
export class Misuse extends Error {}

/** Words a failure as "cannot read `a.yaml`: permission denied." */
export function failure(verb: string, path: string, error: unknown): Misuse {
  return error instanceof Misuse ? error : new Misuse(`cannot ${verb} \`${path}\`: ${reasonOf(error)}.`);
}

export function reasonOf(error: unknown): string {
  // JSON.parse quotes the text, which may be a secret if the wrong file was named.
  if (error instanceof SyntaxError) {
    return `it is not valid JSON${error.message.match(/ \(line \d+ column \d+\)$/)?.[0] ?? ""}`;
  }
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
