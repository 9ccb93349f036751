import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ms, race, SPEC_PATH } from "./figures.mjs";
import { readSchema } from "./peer.mjs";

const READ = 'import { readFileSync } from "node:fs"; const text = readFileSync(process.argv[1], "utf8");';
const OURS = `${READ} import { analyze } from "kubeplumb"; analyze({ files: [{ text }] });`;
const PEER = `${READ} import { compile } from "./bench/peer.mjs";
  compile(JSON.parse(readFileSync(process.argv[2], "utf8")))(text);`;

export function measure(schemaPath) {
  if (!schemaPath) return [];
  // The peer gets its schema as JSON, as a tool would ship it, and so does not pay for parsing YAML.
  const folder = mkdtempSync(join(tmpdir(), "kubeplumb-bench-"));
  const schema = join(folder, "schema.json");
  writeFileSync(schema, JSON.stringify(readSchema(schemaPath)));
  const start = (code) => () =>
    execFileSync(process.execPath, ["--input-type=module", "--eval", code, SPEC_PATH, schema]);
  const [bare, ours, peer] = race([READ, OURS, PEER].map(start), { rounds: 21 });
  rmSync(folder, { recursive: true });
  const ratio = (peer - bare) / (ours - bare);
  return [
    {
      what: "a new process to its first report, against js-yaml with ajv",
      result: `${ratio.toFixed(1)} times less (${ms(ours - bare)}, ${ms(peer - bare)})`,
      target: "at least 4",
      holds: ratio >= 4,
    },
  ];
}
