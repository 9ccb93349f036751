import assert from "node:assert/strict";
import { analyze } from "kubeplumb";
import { LineCounter, parseDocument } from "yaml";
import { ms, race, SPEC } from "./figures.mjs";
import { compile, readSchema } from "./peer.mjs";

export function measure(schemaPath) {
  const ours = () => analyze({ files: [{ text: SPEC }] });
  // A spec that is refused early would skip the work that is being timed.
  assert.ok(
    ours().clusters[0].apiServiceIp && ours().diagnostics.every(({ severity }) => severity === "info"),
  );
  const jobs = [ours, () => parseDocument(SPEC, { lineCounter: new LineCounter() })];
  if (schemaPath) {
    const check = compile(readSchema(schemaPath));
    assert.ok(check(SPEC));
    jobs.push(() => check(SPEC));
  }
  race(jobs, { rounds: 10, calls: 100 });
  const [time, yaml, ajv] = race(jobs, { rounds: 31, calls: 50 });
  const against = (peer) => `${(time / peer).toFixed(2)} of its time (${ms(time)}, ${ms(peer)})`;
  const rows = [
    {
      what: "warm `analyze`, against `yaml` only parsing",
      result: against(yaml),
    },
  ];
  return ajv
    ? [...rows, { what: "the same, against js-yaml with a compiled ajv schema", result: against(ajv) }]
    : rows;
}
