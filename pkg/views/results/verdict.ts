import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { summarise } from "../wording.ts";
import type { Scene } from "./scene.ts";

export function verdict({ report }: Scene): Child {
  const { tone, headline, detail } = summarise(report);
  const words = h("div", {}, h("strong", {}, headline), h("span", {}, detail));
  return h("div.kp-verdict", { "data-key": "verdict", "data-tone": tone, role: "status" }, icon(tone), words);
}
