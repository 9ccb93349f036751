import { type Child, h } from "../dom.ts";
import { reasonRow, section } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function namespaces(scene: Scene): Child {
  const all = scene.cluster?.namespaces ?? [];
  if (all.length === 0) return undefined;
  const rows = all.map(({ name, deletable, recreated, because }) => {
    const fate = !deletable ? "cannot be deleted" : recreated ? "comes back if deleted" : "can be deleted";
    return reasonRow(h("span.kp-value", {}, name), because, h("span.kp-origin", {}, fate));
  });
  const text = all.map(({ name }) => name).join("\n");
  return section(
    scene,
    { name: "namespaces", title: "System namespaces", text, hasReasons: true },
    h("ul.kp-rows", {}, rows),
  );
}
