// The browser for the tests.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { announce, Failure, runTool } from "./shell.mjs";

/** The one that CHROMIUM_PATH names, or an installed one, or else Playwright's, which it downloads. */
export async function findChromium() {
  const given = process.env.CHROMIUM_PATH;
  if (given && !existsSync(given)) throw new Failure(`CHROMIUM_PATH names ${given}, which does not exist.`);
  return given || installedChromium() || playwrightChromium();
}

function installedChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
  return [
    ...names.flatMap((name) => folders.map((folder) => join(folder, name))),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ].find((path) => existsSync(path));
}

async function playwrightChromium() {
  const path = (await import("playwright-core")).chromium.executablePath();
  if (existsSync(path)) return path;
  announce("Downloading Chromium for the browser tests");
  try {
    runTool("playwright-core", "playwright-core", ["install", "--no-shell", "chromium"]);
  } catch {
    throw new Failure("The tests need Chromium. Install it (`apt install chromium`), or set CHROMIUM_PATH.");
  }
  return path;
}
