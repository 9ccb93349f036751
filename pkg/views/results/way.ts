/** One query's way from the pod to whoever answers, drawn as a line with a stop for each hop. */

import type { Hop, LookupStep } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { HOP_NAMES, placeName } from "../wording.ts";
import { reason } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function way(scene: Scene, { query, hops, assumed }: LookupStep): Child {
  if (hops.length === 0) return undefined;
  return h(
    "div.kp-way",
    { "data-assumed": assumed },
    h("p", {}, "The path of ", h("code", {}, query)),
    h(
      "ol",
      { "aria-label": `The path of ${query}` },
      hops.map((hop) => stop(scene, hop)),
    ),
  );
}

function stop(scene: Scene, { kind, label, because, location, breaks }: Hop): Child {
  const name = [h("span.kp-stop-kind", {}, HOP_NAMES[kind]), h("code", {}, label)];
  const link = location && {
    type: "button",
    title: placeName(location),
    onclick: () => scene.options.onReveal(location),
  };
  const line =
    location && h("small", {}, scene.isText ? placeName(location) : `line ${location.range.start.line}`);
  return h(
    "li.kp-stop",
    { "data-breaks": breaks },
    breaks ? icon("error") : h("span.kp-stop-dot", {}),
    link ? h("button.kp-stop-name", link, name, line) : h("span.kp-stop-name", {}, name),
    breaks && h("strong", {}, "It breaks here."),
    reason(because),
  );
}
