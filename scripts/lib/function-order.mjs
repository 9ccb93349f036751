// Puts a module's functions in the order that gzip likes best.
//
// gzip sees only the last 32 kB, so a function is cheap when similar ones stand just before it. The order
// is written as function names, by which wasm-opt then sorts: it does the renumbering.

const CODE_SECTION = 10;

/** Functions are alike where they share runs of this many bytes. */
const RUN = 6;

/** How many of the bytes before it a function is compared with. */
const WINDOW = 16_000;

/** The module, which must have no names yet, with each function named by its place in the better order. */
export function namedInOrder(module) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const firstIndex = imports.filter(({ kind }) => kind === "function").length;
  const places = placesOf(functionBodies(module));
  const names = places.map((place, index) => [
    ...leb(firstIndex + index),
    ...text(`${place}`.padStart(6, "0")),
  ]);
  const functionNames = [1, ...sized([...leb(names.length), ...names.flat()])];
  return Buffer.concat([module, Buffer.from([0, ...sized([...text("name"), ...functionNames])])]);
}

/** Greedy: next comes the function with the largest share of its runs in the window. Rare runs count more. */
function placesOf(bodies) {
  const runs = runsOf(bodies);
  const scores = bodies.map(() => 0);
  const shift = (index, step) => {
    for (const run of runs[index]) {
      run.inWindow += step;
      if (run.inWindow !== Math.max(step, 0)) continue;
      for (const holder of run.holders) scores[holder] += step / Math.sqrt(run.holders.length);
    }
  };
  const share = (index) => scores[index] / (runs[index].length + 10);

  const places = [];
  const waiting = new Set(bodies.keys());
  const window = [];
  for (let size = 0; waiting.size > 0; ) {
    const next = [...waiting].reduce((best, index) => (share(index) > share(best) ? index : best));
    places[next] = bodies.length - waiting.size;
    waiting.delete(next);
    window.push(next);
    shift(next, 1);
    size += bodies[next].length;
    while (size > WINDOW && window.length > 1) {
      const oldest = window.shift();
      shift(oldest, -1);
      size -= bodies[oldest].length;
    }
  }
  return places;
}

/** For each body, its distinct runs. Bodies that hold the same run share one record of it. */
function runsOf(bodies) {
  const records = new Map();
  return bodies.map((body, index) => {
    const distinct = new Set();
    for (let at = 0; at + RUN <= body.length; at += 1) distinct.add(body.readUIntLE(at, RUN));
    return [...distinct].map((run) => {
      if (!records.has(run)) records.set(run, { holders: [], inWindow: 0 });
      records.get(run).holders.push(index);
      return records.get(run);
    });
  });
}

function functionBodies(module) {
  let at = 8;
  const number = () => {
    const byte = module[at++];
    return byte < 0x80 ? byte : (byte & 0x7f) + number() * 0x80;
  };
  const block = () => {
    const size = number();
    at += size;
    return module.subarray(at - size, at);
  };
  while (number() !== CODE_SECTION) block();
  const _sectionSize = number();
  return Array.from({ length: number() }, block);
}

const leb = (number) => (number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...leb(number >> 7)]);
const sized = (bytes) => [...leb(bytes.length), ...bytes];
const text = (string) => sized([...Buffer.from(string)]);
