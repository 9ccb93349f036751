import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { analyze } from "kubeplumb";
import { kB, ms, race } from "./figures.mjs";
import { LARGE_INPUTS, requestOf } from "./large-inputs.mjs";

const MEMORY = fileURLToPath(new URL("memory.mjs", import.meta.url));
const memorySizes = (...words) => JSON.parse(execFileSync(process.execPath, [MEMORY, ...words.map(String)]));

export function measure() {
  const [early, late] = memorySizes("calls");
  return [
    ...Object.entries(LARGE_INPUTS).map(([sort, { count }]) => tenfold(sort, count)),
    {
      what: "the module's memory after 100 and 10,000 calls",
      result: `${kB(early)}, ${kB(late)}`,
      target: "no growth",
      holds: late === early,
    },
  ];
}

function tenfold(sort, count) {
  const counts = [count / 10, count];
  const jobs = counts.map((each) => requestOf(sort, each)).map((request) => () => analyze(request));
  race(jobs, { rounds: 3 });
  const [small, large] = race(jobs, { rounds: 11 });
  const [little, much] = counts
    .map((each) => memorySizes(sort, each))
    .map(([before, after]) => after - before);
  const [time, memory] = [large / small, much / little];
  return {
    what: `${count} ${sort}, against ${count / 10}`,
    result: `${time.toFixed(1)} times the time (${ms(large)}), ${memory.toFixed(1)} times the memory (${kB(much)})`,
    target: "at most 12",
    holds: time <= 12 && memory <= 12,
  };
}
