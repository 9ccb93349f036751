// One seed's comparison. Each function returns its differences in words.
import { isDeepStrictEqual } from "node:util";
import { realLookup, requestFor, withCoreDns } from "./bench.mjs";
import { corefile, lookupName, mistype, Random } from "./generate.mjs";
import { UPSTREAMS } from "./world.mjs";

const NAMES_PER_COREFILE = 16;

const summary = ({ steps, addresses }) => ({
  steps: steps.map(({ query, outcome }) => `${query} ${outcome}`),
  addresses: [...new Set(addresses)].sort(),
});

/** `seen` counts who answered, so that the test can tell that the seeds reach every plugin. */
export async function compareLookups(analyze, seed, seen) {
  const random = new Random(seed);
  const text = corefile(random);
  const names = [...new Set(Array.from({ length: NAMES_PER_COREFILE }, () => lookupName(random)))];
  const { pods } = await analyze(requestFor(text, names));
  const differences = [];
  const refusal = await withCoreDns(text, async () => {
    for (const ours of pods[0].lookups) {
      // Real queries would circle until they time out.
      if (ours.steps.some(({ hops }) => hops.some(({ because }) => because.includes("comes back")))) continue;
      const real = await realLookup(ours.name);
      const [got, want] = [summary(ours), summary(real)];
      if (!isDeepStrictEqual(got, want)) {
        differences.push(`${ours.name}:\n  ours ${JSON.stringify(got)}\n  real ${JSON.stringify(want)}`);
        continue;
      }
      for (const [position, { query, answeredBy }] of ours.steps.entries()) {
        seen[answeredBy] = (seen[answeredBy] ?? 0) + 1;
        const isUnasked =
          typeof UPSTREAMS[answeredBy] === "object" && !real.steps[position].asked.has(answeredBy);
        if (isUnasked && !text.includes("cache")) differences.push(`${query}: ${answeredBy} was never asked`);
      }
      seen.lookups = (seen.lookups ?? 0) + 1;
    }
  });
  if (refusal) differences.push(`CoreDNS does not start: ${refusal}`);
  return differences.length > 0 ? [`seed ${seed}\n${text}${differences.join("\n")}`] : [];
}

export async function compareStart(analyze, seed, seen) {
  const random = new Random(seed);
  const text = mistype(corefile(random), random);
  const ours = (await analyze(requestFor(text))).diagnostics.find(
    ({ rejectedBy }) => rejectedBy === "CoreDNS",
  );
  const real = await withCoreDns(text);
  // The slip has cut `kubernetes` off from its `endpoint`, which it would not need in a pod.
  if (real?.includes("in-cluster")) return [];
  const kind = real ? "refused" : "started";
  seen[kind] = (seen[kind] ?? 0) + 1;
  if (Boolean(ours) === Boolean(real)) return [];
  return [`seed ${seed}\n${text}  ours: ${ours?.message ?? "starts"}\n  real: ${real ?? "starts"}`];
}
