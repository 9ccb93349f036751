// A real Chromium, and a static server on loopback for it to visit.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/lib/chromium.mjs";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export async function launch() {
  return chromium.launch({ executablePath: await findChromium(), args: ["--disable-gpu", "--disable-quic"] });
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
