import type { Analysis } from "../../index.ts";
import { copyText } from "../clipboard.ts";
import { type Child, h, patch } from "../dom.ts";
import { isUnchecked } from "../wording.ts";
import { addressMap } from "./address-map.ts";
import { addresses } from "./addresses.ts";
import { assumptions } from "./assumptions.ts";
import { lookups } from "./lookups.ts";
import { namespaces } from "./namespaces.ts";
import { problems } from "./problems.ts";
import { resolvConf } from "./resolv-conf.ts";
import { sans } from "./sans.ts";
import { type ResultsOptions, type Scene, SECTIONS, type SectionName } from "./scene.ts";
import { upgrade } from "./upgrade.ts";
import { verdict } from "./verdict.ts";

export { type ResultsOptions, SECTIONS, type SectionName };

/** With room for two columns, answers stand apart, so that they hold still while problems come and go. */
const GROUPS = ["findings", "answers", "details"] as const;

const VIEWS: Record<SectionName, [(typeof GROUPS)[number], (scene: Scene) => Child]> = {
  verdict: ["findings", verdict],
  problems: ["findings", problems],
  upgrade: ["findings", upgrade],
  addresses: ["answers", addresses],
  "resolv-conf": ["answers", resolvConf],
  sans: ["answers", sans],
  namespaces: ["answers", namespaces],
  lookups: ["details", lookups],
  map: ["details", addressMap],
  assumptions: ["details", assumptions],
};

const COPIED_FOR_MS = 1500;

/** Draws reports, and remembers from one to the next what the user has opened and chosen. */
export class Results {
  readonly element = h("div.kp-results");
  readonly #options: ResultsOptions;
  readonly #opened = new Set<string>();
  readonly #chosen = { cluster: 0, pod: 0 };
  #copied: string | undefined;
  #report: Analysis | undefined;

  constructor(options: ResultsOptions) {
    this.#options = options;
  }

  show(report: Analysis | undefined): void {
    this.#report = report;
    this.#draw();
  }

  #draw(): void {
    const scene = this.#report && this.#scene(this.#report);
    const group = (group: string) => {
      const views = scene?.sections.map((name) => VIEWS[name]).filter(([home]) => home === group);
      return h(`div.kp-${group}`, {}, scene && views?.map(([, view]) => view(scene)));
    };
    patch(this.element, scene && h("div.kp-columns", {}, GROUPS.map(group)));
  }

  #scene(report: Analysis): Scene {
    const cluster = report.clusters[this.#chosen.cluster] ?? report.clusters[0];
    const clusterIndex = cluster && report.clusters.indexOf(cluster);
    const pods = report.pods.filter((pod) => (pod.cluster ?? clusterIndex) === clusterIndex);
    const wanted = this.#options.sections ?? SECTIONS;
    return {
      options: this.#options,
      report,
      // Sample answers beside text that was not understood would look like its answers.
      sections: isUnchecked(report) ? wanted.filter((name) => VIEWS[name][0] === "findings") : wanted,
      cluster,
      clusterIndex,
      pods,
      pod: pods[this.#chosen.pod] ?? pods[0],
      copied: this.#copied,
      copy: (key, text) => void this.#copy(key, text),
      choose: (what, index) => {
        this.#chosen[what] = index;
        this.#draw();
      },
      isOpen: (key) => this.#opened.has(key),
      toggle: (key) => {
        if (!this.#opened.delete(key)) this.#opened.add(key);
        this.#draw();
      },
    };
  }

  async #copy(key: string, text: string): Promise<void> {
    if (!(await copyText(this.#options.beforeCopy?.(text) ?? text))) return;
    this.#copied = key;
    this.#draw();
    setTimeout(() => {
      if (this.#copied === key) this.#copied = undefined;
      this.#draw();
    }, COPIED_FOR_MS);
  }
}
