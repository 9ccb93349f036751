// The real programs that the `real` stage compares kubeplumb with, from conda-forge.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TOOL_CACHE } from "./setup.mjs";
import { announce, Failure, outputOf, run } from "./shell.mjs";

/** The version of each package. */
const PINS = {
  geckodriver: "0.37.1",
  actionlint: "1.7.12",
  coredns: "1.8.4",
  etcd: "3.4.16",
  "kubernetes-client": "1.34.3",
  "kubernetes-server": "1.34.3",
};

/** Installs a pinned package into the tool cache, once, and returns the path of a program in it. */
export function condaProgram(name, program = name) {
  const version = PINS[name];
  if (!version) throw new Failure(`scripts/lib/conda.mjs pins no version of ${name}.`);
  const prefix = join(TOOL_CACHE, "conda", `${name}-${version}`);
  const done = join(prefix, ".installed");
  if (!existsSync(done)) {
    if (!outputOf("micromamba", ["--version"])) {
      throw new Failure(`The real stage needs micromamba on the PATH, to install ${name} ${version}.`);
    }
    announce(`Installing ${name} ${version} into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    const options = [
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
    ];
    run("micromamba", ["create", ...options, `${name}==${version}`]);
    writeFileSync(done, "");
  }
  return join(prefix, "bin", program);
}
