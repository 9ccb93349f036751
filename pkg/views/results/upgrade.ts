import { changeRow } from "../changes.ts";
import { type Child, h } from "../dom.ts";
import { prose } from "../text.ts";
import { changeTable } from "./comparison.ts";
import { command, note, section } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function upgrade(scene: Scene): Child {
  const { cluster } = scene;
  if (!cluster?.upgrade) return undefined;
  const { to, blocked, changes, steps } = cluster.upgrade;
  const aside = `${cluster.toolTitle} ${cluster.toolVersion.value} → ${to}`;
  const items = steps.map((step) =>
    h("li", {}, prose(step.text), step.command && command(scene, step.command)),
  );
  return section(
    scene,
    { name: "upgrade", title: "Upgrade", aside },
    blocked && h("p.kp-blocked", {}, "Blocked: a release on the way refuses this unless you change it."),
    changes.length > 0 && changeTable(changes.map(changeRow)),
    changes.length === 0 && !blocked && note("No address, CIDR, domain or SAN changes."),
    items.length > 0 && h("ol.kp-steps", {}, items),
  );
}
