// A real Chromium, and a static server on loopback for it to visit.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join, normalize } from "node:path";
import { chromium } from "playwright-core";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The browser that CHROMIUM_PATH names, or one on PATH, or the one that Playwright has installed. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name)));
  const onMac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  return process.env.CHROMIUM_PATH ?? [...onPath, onMac, chromium.executablePath()].find(existsSync);
}

export function launch() {
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error(
      "No Chromium found. Install one (npx playwright-core install chromium), or set CHROMIUM_PATH.",
    );
  }
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Serves a folder under `base`. `override(path)` may give a body in a file's place, or null for a 404.
 * Resolves to the site's `url`, the `requests` so far, and `close`.
 */
export async function serve(folder, { base = "/tools/kubeplumb/", headers = {}, override } = {}) {
  const requests = [];
  const read = async (pathname) => {
    if (!pathname.startsWith(base)) return { body: null };
    const path = pathname.slice(base.length).replace(/(^|\/)$/, "$1index.html");
    const given = await override?.(path);
    const body =
      given === undefined ? await readFile(join(folder, normalize(`/${path}`))).catch(() => null) : given;
    return { body, type: TYPES[extname(path)] ?? "application/octet-stream" };
  };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    requests.push(pathname);
    const { body, type } = await read(pathname);
    if (body === null) response.writeHead(404).end();
    else response.writeHead(200, { "content-type": type, ...headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  return { url: `http://127.0.0.1:${server.address().port}${base}`, requests, close };
}
