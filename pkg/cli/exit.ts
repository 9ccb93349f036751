// How a run ends.
import { failure } from "../folder/errors.ts";

export { Misuse, reasonOf } from "../folder/errors.ts";

export const Exit = { Clean: 0, Faults: 1, Unusable: 2 } as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

/** Does something with a file, and puts a failure into words. */
export async function attempt<T>(verb: string, path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw failure(verb, path, error);
  }
}
