/** What stands in for a report. */

import { type Child, h } from "../../pkg/views/dom.ts";
import { toolButton } from "./shell.ts";

const ONE_COMMAND = "One read-only script gathers what is needed, with kubectl alone.";

export function welcome(onExamples: () => void, onCollect: () => void): Child {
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
    h("h2", {}, "Pods cannot resolve names?"),
    h("p", {}, ONE_COMMAND),
    collectButton(onCollect),
  );
}

/** Stands above a report that has too little to go on. */
export function offerToCollect(onCollect: () => void): Child {
  return h(
    "div.blank",
    {},
    h("p", {}, `Pods cannot resolve names? ${ONE_COMMAND}`),
    collectButton(onCollect),
  );
}

function collectButton(onCollect: () => void): Child {
  return h("button.kp-button", { type: "button", onclick: onCollect }, "Collect from your cluster");
}

export function loading(isLate: boolean): Child {
  if (!isLate) return h("div.blank", { role: "status" }, h("p", {}, "Loading the checker…"));
  return h(
    "div.blank",
    { role: "alert", "data-tone": "warning" },
    h("h2", {}, "The checker is slow to load"),
    h("p", {}, "The connection may have stalled. You can wait, or try again. Your text is kept."),
    retryButton(reload),
  );
}

export function loadFailure(cause: string): Child {
  if (typeof WebAssembly === "undefined")
    return failure(
      "The checker did not load",
      "This browser has WebAssembly turned off, and the checker needs it.",
      cause,
      reload,
    );
  const advice = "Check your connection, and try again. Your text is kept.";
  const forHosts = "If you host this page, it must serve the .wasm file and allow 'wasm-unsafe-eval'.";
  return failure("The checker did not load", advice, [h("p", {}, forHosts), h("code", {}, cause)], reload);
}

export function crash(cause: string, onRetry: () => void): Child {
  const advice =
    "This is a fault in kubeplumb, and says nothing about your cluster. Your text is kept, and the next edit is checked again.";
  return failure("This text could not be checked", advice, h("code", {}, cause), onRetry);
}

function failure(title: string, advice: string, details: Child, onRetry: () => void): Child {
  return h(
    "div.blank",
    { role: "alert", "data-tone": "error" },
    h("h2", {}, title),
    h("p", {}, advice),
    retryButton(onRetry),
    h("details", {}, h("summary", {}, "Details"), details),
  );
}

function retryButton(onRetry: () => void): Child {
  return h("button.kp-button", { type: "button", onclick: onRetry }, "Try again");
}

function reload(): void {
  location.reload();
}
