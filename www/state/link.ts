/** A workspace in a URL's fragment, which no server sees: `#v2.` and its JSON, deflated, in base64url. */

import { FORMAT_VERSION, parseWorkspace, type Workspace } from "./workspace.ts";

const LONGEST_FRAGMENT = 100_000;

/** A short link can unpack to gigabytes. */
const MOST_BYTES = 4_000_000;

/** What is left of a link whose prefix was changed on its way: a version, or a run of base64. */
const LIKE_A_LINK = /^#v(\d|$)|[\w-]{40}/i;

/** Its message is for the user. */
export class LinkError extends Error {}

export async function toFragment(workspace: Workspace): Promise<string> {
  const json = new Blob([JSON.stringify(workspace)]);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const binary = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  const fragment = `#v${FORMAT_VERSION}.${btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.size > MOST_BYTES || fragment.length > LONGEST_FRAGMENT) {
    throw new LinkError(
      "This is too much text for a link. Close the files that do not matter, or send the files themselves.",
    );
  }
  return fragment;
}

/** Gives `undefined` for a fragment that is not a share link at all. */
export async function fromFragment(fragment: string): Promise<Workspace | undefined> {
  const [, version, payload = ""] = /^#v(\d+)(?:\.(.*))?$/s.exec(fragment) ?? [];
  if (!version) {
    if (LIKE_A_LINK.test(fragment))
      throw new LinkError("This link is damaged at its start. Ask for it again.");
    return undefined;
  }
  if (Number(version) > FORMAT_VERSION) {
    throw new LinkError(
      "This link was made by a newer release of kubeplumb. Reload the page while online, and open it again.",
    );
  }
  if (fragment.length > LONGEST_FRAGMENT) throw tooLarge();
  const workspace = parseWorkspace(await unpack(payload).catch(onlyLinkErrors));
  if (workspace) return workspace;
  throw new LinkError("This link is damaged, most likely cut short on its way. Ask for it again.");
}

async function unpack(payload: string): Promise<unknown> {
  const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw tooLarge();
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}

function tooLarge(): LinkError {
  return new LinkError("This link holds too much text to open. Ask for the files instead.");
}

function onlyLinkErrors(error: unknown): undefined {
  if (error instanceof LinkError) throw error;
}
