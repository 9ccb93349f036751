import type { Cluster } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { ADDRESS_FACTS, factLabel, factValues } from "../wording.ts";
import { note, origin, reason, reasonsOf, section, value } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function addresses(scene: Scene): Child {
  const { cluster } = scene;
  const heading = { name: "addresses", title: "Service IPs" } as const;
  if (!cluster)
    return section(
      scene,
      heading,
      note("Add the cluster's spec to see its service IPs and certificate SANs."),
    );
  const rows = ADDRESS_FACTS.map((name) => row(scene, cluster, name));
  return section(
    scene,
    { ...heading, aside: !scene.owner && cluster.label, hasReasons: true },
    h("dl.kp-facts", {}, rows),
    scene.isOpen(reasonsOf("addresses")) && versions(cluster),
  );
}

function row(scene: Scene, cluster: Cluster, name: (typeof ADDRESS_FACTS)[number]): Child {
  const fact = cluster[name];
  const because = fact
    ? scene.isOpen(reasonsOf("addresses")) && fact.because
    : cluster.leftOut.find((entry) => entry.fact === name)?.because;
  const shown = fact
    ? factValues(fact).map((text) => value(text, fact.because))
    : h("span.kp-absent", {}, "Not known.");
  return h(
    "div.kp-fact",
    { "data-key": name },
    h("dt", {}, factLabel(name)),
    h("dd", {}, h("span.kp-values", {}, shown), fact && origin(scene, fact), because && reason(because)),
  );
}

function versions({ toolTitle, toolVersion, kubernetesVersion }: Cluster): Child {
  const [tool, kubernetes] = [toolVersion, kubernetesVersion].map(
    ({ value, origin }) => `${value}${origin === "assumed" ? " (assumed)" : ""}`,
  );
  return note(`For ${toolTitle} ${tool} and Kubernetes ${kubernetes}.`);
}
