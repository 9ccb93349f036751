// The packed tarball, installed outside the checkout where there is no Rust, and used from Node.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  attempt,
  KUBEADM,
  MAIN_JOB,
  MAIN_JOB_ANSWER,
  pack,
  projectWith,
  root,
  run,
  tool,
  WITHOUT_RUST,
  write,
} from "./support.mjs";

const tarball = pack();
const project = projectWith(tarball);
const options = { env: WITHOUT_RUST };

test("it needs no Rust, and brings no other package", () => {
  assert.notEqual(attempt(project, "cargo", ["--version"], options).status, 0);
  const installed = readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["kubeplumb"]);
});

const PROGRAMS = {
  "esm.mjs": `import { analyze } from "kubeplumb"; console.log(${MAIN_JOB});`,
  "commonjs.cjs": `const { analyze } = require("kubeplumb"); console.log(${MAIN_JOB});`,
  "inline.mjs": `import { analyze } from "kubeplumb/inline"; console.log(${MAIN_JOB});`,
  "rendered-on-a-server.mjs": `import "kubeplumb/element"; import { analyze } from "kubeplumb"; console.log(${MAIN_JOB});`,
  "thread.mjs": `
    import { isMainThread, parentPort, Worker } from "node:worker_threads";
    import { analyze } from "kubeplumb";
    if (isMainThread) new Worker(import.meta.filename).on("message", console.log);
    else parentPort.postMessage(${MAIN_JOB});`,
};

for (const [name, program] of Object.entries(PROGRAMS)) {
  test(`${name} runs the main job`, () => {
    write(project, { [name]: program });
    assert.equal(run(project, process.execPath, [name], options), `${MAIN_JOB_ANSWER}\n`);
  });
}

test("npx kubeplumb runs the main job", () => {
  const output = run(project, "npx", ["--no-install", "kubeplumb", "check", "-"], {
    ...options,
    input: KUBEADM,
  });
  assert.match(output, /API Service +10\.32\.0\.1 /);
});

const TYPED_PROGRAM = `
  import { type Analysis, type AnalysisRequest, analyze, applyEdits, type Fact, init, rules } from "kubeplumb";
  const request: AnalysisRequest = { files: [{ text: new Uint8Array() }], toolVersion: { kops: "1.36" } };
  const report: Analysis = analyze(request);
  export const address: Fact<string> | undefined = report.clusters[0]?.apiServiceIp;
  export const nameservers: Fact<string>[] | undefined = report.pods[0]?.dns?.nameservers;
  export const fixed: string = applyEdits("", report.diagnostics[0]?.fix?.edits ?? []);
  export const ids: string[] = rules().map((rule) => rule.id);
  export const ready: Promise<void> = init("kubeplumb.wasm");
  // @ts-expect-error
  analyze({ files: [], resolver: "bionic" });
  // @ts-expect-error
  export const wrong: number = report.pods[0].name;`;

const TYPED_PAGE = `
  import "kubeplumb/element";
  export const pods: number | undefined = document.querySelector("kubeplumb-playground")?.report?.pods.length;
  document.addEventListener("kubeplumb-report", ({ detail }) => detail.clusters.map(({ tool }) => tool));`;

test("the types pass tsc --strict: in Node without the DOM, and in a page", () => {
  write(project, { "a.mts": TYPED_PROGRAM, "a.cts": TYPED_PROGRAM, "page.ts": TYPED_PAGE });
  const tsc = (args) => run(project, tool("tsc"), ["--strict", "--noEmit", ...args.split(" ")]);
  tsc("--module node16 --lib es2022 a.mts a.cts");
  tsc("--module preserve --lib es2022,dom a.mts page.ts");
});

test("publint has nothing to say", () => {
  run(root, tool("publint"), ["run", tarball, "--strict"]);
});

test("the types are not wrong", () => {
  run(root, tool("attw"), [tarball, "--entrypoints", "."]);
  run(root, tool("attw"), [tarball, "--entrypoints", "inline", "element", "--profile", "esm-only"]);
});
