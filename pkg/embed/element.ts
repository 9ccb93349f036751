// <kubeplumb-playground>. Only this file is loaded up front; the rest waits for an element to come into view.
import type { Analysis } from "../library.ts";
import { ATTRIBUTES, withAttributeName } from "./attributes.ts";
import type { PlaygroundElement } from "./interface.ts";
import type { Example } from "./live.ts";

const TAG = "kubeplumb-playground";

const LATE_AFTER_MS = 15_000;

// Documentation sites also import this on the server, where there is no HTMLElement to extend.
if (typeof customElements !== "undefined" && !customElements.get(TAG))
  customElements.define(TAG, playground());

function playground(): CustomElementConstructor {
  const block = new CSSStyleSheet();
  block.replaceSync(":host(:not([hidden])) { display: block }");

  return class extends HTMLElement implements PlaygroundElement {
    static observedAttributes = ATTRIBUTES;

    readonly #root = this.attachShadow({ mode: "open" });
    #example: Example | undefined;
    #isAwake = false;
    #isUpdateDue = false;

    readonly #viewport = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#wake(),
      { rootMargin: "200px" },
    );

    /** A router may keep the element and change the code in it. */
    readonly #content = new MutationObserver(() => this.#updateSoon());

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [block];
      this.#showCodeBlocks();
    }

    get report(): Analysis | undefined {
      return this.#example?.report;
    }

    connectedCallback(): void {
      this.#viewport.observe(this);
      this.#content.observe(this, { childList: true, characterData: true, subtree: true });
    }

    disconnectedCallback(): void {
      this.#viewport.disconnect();
      this.#content.disconnect();
      this.#isAwake = false;
      this.#example?.close();
      this.#showCodeBlocks();
    }

    attributeChangedCallback(): void {
      this.#updateSoon();
    }

    async #wake(): Promise<void> {
      this.#viewport.disconnect();
      const late = setTimeout(() => this.#offerRetry("The live example is slow to load."), LATE_AFTER_MS);
      try {
        const { Example, init } = await import("./live.ts");
        await init(this.getAttribute("wasm") ?? undefined);
        this.#example ??= new Example(this, this.#root);
        this.#isAwake = this.isConnected;
        this.#updateSoon();
      } catch (error) {
        this.#offerRetry("The live example could not be loaded.", messageOf(error));
      }
      clearTimeout(late);
    }

    /** Several attributes that are set in a row give one report. */
    #updateSoon(): void {
      if (this.#isUpdateDue) return;
      this.#isUpdateDue = true;
      queueMicrotask(() => {
        this.#isUpdateDue = false;
        try {
          if (this.#isAwake) this.#example?.update();
        } catch (error) {
          this.#example?.close();
          this.#say(`The live example is not set up correctly: ${withAttributeName(messageOf(error))}`);
        }
      });
    }

    /** By a reload: a browser does not fetch a script again that has failed or is on its way. */
    #offerRetry(what: string, cause?: string): void {
      const retry = make("button", "Reload the page");
      retry.onclick = () => location.reload();
      const details = cause ? make("details", make("summary", "Details"), cause) : "";
      this.#say(make("p", `${what} Check your connection. `, retry), details);
    }

    #say(...content: (Node | string)[]): void {
      const notice = make("div", ...content);
      notice.setAttribute("role", "status");
      this.#showCodeBlocks(notice);
    }

    #showCodeBlocks(...after: Node[]): void {
      this.#root.replaceChildren(document.createElement("slot"), ...after);
    }
  };
}

function make(tag: string, ...content: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.append(...content);
  return element;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
