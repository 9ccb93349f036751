/** Lists as people write them, in the playground's fields and the element's attributes. */

import type { NamedNetwork } from "../library.ts";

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
