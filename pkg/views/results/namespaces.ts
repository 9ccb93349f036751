import { type Child, h } from "../dom.ts";
import { reasonsOf, row, section, value } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function namespaces(scene: Scene): Child {
  const all = scene.cluster?.namespaces ?? [];
  if (all.length === 0) return undefined;
  const isExplained = scene.isOpen(reasonsOf("namespaces"));
  const rows = all.map(({ name, deletable, recreated, because }) => {
    const fate = !deletable ? "cannot be deleted" : recreated ? "comes back if deleted" : "can be deleted";
    return row(value(name, because), h("small.kp-where", {}, fate), isExplained && because);
  });
  return section(
    scene,
    { name: "namespaces", title: "System namespaces", hasReasons: true },
    h("ul.kp-rows", {}, rows),
  );
}
