// The element's attributes, and the request options that they stand for.
import type { AnalysisRequest } from "../library.ts";
import { networks, upstreams, words } from "../views/lists.ts";

export type Options = Omit<AnalysisRequest, "files" | "brief" | "config" | "unreadable">;

const asIs = (text: string) => text;

/** Each field of a request is set by the attribute of the same name, hyphenated. The core judges the values. */
const OPTIONS: Record<keyof Options, (text: string) => unknown> = {
  toolVersion: versions,
  kubernetesVersion: asIs,
  upgradeTo: versions,
  namespace: asIs,
  runtime: asIs,
  resolver: asIs,
  dnsPolicy: asIs,
  hostNetwork: isOn,
  lookups: words,
  zone: (text) => json("zone", text),
  upstreams: (text) => (text.trim().startsWith("{") ? json("upstreams", text) : upstreams(text)),
  verify: words,
  networks,
  ignore: words,
  baseline: (text) => json("baseline", text),
  onlyNew: isOn,
  peers: (text) => text.split(";").map(words),
};

/** All but `wasm`, which names code to run, and so must never come from an iframe's address. */
export const ATTRIBUTES = [...Object.keys(OPTIONS).map(hyphenated), "files", "show", "readonly", "theme"];

export function readOptions(element: Element): Options {
  const entries = Object.entries(OPTIONS).map(([field, parse]) => {
    const text = element.getAttribute(hyphenated(field));
    return [field, text === null ? undefined : parse(text)];
  });
  return Object.fromEntries(entries);
}

/** React 18 writes a false property as `="false"`. */
export function isOn(text: string | null): boolean {
  return text !== null && text !== "false";
}

/** The core's refusal, in the element's terms: "upgradeTo: ..." becomes "upgrade-to: ...". */
export function withAttributeName(message: string): string {
  return message.replace(/^(\w+)\S*:/, (path, field: string) =>
    // A zone's path names the entry that is at fault.
    Object.hasOwn(OPTIONS, field) && field !== "zone" && field !== "upstreams"
      ? `${hyphenated(field)}:`
      : path,
  );
}

export function json(attribute: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new TypeError(`${attribute}: is not valid JSON`);
  }
}

function versions(text: string): unknown {
  return text.includes("=") ? Object.fromEntries(words(text).map((word) => word.split("="))) : text;
}

function hyphenated(field: string): string {
  return field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
