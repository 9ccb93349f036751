// The one running instance of the module, and its replacement after a trap.
import { attach, imports } from "./wasm/kubeplumb.js";

let compiled: WebAssembly.Module | undefined;
let isSound = false;

let compile = (): WebAssembly.Module => {
  throw new Error("kubeplumb: the module is not loaded. Call `await init()` first.");
};

/** For the entries that have the module's bytes at hand, and so need no `init`. */
export function compileOnFirstUse(bytes: () => BufferSource): void {
  compile = () => new WebAssembly.Module(bytes());
}

export async function start(module: WebAssembly.Module): Promise<void> {
  attach(await WebAssembly.instantiate(module, imports()), module);
  compiled = module;
  isSound = true;
}

/** Calls into the module. */
export function call<T>(work: () => T): T {
  if (!isSound) {
    compiled ??= compile();
    attach(new WebAssembly.Instance(compiled, imports()), compiled);
    isSound = true;
  }
  try {
    return work();
  } catch (error) {
    // The module refuses an argument by returning its words, which arrive here as a thrown string.
    if (typeof error === "string") throw new TypeError(error);
    // Anything else tore through Rust's frames, and left the stack and the heap as they happened to be.
    isSound = false;
    throw error;
  }
}
