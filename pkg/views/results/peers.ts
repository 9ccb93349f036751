import { clusterPhrase } from "../changes.ts";
import type { Child } from "../dom.ts";
import { prose } from "../text.ts";
import { blockLists } from "./address-map.ts";
import { note, section } from "./parts.ts";
import type { Scene } from "./scene.ts";

const MOST_NAMED = 8;

export function peers(scene: Scene): Child {
  const { peerings, clusters } = scene.report;
  const controls = clusters.length > 1 && scene.options.controls?.peers?.(scene);
  if (peerings.length === 0 && !controls) return undefined;
  const maps = peerings.map((peering, position) => {
    const names = peering.clusters.flatMap((index) => clusters[index] ?? []).map(clusterPhrase);
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    return [
      note(prose(`Joined: ${names.slice(0, MOST_NAMED).join(", ")}${more}.`)),
      blockLists(scene, peering.addressMap, `peers ${position}`),
    ];
  });
  return section(
    scene,
    { name: "peers", title: "Peered clusters" },
    maps.length > 0 ? maps : note("Clusters may share CIDRs, unless their networks are joined."),
    controls,
  );
}
