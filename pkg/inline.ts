// The entry that carries the module inside itself, for hosts and bundlers that cannot serve a .wasm file.
import { compileOnFirstUse } from "./instance.ts";

export * from "./library.ts";

/** Filled in by the build. */
declare const WASM_BASE64: string;

compileOnFirstUse(() => {
  const binary = atob(WASM_BASE64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
});

/** There is nothing to wait for. */
export async function init(): Promise<void> {}
