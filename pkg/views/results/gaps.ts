import type { Gap } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { count, prose } from "../text.ts";
import { note, ownerTag, placeLink, section, shortened } from "./parts.ts";
import type { Scene } from "./scene.ts";

/** What keeps the verdict from being clean, besides the problems. */
export function gaps(scene: Scene): Child {
  const { gaps, omitted } = scene.report;
  if (gaps.length === 0) return undefined;
  const [shown, more] = shortened(scene, "gaps", gaps, 5);
  const items = shown.map((entry) => gap(scene, entry));
  return section(
    scene,
    { name: "gaps", title: "Still open" },
    h("ul.kp-gaps", {}, items),
    more,
    omitted.gaps > 0 && note(`The report has no room for ${count(omitted.gaps, "more question")}.`),
  );
}

function gap(scene: Scene, { what, toAdd, location, cluster }: Gap): Child {
  return h(
    "li.kp-gap",
    {},
    h(
      "div.kp-problem-head",
      {},
      icon("unknown"),
      h("span", {}, prose(what)),
      location && placeLink(scene, location),
    ),
    h("p.kp-help", {}, prose(toAdd), " ", ownerTag(scene, cluster)),
  );
}
