// npm run bench [-- PATH]
// PATH is kOps's Cluster schema (k8s/crds/kops.k8s.io_clusters.yaml). Without it, the rows that
// compare with ajv are left out. The method is in docs/performance.md.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { main } from "../scripts/lib/shell.mjs";
import { build } from "../scripts/lib/targets.mjs";

await main(async () => {
  const schema = process.argv[2] && resolve(process.env.INIT_CWD ?? ".", process.argv[2]);
  await build("site");
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  console.log("| measure | result | target | holds |\n| --- | --- | --- | --- |");
  for (const name of ["size", "warm", "cold", "growth", "page"]) {
    const { measure } = await import(`./${name}.mjs`);
    for (const { what, result, target = "", holds } of await measure(schema)) {
      const verdict = holds === undefined ? "" : holds ? "yes" : "**no**";
      console.log(`| ${what} | ${result} | ${target} | ${verdict} |`);
    }
  }
});
