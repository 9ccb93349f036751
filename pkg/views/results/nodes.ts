/** Each setting on which a cluster's nodes differ, with the nodes that have each value. */

import type { Fact, Node } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { count } from "../text.ts";
import { nodeName } from "../wording.ts";
import { note, origin, section, shortened, value } from "./parts.ts";
import { isOfCluster, type Scene } from "./scene.ts";

interface Variant {
  fact: Fact<string>;
  nodes: string[];
}

export function nodes(scene: Scene): Child {
  const { report, clusterIndex } = scene;
  const own = report.nodes.filter((node) => isOfCluster(node, clusterIndex));
  const settings = [...differences(own)].map(([name, variants]) =>
    setting(scene, name, [...variants.values()]),
  );
  if (settings.length === 0) return undefined;
  const omitted = report.omitted.nodes;
  return section(
    scene,
    { name: "nodes", title: "Where nodes differ" },
    h("dl.kp-facts", {}, settings),
    omitted > 0 && note(`The report has no room for ${count(omitted, "more node")}.`),
  );
}

/** By setting, and then by value. */
function differences(all: Node[]): Map<string, Map<string, Variant>> {
  const settings = new Map<string, Map<string, Variant>>();
  for (const node of all) {
    for (const { name, fact, differs } of node.settings) {
      if (!differs) continue;
      const variants = settings.get(name) ?? new Map<string, Variant>();
      const variant = variants.get(fact.value) ?? { fact, nodes: [] };
      variant.nodes.push(nodeName(node));
      settings.set(name, variants.set(fact.value, variant));
    }
  }
  return settings;
}

/** The rarest value comes first, since it is the likeliest to be wrong. */
function setting(scene: Scene, name: string, variants: Variant[]): Child {
  const rarestFirst = variants.toSorted((a, b) => a.nodes.length - b.nodes.length);
  const [shown, more] = shortened(scene, `nodes ${name}`, rarestFirst, 6);
  const rows = shown.map(({ fact, nodes }) => {
    const [names, moreNames] = shortened(scene, `nodes ${name} ${fact.value}`, nodes, 6);
    return h(
      "dd",
      {},
      h("span.kp-values", {}, fact.value === "" ? h("span.kp-absent", {}, "none") : value(fact.value)),
      origin(scene, fact),
      h("span.kp-reason", {}, `on ${names.join(", ")}`),
      moreNames,
    );
  });
  return h("div.kp-fact", { "data-key": name }, h("dt", {}, name), rows, more && h("dd", {}, more));
}
