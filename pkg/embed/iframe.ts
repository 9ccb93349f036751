// The page inside the iframe form. Its example comes from the address's fragment, which no server sees.
import "./element.ts";
import { ATTRIBUTES } from "./attributes.ts";

declare global {
  interface Window {
    requestResize?(): void;
  }
}

function showExample(): void {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const playground = document.createElement("kubeplumb-playground");
  playground.style.margin = "0";
  playground.setAttribute("theme", "system");
  for (const [name, value] of parameters) if (ATTRIBUTES.includes(name)) playground.setAttribute(name, value);
  const texts = parameters.getAll("text");
  for (const text of texts.length > 0 ? texts : [""]) {
    playground.appendChild(document.createElement("pre")).textContent = text;
  }
  document.body.replaceChildren(playground);
}

/** Three ways, since only the last works everywhere, and it needs a listener in the page. */
function announceHeight(): void {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  (frameElement as HTMLElement | null)?.style.setProperty("height", `${height}px`);
  try {
    window.requestResize?.();
  } catch {
    // The page has not asked for `frame-sizing`.
  }
  parent.postMessage({ type: "kubeplumb-height", height }, "*");
}

/** With `frame-sizing` a browser measures the page at the width that it first had, so the body keeps its own. */
function holdWidth(): void {
  document.body.style.width = `${document.documentElement.clientWidth}px`;
}

document.body.style.margin = "0";
showExample();
addEventListener("hashchange", showExample);
new ResizeObserver(() => {
  announceHeight();
  if (window.requestResize) requestAnimationFrame(holdWidth);
}).observe(document.documentElement);
