// Runs the user's own kubectl, with no shell, within a time and a size.
import { spawn } from "node:child_process";
import { Misuse, reasonOf } from "./exit.ts";

export interface Answer {
  output: string;
  errors: string;
  /** Why it does not count, if it does not. */
  failure?: string;
  isTooLong?: boolean;
}

export type Kubectl = (args: string[]) => Promise<Answer>;

interface Options {
  seconds: number;
  context?: string;
  kubeconfig?: string;
}

const MOST_MEBIBYTES = 2;

export function kubectl({ seconds, context, kubeconfig }: Options): Kubectl {
  const given = Object.entries({ context, kubeconfig }).filter(([, value]) => value !== undefined);
  const flags = given.map(([name, value]) => `--${name}=${value}`);
  return (args) => run([...args, ...flags], seconds);
}

/** The limit is kept here, since `--request-timeout` stops kubectl from using a pod's own credentials. */
function run(args: string[], seconds: number): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const child = spawn("kubectl", args, { stdio: ["ignore", "pipe", "pipe"] });
    const output: Buffer[] = [];
    const errors: Buffer[] = [];
    let bytes = 0;

    const text = (chunks: Buffer[]) => Buffer.concat(chunks).toString();
    // Half a list would pass for a whole one, so the output goes. A credential plugin may hold the pipes open.
    const stop = (answer: Omit<Answer, "output">) => {
      clearTimeout(limit);
      child.kill("SIGKILL");
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ output: "", ...answer });
    };
    const limit = setTimeout(
      () => stop({ errors: text(errors), failure: `no answer in ${seconds} s` }),
      seconds * 1000,
    );
    const gather = (chunks: Buffer[]) => (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MOST_MEBIBYTES * 2 ** 20) {
        stop({ errors: "", failure: `its answer is longer than ${MOST_MEBIBYTES} MiB`, isTooLong: true });
      }
    };

    child.stdout.on("data", gather(output));
    child.stderr.on("data", gather(errors));
    child.on("error", (error: NodeJS.ErrnoException) => {
      clearTimeout(limit);
      const reason = error.code === "ENOENT" ? "it is not on the PATH" : reasonOf(error);
      reject(new Misuse(`cannot run kubectl: ${reason}.`));
    });
    child.on("close", (status, signal) => {
      clearTimeout(limit);
      if (signal) resolve({ output: "", errors: text(errors), failure: `ended by ${signal}` });
      else
        resolve({
          output: text(output),
          errors: text(errors),
          failure: status ? `exit status ${status}` : undefined,
        });
    });
  });
}
