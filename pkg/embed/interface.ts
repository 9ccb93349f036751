// What a page's own scripts see of the element.
import type { Analysis } from "../library.ts";

export interface PlaygroundElement extends HTMLElement {
  /** The latest report. Absent until the element has come into view. */
  readonly report: Analysis | undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    "kubeplumb-playground": PlaygroundElement;
  }

  interface GlobalEventHandlersEventMap {
    "kubeplumb-report": CustomEvent<Analysis>;
  }
}
