// `resolve`: the way of a query, and the servers at its end.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kubeplumb, scratch } from "./support.mjs";

const folder = scratch({
  Corefile: ".:53 {\n    kubernetes cluster.local\n    forward . 192.0.2.53\n}\n",
  "up.json": JSON.stringify({ "192.0.2.53": { "db.example": ["192.0.2.7"] } }),
  "down.json": JSON.stringify({ "192.0.2.53": "unreachable" }),
  "named.json": JSON.stringify({ "dns.example": {} }),
  "wrong.json": JSON.stringify({ "192.0.2.53": { "db.example": ["seven"] } }),
});

const resolve = (flags) => kubeplumb(folder, `resolve db.example Corefile ${flags}`);
const stops = (stdout) => stdout.match(/^ {2}[ox] .*/gm).map((line) => line.trim());

test("it prints the deciding query's way with each stop's line, and with --why every query's", () => {
  const { stdout, status } = resolve("--upstreams up.json");
  assert.match(stdout, /db\.example +ANSWER +from 192\.0\.2\.53\n {2}resolved: 192\.0\.2\.7/);
  assert.deepEqual(stops(stdout), [
    "o Pod asks 10.96.0.10",
    "o CoreDNS .:53  Corefile:1",
    "o Plugin forward  Corefile:3",
    "o Upstream 192.0.2.53  Corefile:3",
  ]);
  assert.equal(status, 0);
  assert.equal(resolve("--upstreams up.json --why").stdout.match(/The path of/g).length, 4);
});

test("it marks where the way breaks, and exits 1", () => {
  const { stdout, status } = resolve("--upstreams down.json");
  assert.equal(stops(stdout).at(-1), "x Upstream 192.0.2.53  Corefile:3  It breaks here.");
  assert.equal(status, 1);
});

test("a malformed --upstreams exits 2 and names the entry", () => {
  for (const [file, message] of [
    ["named.json", /--upstreams: `dns\.example` is not a server's address/],
    ["wrong.json", /--upstreams: 192\.0\.2\.53\.db\.example: `seven`/],
    ["Corefile", /read the upstreams/],
  ]) {
    const { stderr, status } = resolve(`--upstreams ${file}`);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});
