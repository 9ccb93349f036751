/** The commands that gather what an outage needs, ready to copy. */

import type { Analysis, CollectPlan, CollectTarget } from "../../pkg/index.ts";
import { copyText } from "../../pkg/views/clipboard.ts";
import { type Child, create, h, patch } from "../../pkg/views/dom.ts";
import { prose } from "../../pkg/views/text.ts";
import { addToDialog, showDialog } from "./dialog.ts";
import { messageOf } from "./shell.ts";

type Planner = (target: CollectTarget) => Promise<CollectPlan>;

/** Whether nothing was understood, or the report's own advice is a command that the reader may not have. */
export function callsForCollecting({ verdict, gaps, conclusion }: Analysis): boolean {
  const advice = [...gaps.map(({ toAdd }) => toAdd), conclusion?.next?.command];
  return verdict === "unchecked" || advice.some((text) => text?.includes("kubeplumb collect"));
}

export class CollectDialog {
  readonly #planFor: Planner;
  readonly #body = create(h("div.collect", {}));
  #target: CollectTarget = {};
  #plan: CollectPlan | undefined;
  #refusal: string | undefined;
  #copied: { text: string; isRefused: boolean } | undefined;

  constructor(planFor: Planner) {
    this.#planFor = planFor;
  }

  async open(): Promise<void> {
    await this.#retarget({});
    showDialog("Collect from your cluster", "wide");
    addToDialog(this.#body);
  }

  async #retarget(change: CollectTarget): Promise<void> {
    const target = { ...this.#target, ...change };
    this.#target = target;
    const outcome = await this.#planFor(target).catch(messageOf);
    if (this.#target !== target) return;
    this.#plan = typeof outcome === "string" ? undefined : outcome;
    this.#refusal = typeof outcome === "string" ? outcome.replace(/^\w+: /, "") : undefined;
    this.#draw();
  }

  #draw(): void {
    patch(this.#body, [
      h("p", {}, "These commands only read. They read no Secret, start no pod and change nothing."),
      h("div.collect-fields", {}, this.#field("namespace", "Namespace"), this.#field("pod", "Failing pod")),
      this.#refusal && h("p.kp-refusal", { role: "alert" }, prose(this.#refusal)),
      this.#plan && this.#ways(this.#plan),
    ]);
  }

  #field(name: keyof CollectTarget, label: string): Child {
    const oninput = (event: Event) => {
      void this.#retarget({ [name]: (event.target as HTMLInputElement).value.trim() || undefined });
    };
    const attributes = { type: "text", placeholder: "optional", spellcheck: "false", autocapitalize: "off" };
    return h("label", {}, label, h("input.kp-input", { ...attributes, oninput }));
  }

  #ways({ script, nodeScript }: CollectPlan): Child {
    const { namespace, pod } = this.#target;
    const words = ["kubeplumb collect", namespace && `-n ${namespace}`, pod, "> kubeplumb-cluster.txt"];
    return [
      this.#way(
        "command",
        "With the command line",
        "It blanks secrets. Open or paste the file here.",
        words.filter(Boolean).join(" "),
      ),
      this.#way(
        "script",
        "With kubectl alone",
        "Paste this into sh, bash or zsh, then open `kubeplumb-cluster.txt` here. The file holds pods' `env` values as they are, so do not pass it on unread.",
        script,
      ),
      this.#way(
        "node script",
        "On a node, if the cause is still open",
        "Run this as root, and add `kubeplumb-node.txt`. It shows the node's resolv.conf, routes and certificate names.",
        nodeScript,
      ),
    ];
  }

  #way(what: string, title: string, advice: string, text: string): Child {
    const onclick = async () => {
      this.#copied = { text, isRefused: !(await copyText(text)) };
      this.#draw();
    };
    const copied = this.#copied?.text === text ? this.#copied : undefined;
    const label = copied && !copied.isRefused ? "Copied" : `Copy the ${what}`;
    return h(
      "section",
      {},
      h(
        "div.collect-head",
        {},
        h("h3", {}, title),
        h("button.kp-button", { type: "button", onclick }, label),
      ),
      h("p", {}, prose(advice)),
      h("pre", { tabindex: "0", role: "group", "aria-label": `The ${what}` }, text),
      copied?.isRefused &&
        h(
          "p.kp-refusal",
          { role: "alert" },
          "The browser did not allow copying. Select the text, and copy it by hand.",
        ),
    );
  }
}
