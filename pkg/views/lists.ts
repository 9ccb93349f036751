/** Lists as people write them, in the playground's fields and the element's attributes. */

import type { AnalysisRequest, NamedNetwork } from "../library.ts";

export function words(text: string | null | undefined): string[] {
  return text?.match(/[^\s,]+/g) ?? [];
}

/** "vpn=10.8.0.0/16 172.17.0.0/16": a bare CIDR is its own name. The core judges each. */
export function networks(text: string | undefined): NamedNetwork[] {
  // Spaces around a sign go only before a CIDR, so that a half-typed "office=" does not swallow the next entry.
  const joined = words(text?.replaceAll(";", " "))
    .join(" ")
    .replace(/ ?= ?(?=[\da-f.:]+\/)/gi, "=");
  return [...new Set(words(joined))].map((word) => {
    const cidr = word.slice(word.indexOf("=") + 1);
    return { name: word.split("=")[0] || cidr, cidr: cidr || word };
  });
}

type Upstreams = NonNullable<AnalysisRequest["upstreams"]>;

/**
 * "192.0.2.53: db.example=192.0.2.7 *.old.example=SERVFAIL; 192.0.2.54: unreachable": each server, and then its
 * answers. The request's own JSON is taken too. The core judges every word.
 */
export function upstreams(text: string | undefined): Upstreams | undefined {
  if (!text?.trim()) return undefined;
  if (text.trim().startsWith("{")) return parsedOr(text, { [text]: {} });
  const servers = new Map<string, Map<string, string[]> | "unreachable">();
  let server = "";
  for (const word of text.replace(/ ?([=,]) ?/g, "$1").match(/[^\s;]+/g) ?? []) {
    const [name = "", answers] = word.split(/=(.*)/);
    if (word === "unreachable") servers.set(server, word);
    else if (answers === undefined) {
      server = word.replace(/(?<!:):$/, "");
      servers.set(server, servers.get(server) ?? new Map());
    } else {
      const known = servers.get(server);
      const zone = known instanceof Map ? known : new Map<string, string[]>();
      servers.set(server, zone.set(name, [...(zone.get(name) ?? []), ...words(answers)]));
    }
  }
  const answer = ([first, ...others]: string[]) =>
    first && /^[a-z]+$/i.test(first) ? first.toUpperCase() : first ? [first, ...others] : [];
  const zoneOf = (zone: Map<string, string[]>) =>
    Object.fromEntries([...zone].map(([name, list]) => [name, answer(list)]));
  return Object.fromEntries(
    [...servers].map(([key, zone]) => [key, zone === "unreachable" ? zone : zoneOf(zone)]),
  ) as Upstreams;
}

function parsedOr(json: string, otherwise: Upstreams): Upstreams {
  try {
    return JSON.parse(json);
  } catch {
    return otherwise;
  }
}
