// The flags, and which command takes which.
import { parseArgs } from "node:util";
import { Misuse } from "./exit.ts";

const TEXT = { type: "string" } as const;
const TEXTS = { type: "string", multiple: true } as const;
const SWITCH = { type: "boolean" } as const;

const GENERAL = {
  help: { ...SWITCH, short: "h" },
  version: { ...SWITCH, short: "V" },
  color: TEXT,
} as const;

const ANALYSIS = {
  "tool-version": TEXTS,
  "kubernetes-version": TEXT,
  "upgrade-to": TEXT,
  namespace: { ...TEXT, short: "n" },
  runtime: TEXT,
  resolver: TEXT,
  "dns-policy": TEXT,
  "host-network": SWITCH,
  lookup: TEXTS,
  zone: TEXT,
  upstreams: TEXT,
  verify: TEXTS,
  network: TEXTS,
  peers: TEXTS,
  "read-as": TEXTS,
  ignore: TEXTS,
  exclude: TEXTS,
  config: TEXT,
  "no-config": SWITCH,
  format: TEXT,
  "fail-on": TEXT,
  why: SWITCH,
} as const;

const DIFF = { all: SWITCH, "only-new": SWITCH, quiet: { ...SWITCH, short: "q" } } as const;

const CHECK = { ...DIFF, base: TEXT, fix: SWITCH, diff: SWITCH } as const;

const COLLECT = { namespace: ANALYSIS.namespace, context: TEXT, kubeconfig: TEXT, timeout: TEXT } as const;

const ALL = { ...GENERAL, ...ANALYSIS, ...CHECK, ...COLLECT };

const FLAGS_BY_COMMAND = new Map<string | undefined, object>([
  ["check", { ...GENERAL, ...ANALYSIS, ...CHECK }],
  ["collect", { ...GENERAL, ...COLLECT }],
  ["resolve", { ...GENERAL, ...ANALYSIS }],
  ["diff", { ...GENERAL, ...ANALYSIS, ...DIFF }],
  ["explain", GENERAL],
]);

export type Flags = ReturnType<typeof parse>["values"];

export function parseCommandLine(argv: string[]): { command?: string; operands: string[]; flags: Flags } {
  const { values: flags, positionals } = parse(argv);
  const [command, ...operands] = positionals;
  const stray = Object.keys(flags).find((flag) => !(flag in (FLAGS_BY_COMMAND.get(command) ?? ALL)));
  if (stray) throw new Misuse(`\`${command}\` does not take --${stray}.`);
  return { command, operands, flags };
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: ALL, allowPositionals: true });
  } catch (error) {
    const [fault] = (error as Error).message.split(/\.\s/);
    throw new Misuse(`${fault}. See \`kubeplumb --help\`.`);
  }
}

/** A flag's value, which must be one of the choices. The first is the default. */
export function choose<const T extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly T[],
): T {
  const chosen = choices.find((choice) => value === undefined || choice === value);
  if (!chosen) throw new Misuse(`--${flag} takes one of ${choices.join(", ")}; not \`${value}\`.`);
  return chosen;
}
