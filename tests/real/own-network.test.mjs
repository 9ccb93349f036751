// What every test of this stage relies on.
import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import { test } from "node:test";
import { condaProgram } from "../../scripts/lib/conda.mjs";
import { enterOwnNetwork } from "../../scripts/lib/own-network.mjs";
import { outputOf } from "../../scripts/lib/shell.mjs";

const coredns = condaProgram("coredns");
enterOwnNetwork(["192.0.2.53"]);

test("the network has only the loopback device, with the addresses asked for, and no route out", () => {
  const devices = networkInterfaces();
  assert.deepEqual(Object.keys(devices), ["lo"]);
  assert.ok(devices.lo.some(({ address }) => address === "192.0.2.53"));
  assert.equal(outputOf("ip", ["route", "show", "default"]), "");
});

test("an installed program runs there, at its pinned version", () => {
  assert.match(outputOf(coredns, ["-version"]), /^CoreDNS-1\.8\.4\n/);
});
