import type { Cluster } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { ADDRESS_FACTS, clusterName, factLabel, factValues } from "../wording.ts";
import { note, origin, picker, reason, section } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function addresses(scene: Scene): Child {
  const { cluster, report } = scene;
  const heading = { name: "addresses", title: "Service IPs" } as const;
  if (!cluster)
    return section(
      scene,
      heading,
      note("Add the cluster's spec to see its service IPs and certificate SANs."),
    );
  const names = report.clusters.map(clusterName);
  const aside =
    names.length > 1
      ? picker("Cluster", names, scene.clusterIndex ?? 0, (index) => scene.choose("cluster", index))
      : names[0];
  const rows = ADDRESS_FACTS.map((name) => row(scene, cluster, name));
  return section(
    scene,
    { ...heading, aside, text: asText(cluster), hasReasons: true },
    h("dl.kp-facts", {}, rows),
  );
}

function row(scene: Scene, cluster: Cluster, name: (typeof ADDRESS_FACTS)[number]): Child {
  const fact = cluster[name];
  const because = fact?.because ?? cluster.leftOut.find((entry) => entry.fact === name)?.because;
  const values = fact
    ? factValues(fact).map((value) => h("span.kp-value", {}, value))
    : h("span.kp-absent", {}, "not known");
  return h(
    "div.kp-fact",
    { "data-key": name, "data-origin": fact?.origin },
    h("dt", {}, factLabel(name)),
    h("dd", {}, h("div.kp-values", {}, values), fact && origin(scene, fact), because && reason(because)),
  );
}

function asText(cluster: Cluster): string {
  return ADDRESS_FACTS.flatMap((name) => {
    const fact = cluster[name];
    return fact ? [`${factLabel(name)}: ${factValues(fact).join(", ")}`] : [];
  }).join("\n");
}
