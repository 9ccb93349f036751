import type { Analysis } from "../../index.ts";
import { copyText } from "../clipboard.ts";
import { type Child, create, h, patch } from "../dom.ts";
import { toMarkdown } from "../markdown.ts";
import { Choice } from "./choice.ts";
import { picker } from "./parts.ts";
import { textScene, withStrings } from "./report.ts";
import {
  type Chosen,
  chosenIn,
  type ResultsOptions,
  type Scene,
  SECTIONS,
  type SectionName,
} from "./scene.ts";
import { describe, GROUPS, sectionsFor, VIEWS } from "./sections.ts";

export { type Chosen, type ResultsOptions, SECTIONS, type SectionName };

const COPIED_FOR_MS = 1500;

/** Draws reports, and remembers from one to the next what the user has opened and chosen. */
export class Results {
  readonly element = create(h("div.kp-results"));
  chosen: Chosen | undefined;
  readonly #options: ResultsOptions;
  readonly #opened = new Set<string>();
  readonly #choice = new Choice();
  #copied: Scene["copied"];
  #report: Analysis | undefined;
  /** A file that was shown before any report had it. */
  #awaitedFile: string | undefined;

  constructor(options: ResultsOptions) {
    this.#options = options;
  }

  show(report: Analysis | undefined): void {
    this.#report = report;
    this.chosen = report && this.#choice.in(report);
    if (this.#awaitedFile !== undefined) this.#chooseByFile(this.#awaitedFile);
    this.#draw();
  }

  /** Chooses the cluster that this file describes. */
  followFile(file: string): void {
    this.#chooseByFile(file);
    this.#draw();
    this.#options.onChoose?.();
  }

  #chooseByFile(file: string): void {
    const report = this.#report;
    const isKnown = report?.inputs.some((input) => input.file === file);
    this.#awaitedFile = isKnown ? undefined : file;
    if (!report || !isKnown) return;
    this.#choice.setByFile(file, report);
    this.chosen = this.#choice.in(report);
  }

  #choose(what: "cluster" | "pod", position: number): void {
    this.#awaitedFile = undefined;
    this.#choice.set(what, position);
    this.show(this.#report);
    this.#options.onChoose?.();
  }

  #draw(): void {
    const scene = this.#report && this.chosen && this.#scene(this.#report, this.chosen);
    patch(this.element, scene && columns(scene));
  }

  #scene(report: Analysis, chosen: Chosen): Scene {
    const { beforeCopy = (text: string) => text } = this.#options;
    const isOpen = (key: string) => this.#opened.has(key);
    return {
      ...chosen,
      options: this.#options,
      report,
      sections: sectionsFor(report, this.#options.sections),
      isText: false,
      copied: this.#copied,
      copy: (key, text) => void this.#copy(key, beforeCopy(text)),
      copySection: (key, name) => {
        const blanked = withStrings(report, beforeCopy);
        const scene = textScene(blanked, sameChoiceIn(blanked, chosen), isOpen);
        void this.#copy(key, toMarkdown(describe(name, scene)));
      },
      choose: (what, position) => this.#choose(what, position),
      isOpen,
      toggle: (key) => {
        if (!this.#opened.delete(key)) this.#opened.add(key);
        this.#draw();
      },
    };
  }

  /** A refusal stays until the next copy. */
  async #copy(key: string, text: string): Promise<void> {
    const copied = { key, isRefused: !(await copyText(text)) };
    this.#copied = copied;
    this.#draw();
    if (copied.isRefused) return;
    setTimeout(() => {
      if (this.#copied === copied) this.#copied = undefined;
      this.#draw();
    }, COPIED_FOR_MS);
  }
}

function sameChoiceIn(report: Analysis, { clusterIndex, pods, pod }: Chosen): Chosen {
  return chosenIn(report, clusterIndex ?? 0, pod ? pods.indexOf(pod) : 0);
}

function columns(scene: Scene): Child {
  const groups = GROUPS.map((group) => {
    const names = scene.sections.filter((name) => VIEWS[name].group === group);
    const views = names.map((name) => describe(name, scene));
    return h(`div.kp-${group}`, {}, group === "answers" && clusterPicker(scene), views);
  });
  return h("div.kp-columns", {}, groups);
}

function clusterPicker({ report: { clusters }, sections, clusterIndex = 0, choose }: Scene): Child {
  if (clusters.length < 2 || sections.every((name) => VIEWS[name].about === "report")) return undefined;
  return h(
    "div.kp-clusters",
    {},
    h("strong", {}, `Cluster ${clusterIndex + 1} of ${clusters.length}`),
    picker(
      "Cluster",
      clusters.map(({ label }) => label),
      clusterIndex,
      (index) => choose("cluster", index),
    ),
  );
}
