import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { count } from "../text.ts";
import { summarise } from "../wording.ts";
import type { Scene } from "./scene.ts";

export function verdict(scene: Scene): Child {
  const { tone, headline, detail } = summarise(scene.report);
  const assumed = scene.sections.includes("assumptions") ? scene.report.assumptions.length : 0;
  const link = h(
    "button.kp-place",
    { type: "button", onclick: showAssumptions },
    count(assumed, "assumption"),
  );
  return h(
    "div.kp-verdict",
    { "data-key": "verdict", "data-tone": tone },
    icon(tone),
    h("div", { role: "status" }, h("strong", {}, headline), h("p", {}, detail)),
    assumed > 0 && link,
  );
}

function showAssumptions(event: Event): void {
  const section = (event.target as Element).closest(".kp-results")?.querySelector('[data-key="assumptions"]');
  section?.querySelector("button")?.focus({ preventScroll: true });
  section?.scrollIntoView({ block: "nearest" });
}
