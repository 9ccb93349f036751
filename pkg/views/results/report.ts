/** The sections as Markdown, for a ticket. It needs no DOM. */

import type { Analysis } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { toMarkdown } from "../markdown.ts";
import { prose } from "../text.ts";
import { COVERAGE_WORDS, placeName } from "../wording.ts";
import { reasonsOf } from "./parts.ts";
import { type Chosen, chosenIn, type Scene, type SectionName } from "./scene.ts";
import { describe, sectionsFor, VIEWS } from "./sections.ts";

/** Every section, for every cluster and pod. Or only those that are `wanted`. */
export function markdownReport(report: Analysis, wanted?: readonly SectionName[]): string {
  return `## kubeplumb\n\n${markdownSections(report, wanted)}`;
}

/** The same without the title. */
export function markdownSections(report: Analysis, wanted?: readonly SectionName[]): string {
  const sections = sectionsFor(report, wanted);
  const isOpen = (key: string) => key === reasonsOf("addresses");
  const views = (names: SectionName[], chosen: Chosen) =>
    names.map((name) => describe(name, textScene(report, chosen, isOpen)));
  const about = (what: string) => sections.filter((name) => VIEWS[name].about === what);

  const clusters = Array.from({ length: Math.max(report.clusters.length, 1) }, (_, position) => {
    const chosen = chosenIn(report, position, 0);
    const pods = chosen.pods.map((pod) => views(about("pod"), { ...chosen, pod }));
    return [views(about("cluster"), chosen), pods];
  });
  const opening = about("report").filter((name) => VIEWS[name].group === "findings");
  const closing = about("report").filter((name) => !opening.includes(name));
  const first = chosenIn(report, 0, 0);
  const body = [views(opening, first), clusters, views(closing, first), !wanted && inputs(report)];
  return toMarkdown(body);
}

/** A scene with nothing to press. */
export function textScene(report: Analysis, chosen: Chosen, isOpen: Scene["isOpen"]): Scene {
  const nothing = () => undefined;
  return {
    ...chosen,
    options: { rule: nothing, onReveal: nothing },
    report,
    sections: [],
    isText: true,
    copied: undefined,
    copy: nothing,
    copySection: nothing,
    choose: nothing,
    isOpen,
    toggle: nothing,
  };
}

/** Secrets are blanked in the report, since the Markdown's escapes would hide them from a search. */
export function withStrings(report: Analysis, change: (text: string) => string): Analysis {
  return JSON.parse(
    JSON.stringify(report, (_key, value) => (typeof value === "string" ? change(value) : value)),
  );
}

function inputs(report: Analysis): Child {
  const items = report.inputs.map((input) => {
    const said = `: ${input.kind}, ${COVERAGE_WORDS[input.status]}. ${input.note ?? ""}`;
    return h("li", {}, h("code", {}, placeName(input)), prose(said));
  });
  return items.length > 0 && [h("h2", {}, "Input"), h("ul", {}, items)];
}
