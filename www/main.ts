import { acceptDrops, acceptStrayPastes } from "./input/files.ts";
import { Playground } from "./playground.ts";
import { restoreTheme } from "./theme.ts";
import { enableDivider } from "./views/divider.ts";

restoreTheme();
enableDivider();

const playground = new Playground();
acceptDrops((files) => void playground.input.open(files));
acceptStrayPastes((text) => playground.input.paste(text));
addEventListener("hashchange", () => void playground.followLink());
addEventListener("pagehide", () => playground.save());

// Only after the module has loaded, so that keeping it for offline use downloads nothing twice.
if ((await playground.start()) && import.meta.env.PROD) {
  // A browser may forbid service workers. The page then works all the same, but not offline.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}
