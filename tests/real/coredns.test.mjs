// Generated Corefiles and names, through kubeplumb and through real CoreDNS and glibc.
// KUBEPLUMB_SEEDS=1000 runs more of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "kubeplumb";
import { compareLookups, compareStart } from "./coredns/compare.mjs";
import { UPSTREAMS } from "./coredns/world.mjs";

const SEEDS = Number(process.env.KUBEPLUMB_SEEDS ?? 150);

async function compareAll(compare, seeds, context) {
  const [differences, seen] = [[], {}];
  for (let seed = 1; seed <= seeds; seed++) differences.push(...(await compare(analyze, seed, seen)));
  context.diagnostic(JSON.stringify(seen));
  assert.equal(differences.length, 0, differences.slice(0, 3).join("\n\n"));
  return seen;
}

test("each lookup makes glibc's queries, and gets CoreDNS's replies and addresses", async (context) => {
  const seen = await compareAll(compareLookups, SEEDS, context);
  const servers = Object.keys(UPSTREAMS).filter((server) => UPSTREAMS[server] !== "unreachable");
  for (const author of ["kubernetes", "hosts", "template", "acl", "file", "none", ...servers]) {
    assert.ok(seen[author] > 0, `nothing was answered by ${author}`);
  }
});

test("a mistyped Corefile is refused exactly where CoreDNS does not start", async (context) => {
  const { refused, started } = await compareAll(compareStart, 2 * SEEDS, context);
  assert.ok(refused > SEEDS / 4 && started > SEEDS / 4);
});
