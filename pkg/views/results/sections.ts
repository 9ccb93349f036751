/** Each section's one description, from which the screen, its copy and the Markdown report are made. */

import type { Analysis } from "../../index.ts";
import type { Child } from "../dom.ts";
import { addressMap } from "./address-map.ts";
import { addresses } from "./addresses.ts";
import { assumptions } from "./assumptions.ts";
import { comparison } from "./comparison.ts";
import { conclusion } from "./conclusion.ts";
import { gaps } from "./gaps.ts";
import { lookups } from "./lookups.ts";
import { namespaces } from "./namespaces.ts";
import { nodes } from "./nodes.ts";
import { peers } from "./peers.ts";
import { podName } from "./pods.ts";
import { problems } from "./problems.ts";
import { resolvConf } from "./resolv-conf.ts";
import { hasOtherCertificate, sans } from "./sans.ts";
import { type Scene, SECTIONS, type SectionName } from "./scene.ts";
import { upgrade } from "./upgrade.ts";
import { verdict } from "./verdict.ts";

/** With room for two columns, answers stand apart, so that they hold still while problems come and go. */
export const GROUPS = ["findings", "answers", "details"] as const;

interface View {
  group: (typeof GROUPS)[number];
  /** A text repeats it for each of these. */
  about: "report" | "cluster" | "pod";
  describe(scene: Scene): Child;
}

export const VIEWS: Record<SectionName, View> = {
  verdict: { group: "findings", about: "report", describe: verdict },
  conclusion: { group: "findings", about: "report", describe: conclusion },
  problems: { group: "findings", about: "report", describe: problems },
  gaps: { group: "findings", about: "report", describe: gaps },
  comparison: { group: "findings", about: "report", describe: comparison },
  upgrade: { group: "findings", about: "cluster", describe: upgrade },
  addresses: { group: "answers", about: "cluster", describe: addresses },
  "resolv-conf": { group: "answers", about: "pod", describe: resolvConf },
  sans: { group: "answers", about: "cluster", describe: sans },
  namespaces: { group: "answers", about: "cluster", describe: namespaces },
  nodes: { group: "details", about: "cluster", describe: nodes },
  lookups: { group: "details", about: "pod", describe: lookups },
  map: { group: "details", about: "cluster", describe: addressMap },
  peers: { group: "details", about: "report", describe: peers },
  assumptions: { group: "details", about: "report", describe: assumptions },
};

/** Sample answers beside text that was not understood would look like its answers. */
export function sectionsFor(report: Analysis, wanted: readonly SectionName[] = SECTIONS): SectionName[] {
  const isRead = report.inputs.some(({ status }) => status !== "skipped");
  return wanted.filter(
    (name) => isRead || VIEWS[name].group === "findings" || (name === "sans" && hasOtherCertificate(report)),
  );
}

export function describe(name: SectionName, scene: Scene): Child {
  return VIEWS[name].describe({ ...scene, owner: ownerOf(name, scene) });
}

function ownerOf(name: SectionName, { report, cluster, pods, pod }: Scene): string | undefined {
  const { about } = VIEWS[name];
  const owners = [];
  // The pod's own section always names it.
  if (about === "pod" && name !== "resolv-conf" && pod && pods.length > 1) owners.push(podName(pod, report));
  if (about !== "report" && cluster && report.clusters.length > 1) owners.push(cluster.label);
  return owners.join(" in ") || undefined;
}
