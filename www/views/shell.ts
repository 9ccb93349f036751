/** What surrounds the editor and the results: the toolbar, notices, and what stands in for a report. */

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

export function welcome(onExamples: () => void): Child {
  const sources = [
    ["A kOps cluster", "kops get cluster -o yaml"],
    ["A kubeadm cluster", "kubectl -n kube-system get cm kubeadm-config kubelet-config -o yaml"],
    ["A node's or a pod's DNS", "cat /etc/resolv.conf"],
    ["The certificate as issued", "openssl x509 -in apiserver.crt -noout -text"],
  ];
  return h(
    "div.blank",
    {},
    h("h2", {}, "Paste what you have"),
    h(
      "p",
      {},
      "You get its errors, the service IPs, the API server's SANs and the resolv.conf that pods get. Several things can go in one paste, prompts and all.",
    ),
    h(
      "dl",
      {},
      sources.map(([what, command]) => [h("dt", {}, what), h("dd", {}, h("code", {}, command))]),
    ),
    h("p", {}, "k3s, RKE2, Talos, kind, Cluster API, eksctl, Kubespray and Metropolis are read too."),
    toolButton({ label: "Browse the examples", icon: "examples", run: onExamples }),
  );
}

export function loadFailure(cause: string): Child {
  const advice =
    typeof WebAssembly === "undefined"
      ? "This browser has WebAssembly turned off, and the checker needs it."
      : "Check the connection, and that the host serves the .wasm file and allows 'wasm-unsafe-eval'. Your text is kept.";
  const retry = h("button.kp-button", { type: "button", onclick: () => location.reload() }, "Try again");
  return failure("The checker did not load", advice, cause, retry);
}

export function crash(cause: string): Child {
  const advice =
    "This is a fault in kubeplumb, and says nothing about your cluster. Your text is kept, and the next edit is checked afresh.";
  return failure("This text could not be checked", advice, cause);
}

function failure(title: string, advice: string, cause: string, action?: Child): Child {
  return h(
    "div.blank",
    { role: "alert", "data-tone": "error" },
    h("h2", {}, title),
    h("p", {}, advice),
    h("p", {}, h("code", {}, cause)),
    action,
  );
}
