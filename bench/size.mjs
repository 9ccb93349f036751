import { readFileSync } from "node:fs";
import { gzipped, kB } from "./figures.mjs";

export function measure() {
  const size = gzipped(readFileSync(new URL(import.meta.resolve("kubeplumb/kubeplumb.wasm"))));
  return [
    { what: "the `.wasm`, gzipped", result: kB(size), target: "at most 680 kB", holds: size <= 680_000 },
  ];
}
