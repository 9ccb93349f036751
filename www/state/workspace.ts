/** What the user has typed and chosen. It is saved, shared and turned into a request. */

import type { AnalysisRequest, DnsPolicy, InputFile, ReadAs, Resolver, Runtime } from "../../pkg/index.ts";
import type { LineOverride } from "../../pkg/views/editor/overrides.ts";
import { networks, upstreams, words } from "../../pkg/views/lists.ts";
import { byTool } from "./versions.ts";

/** Links and saved state carry this. A change to `Workspace` that older pages would misread needs the next number. */
export const FORMAT_VERSION = 2;

/** Format 2 only adds `baseline` and the options `peers` and `upstreams`, so format 1 is read as it is. */
export const READABLE_VERSIONS: unknown[] = [1, FORMAT_VERSION];

export const OPTION_NAMES = [
  "toolVersion",
  "upgradeTo",
  "kubernetesVersion",
  "namespace",
  "runtime",
  "resolver",
  "dnsPolicy",
  "hostNetwork",
  "lookups",
  "upstreams",
  "verify",
  "networks",
  "peers",
] as const;

export type OptionName = (typeof OPTION_NAMES)[number];

/** Each as it stands in its field. */
export type Options = Partial<Record<OptionName, string>>;

export interface WorkFile {
  name: string;
  text: string;
  overrides: LineOverride[];
}

export interface Workspace {
  files: [WorkFile, ...WorkFile[]];
  shown: string;
  options: Options;
  /** The files that the running cluster was made from, while `files` are compared with them. */
  baseline?: WorkFile[];
  /** The id of the example that it is. It then has one file, and is not the user's work. */
  example?: string;
  /** In an example, the options that the user typed. They stay when it leaves. */
  typed?: Options;
}

export const READINGS: Record<ReadAs, { label: string; other: ReadAs }> = {
  "node-resolv-conf": { label: "a node's", other: "pod-resolv-conf" },
  "pod-resolv-conf": { label: "a pod's", other: "node-resolv-conf" },
  whole: { label: "complete", other: "fragment" },
  fragment: { label: "a fragment", other: "whole" },
  "api-server-certificate": { label: "the API server's", other: "other-certificate" },
  "other-certificate": { label: "another's", other: "api-server-certificate" },
};

export const PASTE = "paste";

export function workspaceOf(name: string, text: string, options: Options = {}): Workspace {
  return { files: [{ name, text, overrides: [] }], shown: name, options: { ...options } };
}

export function isBlank({ files }: Workspace): boolean {
  return files.every((file) => file.text.trim() === "");
}

export function unusedName(files: readonly WorkFile[], wanted: string): string {
  let name = wanted;
  for (let turn = 2; files.some((file) => file.name === name); turn++) name = `${wanted} (${turn})`;
  return name;
}

/** The core judges every option's value, and says which it refuses. */
export function toRequest({ files, baseline, options }: Workspace): AnalysisRequest {
  const text = (name: OptionName) => options[name]?.trim() || undefined;
  const list = (name: OptionName) => [...new Set(words(options[name]))];
  return {
    files: inputFiles(files),
    baseline: baseline && inputFiles(baseline),
    toolVersion: byTool(options.toolVersion) ?? text("toolVersion"),
    upgradeTo: byTool(options.upgradeTo) ?? text("upgradeTo"),
    kubernetesVersion: text("kubernetesVersion"),
    namespace: text("namespace"),
    runtime: text("runtime") as Runtime | undefined,
    resolver: text("resolver") as Resolver | undefined,
    dnsPolicy: text("dnsPolicy") as DnsPolicy | undefined,
    hostNetwork: text("hostNetwork") ? true : undefined,
    lookups: list("lookups"),
    upstreams: upstreams(options.upstreams),
    verify: list("verify"),
    networks: networks(options.networks),
    peers: text("peers") ? [list("peers")] : undefined,
  };
}

function inputFiles(files: WorkFile[]): InputFile[] {
  return files
    .filter((file) => file.text.trim() !== "" || file.name === "resolv.conf")
    .map((file) => ({ ...file, overrides: file.overrides.map(({ line, readAs }) => ({ line, readAs })) }));
}

/** A link can hold anything, so only what has the right shape is taken. */
export function parseWorkspace(data: unknown): Workspace | undefined {
  if (!isRecord(data)) return undefined;
  const [first, ...others] = parseFiles(data.files) ?? [];
  const baseline = parseFiles(data.baseline);
  if (!first || (data.baseline !== undefined && !baseline)) return undefined;
  const shown = (others.find(({ name }) => name === data.shown) ?? first).name;
  const example = typeof data.example === "string" ? data.example : undefined;
  const typed = isRecord(data.typed) ? parseOptions(data.typed) : undefined;
  return { files: [first, ...others], shown, options: parseOptions(data.options), baseline, example, typed };
}

function parseFiles(data: unknown): WorkFile[] | undefined {
  if (!Array.isArray(data)) return undefined;
  const files = data.flatMap(parseFile);
  return new Set(files.map((file) => file.name)).size === data.length ? files : undefined;
}

function parseOptions(data: unknown): Options {
  const options: Options = {};
  for (const name of OPTION_NAMES) {
    const value = isRecord(data) && data[name];
    if (typeof value === "string") options[name] = value;
  }
  return options;
}

function parseFile(data: unknown): WorkFile[] {
  if (!isRecord(data) || typeof data.name !== "string" || typeof data.text !== "string") return [];
  const overrides = Array.isArray(data.overrides) ? data.overrides.flatMap(parseOverride) : [];
  return [{ name: data.name, text: data.text, overrides }];
}

function parseOverride(data: unknown): LineOverride[] {
  if (!isRecord(data) || !isLineNumber(data.line) || !isReading(data.readAs)) return [];
  const lastLine = isLineNumber(data.lastLine) ? data.lastLine : undefined;
  return [{ line: data.line, lastLine, readAs: data.readAs }];
}

function isLineNumber(data: unknown): data is number {
  return typeof data === "number" && data > 0 && data === (data | 0);
}

function isReading(data: unknown): data is ReadAs {
  return typeof data === "string" && Object.hasOwn(READINGS, data);
}

export function isRecord(data: unknown): data is Record<string, unknown> {
  return typeof data === "object" && data !== null;
}
