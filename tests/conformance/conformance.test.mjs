import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze } from "kubeplumb";
import { mismatches } from "./expectations.mjs";

const here = new URL(".", import.meta.url);

for (const suite of readdirSync(here).filter((name) => name.endsWith(".jsonl"))) {
  const cases = readFileSync(new URL(suite, here), "utf8").trim().split("\n").map(JSON.parse);

  test(`${suite}: ${cases.length} cases`, () => {
    const failures = cases.flatMap(({ id, request, expect }) =>
      mismatches(analyze(request), expect).map((mismatch) => `${id}: ${mismatch}`),
    );
    assert.deepEqual(failures, []);
  });
}
