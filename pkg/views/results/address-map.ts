/** Every range and address of a cluster, drawn on one axis for each family. */

import type { AddressBlock, BlockRole, Capacity } from "../../index.ts";
import { type Child, h, screenOnly, svg } from "../dom.ts";
import { capitalised, grouped, plain, prose } from "../text.ts";
import { type Axis, axisOf, type Extent } from "./axis.ts";
import { note, section, shortened, spoken, value } from "./parts.ts";
import type { Scene } from "./scene.ts";

const CAPACITIES = [
  ["services", "Services"],
  ["nodes", "nodes"],
  ["podsPerNode", "pods on a node"],
] as const;

const MOST_BLOCKS = 14;

const CLUSTERS_OWN: readonly BlockRole[] = ["pods", "services", "api", "dns"];

export function addressMap(scene: Scene): Child {
  const { cluster } = scene;
  if (!cluster || cluster.addressMap.length === 0) return undefined;
  return section(
    scene,
    { name: "map", title: "Address map", aside: screenOnly("in order, not to scale") },
    blockLists(scene, cluster.addressMap, "map"),
    capacities(cluster.capacity),
    scene.options.controls?.map?.(scene),
  );
}

/** One for each family. `key` tells this map from others on the screen. */
export function blockLists(scene: Scene, all: AddressBlock[], key: string): Child {
  const [weightiest, more] = shortened(scene, key, byWeight(all), MOST_BLOCKS);
  const kept = new Set(weightiest);
  const shown = all.filter((block) => kept.has(block));
  const families = [...new Set(shown.map((block) => block.family))].map((family) => {
    const blocks = shown.filter((block) => block.family === family);
    const axis = axisOf(blocks);
    return h(
      "ul.kp-map",
      { "aria-label": family },
      blocks.map((block) => row(scene, block, all, axis)),
    );
  });
  return [families, more];
}

/** What a shortened map keeps: the cluster's own CIDRs, then overlaps, then networks, and nodes last. */
function byWeight(all: AddressBlock[]): AddressBlock[] {
  const rank = ({ role, conflicts }: AddressBlock) => {
    if (CLUSTERS_OWN.includes(role)) return 0;
    return (conflicts.length > 0 ? 1 : 3) + (role === "address" ? 1 : 0);
  };
  return all.toSorted((a, b) => rank(a) - rank(b));
}

function row(scene: Scene, block: AddressBlock, all: AddressBlock[], axis: Axis): Child {
  const { range, label, hostBits } = block;
  const { location } = range;
  const rivals = block.conflicts.flatMap((index) => all[index] ?? []);
  const reveal = location && { type: "button", onclick: () => scene.options.onReveal(location) };
  return h(
    "li",
    { "data-role": block.role, "data-conflict": rivals.length > 0 },
    h(
      reveal ? "button.kp-block" : "span.kp-block",
      { ...reveal },
      h("span.kp-range", {}, value(range.value, range.because)),
      h(
        "span.kp-block-label",
        {},
        prose(capitalised(label.replace(/^the /, ""))),
        range.origin === "assumed" && ", assumed",
      ),
    ),
    drawing(block, block.inside === undefined ? undefined : all[block.inside], rivals, axis),
    hostBits > 0 && h("small.kp-size", { title: "Addresses" }, size(hostBits), spoken(" addresses")),
    rivals.length > 0 && h("strong.kp-overlap", {}, "Overlaps ", prose(rivalNames(rivals))),
  );
}

function drawing(
  block: AddressBlock,
  parent: AddressBlock | undefined,
  rivals: AddressBlock[],
  axis: Axis,
): Child {
  const percent = (share: number) => `${(share * 100).toFixed(2)}%`;
  const bar = (kind: string, { from, to }: Extent) =>
    to > from &&
    svg(`rect.${kind}`, { x: percent(from), width: percent(to - from), y: 3, height: 14, rx: 2 });
  const own = axis.get(block) ?? { from: 0, to: 0 };
  const around = parent && axis.get(parent);
  const shared = rivals
    .flatMap((rival) => axis.get(rival) ?? [])
    .map(({ from, to }) => ({ from: Math.max(from, own.from), to: Math.min(to, own.to) }));
  return svg(
    "svg.kp-drawing",
    { "aria-hidden": "true" },
    svg("line", { x1: 0, x2: "100%", y1: 10, y2: 10 }),
    around && bar("kp-parent", around),
    block.hostBits === 0
      ? svg("circle", { cx: percent((own.from + own.to) / 2), cy: 10, r: 4 })
      : [bar("kp-bar", own), shared.map((extent) => bar("kp-shared", extent))],
  );
}

function rivalNames(rivals: AddressBlock[]): string {
  const named = byWeight(rivals)
    .slice(0, 3)
    .map((rival) => rival.label)
    .join(", ");
  return rivals.length > 3 ? `${named} and ${rivals.length - 3} more` : named;
}

function size(hostBits: number): Child {
  if (hostBits > 32) return ["2", h("sup", {}, `${hostBits}`)];
  return hostBits > 16
    ? (2 ** hostBits).toLocaleString("en", { notation: "compact" })
    : grouped(2 ** hostBits);
}

function capacities(capacity: Capacity): Child {
  const figures = CAPACITIES.flatMap(([name, noun]) => {
    const fact = capacity[name];
    return fact
      ? [h("span", { title: plain(fact.because) }, h("strong", {}, amount(fact.value)), ` ${noun}`)]
      : [];
  });
  return (
    figures.length > 0 &&
    note(
      "Room for ",
      figures.map((figure, index) => [index > 0 && " · ", figure]),
    )
  );
}

function amount(decimal: string): string {
  const number = Number(decimal);
  return decimal.length > 12 ? number.toLocaleString("en", { notation: "scientific" }) : grouped(number);
}
