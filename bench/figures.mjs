// The spec that every measure uses, and how figures are taken and written.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const SPEC_PATH = fileURLToPath(new URL("cluster.yaml", import.meta.url));
export const SPEC = readFileSync(SPEC_PATH, "utf8");

export const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;
export const kB = (bytes) => `${(bytes / 1000).toFixed(0)} kB`;
export const ms = (time) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const median = (values) => quantile(values, 0.5);

/** Each job's median time for one call. They take turns, so that a busy machine slows all alike. */
export function race(jobs, { rounds, calls = 1 }) {
  const times = jobs.map(() => []);
  for (let round = 0; round < rounds; round += 1) {
    jobs.forEach((job, index) => {
      const start = performance.now();
      for (let call = 0; call < calls; call += 1) job();
      times[index].push((performance.now() - start) / calls);
    });
  }
  return times.map(median);
}
