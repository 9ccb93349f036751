// npm run bench [-- [SCHEMA] [--repositories FOLDER] [--only MEASURE]]
// SCHEMA is kOps's Cluster schema (k8s/crds/kops.k8s.io_clusters.yaml), and FOLDER holds a checkout of each
// repository. The rows that need one are left out without it. The method is in docs/performance.md.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Failure, main } from "../scripts/lib/shell.mjs";
import { build } from "../scripts/lib/targets.mjs";

const MEASURES = ["size", "warm", "cold", "growth", "repositories", "large-trees", "page"];

await main(async () => {
  const options = { repositories: { type: "string" }, only: { type: "string", multiple: true } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const chosen = values.only ?? MEASURES;
  const unknown = chosen.find((name) => !MEASURES.includes(name));
  if (unknown) throw new Failure(`There is no measure ${unknown}. Choose from: ${MEASURES.join(", ")}.`);
  const asTyped = (path) => path && resolve(process.env.INIT_CWD ?? ".", path);
  await build(chosen.includes("size") || chosen.includes("page") ? "site" : "package");
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  console.log("| measure | result | target | holds |\n| --- | --- | --- | --- |");
  for (const name of chosen) {
    const { measure } = await import(`./${name}.mjs`);
    const rows = await measure(asTyped(positionals[0]), asTyped(values.repositories));
    for (const { what, result, target = "", holds } of rows) {
      const verdict = holds === undefined ? "" : holds ? "yes" : "**no**";
      console.log(`| ${what} | ${result} | ${target} | ${verdict} |`);
    }
  }
});
