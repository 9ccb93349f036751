// From flags to a request. The core judges the values, and its refusals are reworded to name the flag.
import { readFileSync } from "node:fs";
import { type CheckOptions, checkFiles } from "../folder/check.ts";
import type { FileSet } from "../folder/find.ts";
import { disk } from "../folder/tree.ts";
import type { Analysis, AnalysisRequest, DnsPolicy, Override, Resolver, Runtime } from "../node.ts";
import { decode } from "../node.ts";
import { choose, type Flags } from "./arguments.ts";
import { attempt, Misuse } from "./exit.ts";
import { withProgress } from "./progress.ts";
import { rulesNamed } from "./rule-names.ts";

export const STANDARD_INPUT = "<stdin>";

export type Analyser = (files: FileSet, own?: CheckOptions) => Analysis;

export async function analyserFor(flags: Flags): Promise<Analyser> {
  const options = await requestOptions(flags);
  const overrides = (flags["read-as"] ?? []).map(parseOverride);
  const overridesOf = (name: string) => overrides.filter(({ file }) => isSameFile(name, file));
  return (set, own) => {
    const stray = overrides.find(({ file }) => !set.files.some(({ name }) => isSameFile(name, file)));
    if (stray) throw new Misuse(`--read-as names \`${stray.file}\`, which is not among the files.`);
    return withFlagNames(() =>
      withProgress((onProgress) => checkFiles(set, { ...options, ...own, overridesOf, onProgress })),
    );
  };
}

/** Calls the core, and rewords a refusal to name the flag. */
export function withFlagNames<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof TypeError ? new Misuse(`${withFlagName(error.message)}.`) : error;
  }
}

async function requestOptions(flags: Flags): Promise<CheckOptions> {
  const ignore = (flags.ignore ?? []).flatMap((list) => list.split(",").map((name) => name.trim()));
  // A misspelt name would leave nothing out, and say nothing.
  ignore.forEach(rulesNamed);
  return {
    toolVersion: toolVersion(flags["tool-version"] ?? []),
    kubernetesVersion: flags["kubernetes-version"],
    upgradeTo: flags["upgrade-to"],
    namespace: flags.namespace,
    runtime: flags.runtime as Runtime | undefined,
    resolver: flags.resolver as Resolver | undefined,
    dnsPolicy: flags["dns-policy"] as DnsPolicy | undefined,
    hostNetwork: flags["host-network"],
    lookups: flags.lookup,
    zone: flags.zone === undefined ? undefined : await readJson("the zone", flags.zone),
    upstreams: flags.upstreams === undefined ? undefined : await readJson("the upstreams", flags.upstreams),
    verify: flags.verify,
    networks: flags.network?.map((text) => {
      const [name, cidr] = pair(text, "--network takes NAME=CIDR");
      return { name, cidr };
    }),
    peers: flags.peers?.map((list) => list.split(",").map((name) => name.trim())),
    onlyNew: flags["only-new"],
    ignore,
  };
}

function toolVersion(versions: string[]): AnalysisRequest["toolVersion"] {
  if (versions.length <= 1 && !versions[0]?.includes("=")) return versions[0];
  return Object.fromEntries(
    versions.map((text) => pair(text, "a repeated --tool-version takes TOOL=VERSION")),
  );
}

function readJson<T>(what: string, path: string): Promise<T> {
  return attempt(`read ${what}`, path, () => JSON.parse(decode(readFileSync(path)).text));
}

function parseOverride(text: string): Override & { file: string } {
  const [place, kind] = pair(text, "--read-as takes FILE=KIND or FILE:LINE=KIND");
  const [, file = place, line] = place.match(/^(.+):(\d{1,9})$/) ?? [];
  const readAs = choose("read-as", kind, [
    "node-resolv-conf",
    "pod-resolv-conf",
    "fragment",
    "whole",
    "api-server-certificate",
    "other-certificate",
  ]);
  return { file: file === "-" ? STANDARD_INPUT : file, line: line ? Number(line) : undefined, readAs };
}

function pair(text: string, usage: string): [string, string] {
  const at = text.lastIndexOf("=");
  if (at < 1) throw new Misuse(`${usage}; not \`${text}\`.`);
  return [text.slice(0, at), text.slice(at + 1)];
}

const isSameFile = (a: string, b: string) => disk.identity(a) === disk.identity(b);

/** "networks[0].cidr: ..." becomes "--network: ...". A zone keeps the name that is at fault. */
function withFlagName(message: string): string {
  if (/^(zone\.|upstreams\b)/.test(message)) return message.replace(/^(\w+)(\.|: )/, "--$1: ");
  return message.replace(/^([a-zA-Z]+?)s?\b\S*:/, (_, field: string) => {
    return `--${field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}:`;
  });
}
