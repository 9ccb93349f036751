/** The chosen cluster and pod. Reports have no ids, so each is found again in the next by what it is like. */

import type { Analysis, Cluster, Pod } from "../../index.ts";
import { type Chosen, chosenIn } from "./scene.ts";

type Traits = (string | undefined)[];

interface Remembered {
  position: number;
  traits: Traits;
}

export class Choice {
  #cluster: Remembered = { position: 0, traits: [] };
  #pod: Remembered = { position: 0, traits: [] };

  in(report: Analysis): Chosen {
    const clusters = report.clusters.map(clusterTraits);
    this.#cluster = likeliest(this.#cluster, clusters);
    const { pods } = chosenIn(report, this.#cluster.position, 0);
    this.#pod = likeliest(
      this.#pod,
      pods.map((pod) => podTraits(pod, report)),
    );
    return chosenIn(report, this.#cluster.position, this.#pod.position);
  }

  set(what: "cluster" | "pod", position: number): void {
    if (what === "cluster" && position === this.#cluster.position) return;
    if (what === "cluster") this.#cluster = { position, traits: [] };
    this.#pod = { position: what === "pod" ? position : 0, traits: [] };
  }

  /** Keeps the chosen cluster if the file has a part in it. */
  setByFile(file: string, report: Analysis): void {
    const owners = report.inputs
      .filter((input) => input.file === file)
      .flatMap(({ cluster, otherClusters = [] }) =>
        cluster === undefined ? [] : [cluster, ...otherClusters],
      );
    const [first] = owners;
    if (first !== undefined && !owners.includes(this.#cluster.position)) this.set("cluster", first);
  }
}

/** With no candidate, as in the middle of an edit, it is remembered for later. */
function likeliest(known: Remembered, candidates: Traits[]): Remembered {
  let best = known;
  let bestScore = -1;
  for (const [position, traits] of candidates.entries()) {
    const shared = traits.filter((trait, at) => trait !== undefined && trait === known.traits[at]).length;
    const score = shared + (position === known.position ? 0.5 : 0);
    if (score <= bestScore) continue;
    best = { position, traits };
    bestScore = score;
  }
  return best;
}

function clusterTraits(cluster: Cluster): Traits {
  const { name, location, tool, clusterDomain, serviceCidrs, podCidrs, apiServerSans } = cluster;
  const names = apiServerSans.filter(({ origin }) => origin === "set").map(({ value }) => value);
  return [
    name,
    location.file,
    tool,
    clusterDomain.value,
    `${serviceCidrs?.value}`,
    `${podCidrs?.value}`,
    `${names}`,
  ];
}

function podTraits({ kind, name, namespace, location, node }: Pod, { nodes }: Analysis): Traits {
  return [kind, name, namespace, location?.file, node === undefined ? undefined : nodes[node]?.name];
}
