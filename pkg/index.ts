// The entry for browsers, workers and bundlers.
import { start } from "./instance.ts";

export * from "./library.ts";

let loading: Promise<void> | undefined;

/**
 * Loads the module in a browser or worker. In Node it is not needed, and harmless.
 * Later calls wait for the first; after a failure, the next call tries again.
 * @param source An address (a string or a `URL`), a `Response`, the bytes, or a `WebAssembly.Module`.
 * Default: the file that ships beside this script.
 */
export function init(source?: string | object): Promise<void> {
  loading ??= compile(source ?? new URL("./wasm/kubeplumb_bg.wasm", import.meta.url))
    .then(start)
    .catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
  return loading;
}

async function compile(source: unknown): Promise<WebAssembly.Module> {
  if (typeof source === "string" || source instanceof URL) return compileResponse(await download(source));
  if (source instanceof Response) return compileResponse(source);
  return source instanceof WebAssembly.Module ? source : WebAssembly.compile(source as BufferSource);
}

/** A browser's own error names no address, and is all that a refusal across origins gives. */
function download(address: string | URL): Promise<Response> {
  return fetch(address).catch((cause: unknown) => {
    throw new Error(
      `kubeplumb: cannot fetch ${address}. Is it there, and allowed by CORS and the page's policy?`,
      { cause },
    );
  });
}

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  const type = response.headers.get("content-type");
  if (!response.ok || type?.startsWith("text/html")) {
    const answer = response.ok ? "an HTML page" : `status ${response.status}`;
    throw new Error(
      `kubeplumb: ${response.url} answered with ${answer}, not with the module. ` +
        'Pass the address of "kubeplumb/kubeplumb.wasm" to init(), or import from "kubeplumb/inline".',
    );
  }
  // Streaming demands the exact type, which not every static host sends.
  if (type === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
