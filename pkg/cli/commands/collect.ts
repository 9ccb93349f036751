// kubeplumb collect [-n NS] [POD]
import { type CollectCommand, type CollectPlan, collectPlan, redact } from "../../node.ts";
import type { Flags } from "../arguments.ts";
import { Exit, Misuse } from "../exit.ts";
import { type Answer, type Kubectl, kubectl } from "../kubectl.ts";
import { complain, print } from "../output.ts";

interface Section extends Answer {
  args: string[];
}

/** Names come from the cluster and go into a path, so nothing else may pass. */
const NODE_NAME = /^[a-z0-9][a-z0-9.-]*$/;

export async function collect([pod, ...rest]: string[], flags: Flags): Promise<Exit> {
  if (rest.length > 0) throw new Misuse("`collect` takes one pod: the one that cannot resolve names.");
  const plan = planFor(flags.namespace, pod?.replace(/^(pods?|po)\//, ""));
  const run = kubectl({ ...flags, seconds: secondsOf(flags.timeout) ?? plan.seconds });

  // The first runs alone, so that a credential plugin asks for a login only once.
  const first = await Promise.all(plan.commands.slice(0, 1).map((command) => ask(run, command)));
  const { nodes, hasMore } = await nodesToAsk(run, plan);
  const others = plan.commands.slice(1).flatMap((command) => forNodes(command, nodes));
  const sections = [...first, ...(await Promise.all(others.map((command) => ask(run, command))))];

  const body = sections.flatMap((section) => ["", ...linesOf(section, plan)]);
  print([plan.heading, ...body, ...(hasMore ? ["", plan.skippedNodes] : [])]);

  const asked = sections.filter(({ args }) => args[0] !== "config");
  if (asked.some(({ failure }) => failure === undefined)) return Exit.Clean;
  complain("no command got an answer from the cluster. The transcript has kubectl's errors.");
  return Exit.Unusable;
}

function planFor(namespace: string | undefined, pod: string | undefined): CollectPlan {
  try {
    return collectPlan({ namespace, pod });
  } catch (error) {
    throw error instanceof TypeError ? new Misuse(error.message.replace(/^\w+: /, "")) : error;
  }
}

function secondsOf(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const seconds = Number(given.replace(/s$/, ""));
  if (seconds > 0 && seconds <= 3600) return seconds;
  throw new Misuse(`--timeout takes a number of seconds up to 3600; not \`${given}\`.`);
}

async function ask(run: Kubectl, { args, shorterArgs }: CollectCommand): Promise<Section> {
  const answer = await run(args);
  if (answer.isTooLong && shorterArgs.length > 0) return { args: shorterArgs, ...(await run(shorterArgs)) };
  return { args, ...answer };
}

async function nodesToAsk(run: Kubectl, plan: CollectPlan): Promise<{ nodes: string[]; hasMore: boolean }> {
  const answers = await Promise.all(plan.nodeQueries.map(run));
  const words = answers.flatMap(({ output }) => output.split(/\s+/));
  const names = [...new Set(words.filter((word) => NODE_NAME.test(word)))];
  return { nodes: names.slice(0, plan.mostNodes), hasMore: names.length > plan.mostNodes };
}

function forNodes(command: CollectCommand, nodes: string[]): CollectCommand[] {
  if (!command.forEachNode) return [command];
  return nodes.map((node) => ({ ...command, args: command.args.map((arg) => arg.replace("$NODE", node)) }));
}

function linesOf({ args, output, errors, failure }: Section, plan: CollectPlan): string[] {
  const parts = [`$ kubectl ${args.join(" ")}`, output.trimEnd(), errors.trimEnd()];
  const lines = redact(parts.filter(Boolean).join("\n")).text.split(/\r?\n/);
  return failure === undefined ? lines : [...lines, `${plan.failed}: ${failure}`];
}
