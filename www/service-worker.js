// Keeps one release of the site for use offline. The build puts `RELEASE` above this line.

const PAGE = self.registration.scope;
const ASSETS = RELEASE.assets.map((name) => new URL(name, PAGE).href);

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
  else if (ASSETS.includes(url)) event.respondWith(kept(url).then((copy) => copy ?? fetch(event.request)));
});

async function keepRelease() {
  const cache = await caches.open(CACHE);
  // An asset's name holds its hash, so the copy that the page has just loaded will do.
  const assets = ASSETS.map((url) => new Request(url, { cache: "force-cache" }));
  await cache.addAll([new Request(PAGE, { cache: "no-cache" }), ...assets]);
  await self.skipWaiting();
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
