/** The page's one modal dialog. */

import { type Child, create, h } from "../../pkg/views/dom.ts";
import { icon } from "../../pkg/views/icons.ts";
import { element } from "./shell.ts";

const dialog = element("dialog") as HTMLDialogElement;

export function showDialog(title: string, size: "wide" | "medium", ...body: Child[]): void {
  const close = h(
    "button.kp-icon-button",
    { type: "button", "aria-label": "Close", onclick: () => dialog.close() },
    icon("close"),
  );
  dialog.dataset.size = size;
  // Not on a click: a selection that is dragged out of the dialog ends in one, and so does a double click.
  dialog.onmousedown = ({ target, detail }) => {
    if (target === dialog && detail === 1) dialog.close();
  };
  dialog.replaceChildren(
    create(h("div", {}, h("div.dialog-head", {}, h("h2", { id: "dialog-title" }, title), close), body)),
  );
  dialog.showModal();
}

/** For what the caller keeps hold of, and so cannot pass as `body`. */
export function addToDialog(...elements: Element[]): void {
  dialog.firstElementChild?.append(...elements);
}

export function closeDialog(): void {
  dialog.close();
}
