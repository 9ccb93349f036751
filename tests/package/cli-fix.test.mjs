// --fix and --diff.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, watch } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { attempt, CLI, KUBEADM, kubeplumb, RESOLV_CONF, run, scratch } from "./support.mjs";

/** Two safe fixes: each range starts below the address that is written. */
const FAULTY = `# Zürich\n${KUBEADM.replace("10.32.0.0", "10.32.7.0").replace("10.244.0.0", "10.244.7.0")}`;
const MENDED = `# Zürich\n${KUBEADM}`;

const crlf = (text) => text.replaceAll("\n", "\r\n");

const SAVED_AS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a byte order mark and CRLF": (text) => Buffer.from(`\ufeff${crlf(text)}`),
  "mixed line ends and no final one": (text) => Buffer.from(text.replace("\n", "\r\n").trimEnd()),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

for (const [form, save] of Object.entries({
  ...SAVED_AS,
  "Latin-1": (text) => Buffer.from(text, "latin1"),
})) {
  test(`--fix keeps ${form}`, () => {
    const folder = scratch({ "a.yaml": save(FAULTY) });
    const { stdout, stderr } = kubeplumb(folder, "check a.yaml --fix");
    assert.deepEqual(readFileSync(join(folder, "a.yaml")), save(MENDED));
    assert.match(stderr, /^(kubeplumb: fixed a\.yaml: .*\n){2}$/);
    assert.doesNotMatch(stdout, /host-bits/);
  });
}

test("--fix replaces the file whole, keeps its mode and its links, and leaves nothing behind", () => {
  const folder = scratch({ "a.yaml": FAULTY });
  const file = join(folder, "a.yaml");
  chmodSync(file, 0o664);
  symlinkSync("a.yaml", join(folder, "link.yaml"));
  const before = statSync(file);

  assert.equal(kubeplumb(folder, "check link.yaml --fix --fail-on warning").status, 0);
  assert.equal(readFileSync(file, "utf8"), MENDED);
  assert.notEqual(statSync(file).ino, before.ino);
  assert.equal(statSync(file).mode, before.mode);
  assert.ok(lstatSync(join(folder, "link.yaml")).isSymbolicLink());
  assert.deepEqual(readdirSync(folder), ["a.yaml", "link.yaml"]);
});

test("--fix mends a file once, though a link in its folder names it again", () => {
  const folder = scratch({ "a.yaml": FAULTY });
  symlinkSync("a.yaml", join(folder, "link.yaml"));
  assert.equal(kubeplumb(folder, "check . --fix --fail-on warning").status, 0);
});

test("--fix does not touch a file whose fix is unsafe, or whose rule is ignored", () => {
  const folder = scratch({ "a.yaml": FAULTY, "resolv.conf": RESOLV_CONF });
  const inodes = () => readdirSync(folder).map((name) => statSync(join(folder, name)).ino);
  const before = inodes();
  const { stdout } = kubeplumb(folder, "check . --fix --ignore network/host-bits");
  assert.match(stdout, /fix: .*by hand/);
  assert.deepEqual(inodes(), before);
});

test("--fix refuses a file that it could not save unharmed", () => {
  const bytes = Buffer.from(`\ufeff${FAULTY}# \ud800\n`, "utf16le");
  const folder = scratch({ "a.yaml": bytes });
  const { status, stderr } = kubeplumb(folder, "check a.yaml --fix");
  assert.match(stderr, /cannot fix `a\.yaml`/);
  assert.equal(status, 2);
  assert.deepEqual(readFileSync(join(folder, "a.yaml")), bytes);
});

test("--fix leaves a Secret's password and an image as they are", () => {
  const secret = "---\napiVersion: v1\nkind: Secret\nstringData:\n  password: open\u00a0sesa\u200bme\n";
  const image = Buffer.from(`\x89PNG\r\n\x1a\n\0\0\0\rIHDR\n${FAULTY}a:\xa0b\n`, "latin1");
  const folder = scratch({ "a.yaml": FAULTY + secret, "logo.png": image });
  const { stdout } = kubeplumb(folder, "check a.yaml logo.png --fix");
  assert.equal(readFileSync(join(folder, "a.yaml"), "utf8"), MENDED + secret);
  assert.deepEqual(readFileSync(join(folder, "logo.png")), image);
  assert.match(stdout, /This file is not text/);
  assert.equal(kubeplumb(folder, "check logo.png --fix").status, 2);
});

test("a read-only file keeps its findings, and stops neither the other fixes nor the report", () => {
  const folder = scratch({ "a.yaml": FAULTY, "b.yaml": FAULTY });
  chmodSync(join(folder, "a.yaml"), 0o444);
  const { status, stdout, stderr } = kubeplumb(folder, "check a.yaml b.yaml --fix --format json");
  assert.equal(readFileSync(join(folder, "a.yaml"), "utf8"), FAULTY);
  assert.equal(readFileSync(join(folder, "b.yaml"), "utf8"), MENDED);
  const left = JSON.parse(stdout).diagnostics.filter(({ rule }) => rule === "network/host-bits");
  assert.deepEqual(
    left.map(({ location }) => location.file),
    ["a.yaml", "a.yaml"],
  );
  assert.match(stderr, /cannot write `a\.yaml`/);
  assert.equal(status, 2);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} during --fix leaves whole files and no temporary copy`, async () => {
    const names = Array.from({ length: 200 }, (_, index) => `${1000 + index}.yaml`);
    const folder = scratch(Object.fromEntries(names.map((name) => [name, FAULTY])));
    const child = spawn(process.execPath, [CLI, "check", ...names, "--fix"], {
      cwd: folder,
      stdio: "ignore",
    });
    const watcher = watch(folder).once("change", () => child.kill(signal));
    const ending = await once(child, "exit");
    watcher.close();
    assert.deepEqual(ending, [null, signal]);
    assert.deepEqual(readdirSync(folder), names);
    for (const name of names) assert.ok([FAULTY, MENDED].includes(readFileSync(join(folder, name), "utf8")));
  });
}

test("output that is cut short exits with status 2", () => {
  const folder = scratch({ "a.yaml": KUBEADM });
  const script = 'ulimit -f 1 && "$0" "$1" check a.yaml --format json > report.json';
  const { status, stderr } = attempt(folder, "sh", ["-c", script, process.execPath, CLI]);
  assert.match(stderr, /^kubeplumb: cannot write the output: file too large\.\n$/);
  assert.equal(status, 2);
});

for (const [form, save] of Object.entries(SAVED_AS).filter(([form]) => !form.startsWith("UTF-16"))) {
  test(`--diff changes nothing, and its patch applies to ${form}`, () => {
    const folder = scratch({ "specs/a.yaml": save(FAULTY) });
    const saved = () => readFileSync(join(folder, "specs/a.yaml"));
    const { status, stdout } = kubeplumb(folder, "check ./specs/a.yaml --diff --fail-on warning");
    assert.equal(status, 1);
    assert.deepEqual(saved(), save(FAULTY));
    run(folder, "git", ["-c", "core.autocrlf=false", "apply"], { input: stdout });
    assert.deepEqual(saved(), save(MENDED));
  });
}

test("a patch's context cannot carry a control character or a workflow command", () => {
  const input = `${FAULTY}clusterName: |\n  ::error::a \u202e\n`;
  const { stdout } = kubeplumb(scratch(), "check - --diff", { input });
  assert.match(stdout, /^ {3}\\u003a:error::a \\u202e$/m);
});
