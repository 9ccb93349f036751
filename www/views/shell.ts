/** What surrounds the editor and the results: buttons, notices and signs of state. */

import { type Child, h, onFirstClick, patch } from "../../pkg/views/dom.ts";
import { type IconName, icon } from "../../pkg/views/icons.ts";
import { prose } from "../../pkg/views/text.ts";
import { exampleText, findExample } from "../examples/index.ts";
import type { Workspace } from "../state/workspace.ts";

export interface Action {
  label: string;
  run(): void;
}

export interface Tool extends Action {
  icon: IconName;
  /** How much it shows: a "quiet" one only its icon. */
  look?: "primary" | "quiet";
  title?: string;
  disabled?: boolean;
}

const SLOW_MS = 300;

const drawn = new Map<string, string>();

let fading: ReturnType<typeof setTimeout> | undefined;

export function element(selector: string): HTMLElement {
  const found = document.querySelector<HTMLElement>(selector);
  if (!found) throw new Error(`index.html has no ${selector}`);
  return found;
}

/** Draws into an element unless `data`, which must be all that `view` reads, is as it was last time. */
export function drawIfChanged(selector: string, data: unknown, view: () => Child): void {
  const signature = JSON.stringify(data);
  if (drawn.get(selector) !== signature) patch(element(selector), view());
  drawn.set(selector, signature);
}

/** Marks the results as out of date, and fades them if that lasts. */
export function setBusy(isBusy: boolean): void {
  const output = element("#output");
  output.ariaBusy = `${isBusy}`;
  clearTimeout(fading);
  if (isBusy) fading = setTimeout(() => output.toggleAttribute("data-slow", true), SLOW_MS);
  else output.removeAttribute("data-slow");
}

/** No notice, since the next keystroke would dismiss that while it still holds. */
export function setStored(isStored: boolean): void {
  const warning = "The browser will not store all of your text, so a reload would lose some.";
  patch(element("#storage"), !isStored && h("p.field-note", { "data-tone": "warning" }, warning));
}

export function toolButton({ label, run, icon: name, look, title = label, disabled }: Tool): Child {
  const attributes = { type: "button", "aria-label": label, title, disabled };
  if (look === "quiet")
    return h("button.kp-icon-button", { ...attributes, onclick: () => run() }, icon(name));
  return h(
    look ? "button.kp-button.primary" : "button.kp-button",
    { ...attributes, onclick: onFirstClick(run) },
    icon(name),
    h("span", {}, label),
  );
}

export function exampleNote({ example: id, files }: Workspace, onClear: () => void): Child {
  const example = findExample(id);
  if (!example) return undefined;
  const clear = h("button", { type: "button", onclick: onClear }, "Clear it");
  const label = files[0].text === exampleText(id) ? "Example" : "Edited example";
  return h("p.example", {}, h("strong", {}, `${label}: ${example.title}. `), prose(example.line), " ", clear);
}

/** It stays until it is dismissed, acted on or replaced. */
export function notify(message: string, ...actions: Action[]): void {
  const button = ({ label, run }: Action) => {
    const onclick = onFirstClick(() => {
      dismissNotice();
      run();
    });
    return h("button.kp-button", { type: "button", onclick }, label);
  };
  patch(
    element("#notice"),
    h("p", {}, message),
    actions.map(button),
    toolButton({ label: "Dismiss", icon: "close", look: "quiet", run: dismissNotice }),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function dismissNotice(): void {
  patch(element("#notice"));
}
