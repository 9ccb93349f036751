// Keeps one release of the site for use offline. The build puts `RELEASE` above this line.

const PAGE = self.registration.scope;

/** The hash of each, by its address. */
const ASSETS = new Map(
  Object.entries(RELEASE.assets).map(([name, hash]) => [new URL(name, PAGE).href, hash]),
);

// Other sites on this origin have caches too.
const CACHE_PREFIX = `kubeplumb ${PAGE} `;
const CACHE = CACHE_PREFIX + RELEASE.id;

/** In an outage the network hangs more often than it refuses. */
const PATIENCE_MS = 3000;

self.addEventListener("install", (event) => event.waitUntil(keepRelease()));
self.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
self.addEventListener("fetch", (event) => {
  const [url] = event.request.url.split(/[?#]/);
  if (url === PAGE || url === `${PAGE}index.html`) event.respondWith(newestPage(url));
  else if (ASSETS.has(url)) event.respondWith(kept(url).then((copy) => copy ?? fetch(event.request)));
});

/** If any file is missing or wrong, the install fails and the earlier release stays. */
async function keepRelease() {
  const files = await Promise.all([ownPage(), ...[...ASSETS].map(([url, hash]) => ownAsset(url, hash))]);
  const cache = await caches.open(CACHE);
  await Promise.all(files.map(([url, response]) => cache.put(url, response)));
  await self.skipWaiting();
}

/** Hosts add to a page, so it is known by the files that it links and not by a hash. */
async function ownPage() {
  const response = await fetch(PAGE, { cache: "no-cache" });
  const html = await response.clone().text();
  if (!response.ok || !RELEASE.linked.every((name) => html.includes(name)))
    throw new Error(`${PAGE} is not this release's page.`);
  return [PAGE, response];
}

/** The copy that the page has just loaded will do. If that is wrong, a new one also mends the browser's cache. */
async function ownAsset(url, integrity) {
  const get = (cache) => fetch(url, { cache, integrity });
  return [url, await get("force-cache").catch(() => get("reload"))];
}

async function dropOtherReleases() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function newestPage(url) {
  const fresh = fetch(url, { cache: "no-cache", redirect: "manual" }).catch(() => Response.error());
  const response = await Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  if (response?.ok || response?.type === "opaqueredirect") return response;
  return (await kept(PAGE)) ?? fresh;
}

function kept(url) {
  return caches.match(url, { cacheName: CACHE, ignoreVary: true });
}
