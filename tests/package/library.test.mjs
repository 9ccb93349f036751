// The library's contract, from Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { analyze, applyEdits, decode, init, redact, rules } from "kubeplumb";
import { RULE_REFERENCE, ruleReference } from "../../scripts/lib/rule-reference.mjs";
import { KUBEADM, MAIN_JOB, MAIN_JOB_ANSWER, RESOLV_CONF, root, run } from "./support.mjs";

const wasm = readFileSync(createRequire(import.meta.url).resolve("kubeplumb/kubeplumb.wasm"));
const releaseOnly = { skip: process.env.KUBEPLUMB_DEV && "holds for a release build" };
const files = [{ text: KUBEADM }, { text: RESOLV_CONF }];
const edit = (from, to, text) => ({
  range: { start: { line: 1, column: from }, end: { line: 1, column: to } },
  text,
});

/** In gzipped bytes: just above its size, so that it does not grow unnoticed. The target is lower; see docs/performance.md. */
const SIZE_BUDGET = 1_040_000;

test("the module stays within its size budget", releaseOnly, () => {
  const size = gzipSync(wasm, { level: 9 }).length;
  assert.ok(size <= SIZE_BUDGET, `it is ${size} bytes`);
});

test("the module names no folder of the machine that built it", releaseOnly, () => {
  const text = wasm.toString("latin1");
  assert.match(text, /src[\\/]input[\\/]/);
  for (const path of [root, `${homedir()}/.`, "registry/src"]) assert.ok(!text.includes(path), path);
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(root, "package-lock.json"), "utf8"), /"resolved"/);
});

test("docs/rules.md is what the rules generate", () => {
  const isCurrent = readFileSync(join(root, RULE_REFERENCE), "utf8") === ruleReference(rules());
  assert.ok(isCurrent, "run `npm run docs`");
});

test("a report is plain data, the same each time, and init changes nothing", async () => {
  const report = analyze({ files });
  assert.deepEqual(JSON.parse(JSON.stringify(report)), report);
  await init();
  assert.deepEqual(analyze({ files }), report);
});

test("undefined members, and null options, are absent", () => {
  const absent = { lookups: undefined, zone: undefined, toolVersion: null, unheardOf: undefined };
  const unnamed = files.map((file) => ({ ...file, name: undefined, overrides: undefined }));
  assert.deepEqual(analyze({ files: unnamed, ...absent }), analyze({ files }));
});

test("bytes, and values from another realm, read as text does", () => {
  const foreign = runInNewContext("({ files: [{ text: new Uint8Array(bytes) }] })", {
    bytes: Buffer.from(KUBEADM),
  });
  const expected = analyze({ files: [{ text: KUBEADM }] });
  assert.deepEqual(analyze(foreign), expected);
  assert.deepEqual(analyze({ files: [{ text: Buffer.from(KUBEADM) }] }), expected);
});

const MALFORMED = [
  [undefined, "request: expected an object, found undefined"],
  [[], "request: expected an object, found Array"],
  [{}, "files: is required"],
  [{ files: "a.yaml" }, "files: expected an array, found string"],
  [{ files: [{ text: "" }, null] }, "files[1]: expected an object, found Null"],
  [{ files: [{ name: "a" }] }, "files[0].text: is required"],
  [{ files: [{ text: 3 }] }, "files[0].text: expected a string or a Uint8Array, found number"],
  [{ files: [{ text: ["a"] }] }, "files[0].text: expected a string or a Uint8Array"],
  [{ files: [{ text: "", overrides: [{ line: 1.5, readAs: "whole" }] }] }, "files[0].overrides[0].line: "],
  [{ files: [{ text: "", name: "input-2" }, { text: "" }] }, "files[1].name: "],
  [{ files, toolVersion: 1.36 }, "toolVersion: expected a string"],
  [{ files, toolVersion: { kops: 1.36 } }, "toolVersion.kops: expected a string, found number"],
  [{ files, upgradeTo: "next" }, "upgradeTo: `next` is not a version"],
  [{ files, runtime: "docker" }, "runtime: expected `containerd` or `cri-o`, found `docker`"],
  [{ files, hostNetwork: "yes" }, "hostNetwork: expected true or false, found string"],
  [{ files, lookups: ["a", 2] }, "lookups[1]: expected a string, found number"],
  [{ files, zone: new Map() }, "zone: expected an object, found Map"],
  [{ files, zone: { "a.example": [1] } }, "zone.a.example[0]: expected a string"],
  [{ files, networks: [{ name: "vpn" }] }, "networks[0].cidr: is required"],
  [{ files, toolversion: "1.36" }, "toolversion: no such field"],
];

test("a malformed request throws an error that names the field", () => {
  for (const [request, start] of MALFORMED) {
    assert.throws(
      () => analyze(request),
      (error) => error instanceof TypeError && error.message.startsWith(start),
      start,
    );
  }
});

test("applyEdits keeps all else, and refuses what it cannot do", () => {
  assert.equal(applyEdits("\ufeff😀 b c\r\n", [edit(6, 7, "y"), edit(4, 5, "x")]), "\ufeff😀 x y\r\n");
  assert.throws(() => applyEdits("abc", [edit(1, 3, ""), edit(2, 4, "")]), /edits\[1\]\.range: overlaps/);
  assert.throws(() => applyEdits("abc", [edit(1, "2", "")]), /edits\[0\]\.range\.end\.column: expected/);
  assert.throws(() => applyEdits(undefined, []), /text: expected a string/);
});

test("decode says how a file was saved", () => {
  const expected = { text: "é\n", encoding: "utf-16le", hasByteOrderMark: true, isText: true };
  assert.deepEqual(decode(Buffer.from("\ufeffé\n", "utf16le")), expected);
});

test("redact takes a token out, and says where it was", () => {
  const { text, blanked } = redact("kind: JoinConfiguration\ntoken: abcdef.0123456789abcdef\n");
  assert.equal(text, "kind: JoinConfiguration\ntoken: REDACTED\n");
  assert.deepEqual(
    blanked.map(({ line }) => line),
    [2],
  );
});

test("after a trap, the next call works", () => {
  // With its memory capped at 8 MiB, the module really runs out while it copies these files in.
  // The copies are stranded, so an instance that was kept would have no room for the next call.
  const program = `
    import { analyze } from "kubeplumb";
    const file = { text: "#".repeat(2 ** 14) };
    for (const round of [1, 2, 3]) {
      try {
        analyze({ files: Array(1000).fill(file) });
      } catch (error) {
        analyze({ files: [file, file] });
        console.log(error.name, ${MAIN_JOB});
      }
    }`;
  const output = run(root, process.execPath, [
    "--wasm-max-mem-pages=128",
    "--input-type=module",
    "-e",
    program,
  ]);
  assert.equal(output, `RuntimeError ${MAIN_JOB_ANSWER}\n`.repeat(3));
});

test("an exception from the caller's own getter passes through, and harms no later call", () => {
  const expected = analyze({ files });
  const request = {
    files,
    get lookups() {
      throw new RangeError("mine");
    },
  };
  assert.throws(() => analyze(request), RangeError);
  assert.deepEqual(analyze({ files }), expected);
});
