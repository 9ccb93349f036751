/** Which pod a section is about. */

import type { Analysis, Pod } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { nodeName, placeName } from "../wording.ts";
import { picker, placeLink } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function podName(pod: Pod, report: Analysis): string {
  const name = pod.location ? `${pod.kind ?? "pod"} ${pod.namespace}/${pod.name}` : "a sample pod";
  const node = pod.node === undefined ? undefined : report.nodes[pod.node];
  if (!node) return name;
  const isOnlyNode = report.nodes.every((other) => other === node || other.cluster !== node.cluster);
  return isOnlyNode && !node.name ? name : `${name} on ${nodeName(node)}`;
}

/** The pod's name or the menu of pods, and the way to its manifest. */
export function podLine(scene: Scene, pod: Pod): Child {
  const { pods } = scene;
  const name =
    pods.length > 1 && !scene.isText
      ? picker("Pod", distinctNames(scene), pods.indexOf(pod), (index) => scene.choose("pod", index))
      : h("span", {}, `For ${podName(pod, scene.report)}`);
  return h("p.kp-pod", {}, name, pod.location && placeLink(scene, pod.location));
}

function distinctNames({ pods, report }: Scene): string[] {
  const names = pods.map((pod) => podName(pod, report));
  return names.map((name, index) => {
    const location = pods[index]?.location;
    return location && names.indexOf(name) !== names.lastIndexOf(name)
      ? `${name} (${placeName(location)})`
      : name;
  });
}
