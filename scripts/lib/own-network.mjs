// Real programs reach out by default, so they run in a network namespace that leads nowhere.
import { spawnSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import { Failure, outputOf, run } from "./shell.mjs";

/** Holds the namespace that the process came from. */
const LEFT = "KUBEPLUMB_LEFT_NETWORK";

/**
 * Starts this script again in network and mount namespaces of its own, and exits as it does. Only there
 * does the call return, with `addresses` on the loopback device. Install and build before calling it.
 */
export function enterOwnNetwork(addresses = []) {
  const current = outputOf("unshare", ["--version"]) && readlinkSync("/proc/self/ns/net");
  if (!current) throw new Failure("The real stage needs Linux, with unshare and ip.");
  if ((process.env[LEFT] ?? current) === current) {
    const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
    const script = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
    const env = { ...process.env, [LEFT]: current };
    const { status } = spawnSync("unshare", ["--net", "--mount", ...asRoot, ...script], {
      stdio: "inherit",
      env,
    });
    process.exit(status ?? 1);
  }
  run("ip", ["link", "set", "lo", "up"]);
  for (const address of addresses) run("ip", ["address", "add", address, "dev", "lo"]);
}
