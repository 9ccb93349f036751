// The entry for Node, as ESM and as CommonJS. It reads the module at the first call.
import { compileOnFirstUse } from "./instance.ts";

export * from "./library.ts";

// Importing node:fs from ESM would also load its streams and promises, for milliseconds.
compileOnFirstUse(() =>
  process.getBuiltinModule("node:fs").readFileSync(`${import.meta.dirname}/wasm/kubeplumb_bg.wasm`),
);

/** There is nothing to wait for. */
export async function init(): Promise<void> {}
