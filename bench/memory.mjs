// node bench/memory.mjs SORT COUNT | calls
// Prints sizes of the module's memory. It never shrinks, so each measure needs a process of its own.
import { analyze } from "kubeplumb";
import { SPEC } from "./figures.mjs";
import { requestOf } from "./large-inputs.mjs";

// The package keeps its instance to itself, and makes it at the first call.
let memory;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parts) {
    super(...parts);
    memory = this.exports.memory;
  }
};

function sizeAfter(calls, request) {
  for (let call = 0; call < calls; call += 1) analyze(request);
  return memory.buffer.byteLength;
}

const [sort, count] = process.argv.slice(2);
const small = { files: [{ text: SPEC }] };
const sizes =
  sort === "calls"
    ? [sizeAfter(100, small), sizeAfter(9900, small)]
    : [sizeAfter(1, { files: [{ text: "" }] }), sizeAfter(1, requestOf(sort, Number(count)))];
console.log(JSON.stringify(sizes));
