import type { Change } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { prose } from "../text.ts";
import { changedValues, factLabel } from "../wording.ts";
import { command, note, section, value } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function upgrade(scene: Scene): Child {
  const { cluster } = scene;
  if (!cluster?.upgrade) return undefined;
  const { to, blocked, changes, steps } = cluster.upgrade;
  const aside = `${cluster.toolTitle} ${cluster.toolVersion.value} → ${to}`;
  const head = h(
    "tr",
    {},
    ["Value", "Before", "After"].map((label) => h("th", { scope: "col" }, label)),
  );
  const items = steps.map((step) =>
    h("li", {}, prose(step.text), step.command && command(scene, step.command)),
  );
  return section(
    scene,
    { name: "upgrade", title: "Upgrade", aside },
    blocked && h("p.kp-blocked", {}, "Blocked: a release on the way refuses this as it stands."),
    changes.length > 0 && h("table.kp-changes", {}, h("thead", {}, head), h("tbody", {}, changes.map(row))),
    changes.length === 0 && !blocked && note("No address, CIDR, domain or SAN changes."),
    items.length > 0 && h("ol.kp-steps", {}, items),
  );
}

function row(change: Change): Child {
  const cell = (tag: string, values: string[]) =>
    h(
      "td",
      {},
      values.length > 0 ? values.map((text) => h(tag, {}, value(text))) : h("span.kp-absent", {}, "none"),
    );
  const { before, after } = changedValues(change);
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, factLabel(change.fact)),
    cell("del", before),
    cell("ins", after),
  );
}
