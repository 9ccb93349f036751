/** The page's one modal dialog. */

import { type Child, h } from "../../pkg/views/dom.ts";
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
  // A selection that is dragged out of the dialog ends in a click on it.
  dialog.onmousedown = (event) => event.target === dialog && event.detail === 1 && dialog.close();
  dialog.replaceChildren(
    h("div", {}, h("div.dialog-head", {}, h("h2", { id: "dialog-title" }, title), close), body),
  );
  dialog.showModal();
}

export function closeDialog(): void {
  dialog.close();
}
