/** The pieces that sections are made of. */

import type { Fact, SourceLocation } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { plain, prose } from "../text.ts";
import { placeName } from "../wording.ts";
import type { Scene, SectionName } from "./scene.ts";

interface Heading {
  name: SectionName;
  title: string;
  /** Stands beside the title. */
  aside?: Child;
  /** What the section's copy button copies. */
  text?: string | undefined;
  /** It holds reasons that are cut to one line until they are opened. */
  hasReasons?: boolean;
}

export function section(
  scene: Scene,
  { name, title, aside, text, hasReasons }: Heading,
  ...body: Child[]
): Child {
  const reasons = reasonsOf(name);
  return h(
    "section.kp-section",
    { "data-key": name, "data-reasons": scene.isOpen(reasons) },
    h(
      "div.kp-heading",
      {},
      h("h2", {}, title),
      h("div.kp-aside", {}, aside),
      hasReasons && disclosure(scene, reasons, "Why"),
      text && copyButton(scene, title, text),
    ),
    body,
  );
}

/** The key under which a section's reasons are opened. */
export function reasonsOf(name: SectionName): string {
  return `reasons ${name}`;
}

/** The button that opens or closes whatever asks `scene.isOpen(key)`. */
export function disclosure(scene: Scene, key: string, label: Child): Child {
  const attributes = {
    type: "button",
    "aria-expanded": `${scene.isOpen(key)}`,
    onclick: () => scene.toggle(key),
  };
  return h("button.kp-disclosure", attributes, icon("chevron"), label);
}

export function copyButton(scene: Scene, what: string, text: string): Child {
  const isCopied = scene.copied === what;
  const label = `${isCopied ? "Copied" : "Copy"}: ${what}`;
  const attributes = {
    type: "button",
    "aria-label": label,
    title: "Copy",
    onclick: () => scene.copy(what, text),
  };
  return h("button.kp-icon-button", attributes, icon(isCopied ? "check" : "copy"));
}

export function command(scene: Scene, text: string): Child {
  // A line may break between words, but not after the dashes of a flag.
  const words = text.split(" ").map((word, index) => [index > 0 && " ", h("span", {}, word)]);
  return h("div.kp-command", {}, h("code", {}, words), copyButton(scene, text, text));
}

/** Names the file only where there are several. */
export function placeLink(scene: Scene, location: SourceLocation): Child {
  const { inputs } = scene.report;
  const isOnlyFile = inputs[0]?.file === location.file && inputs.at(-1)?.file === location.file;
  const label = isOnlyFile ? `line ${location.range.start.line}` : placeName(location);
  const attributes = {
    type: "button",
    title: location.path,
    onclick: () => scene.options.onReveal(location),
  };
  return h("button.kp-place", attributes, label);
}

/** Where a value came from: its line, or else the kind of its origin. */
export function origin(scene: Scene, fact: Fact<unknown>): Child {
  if (fact.location && fact.origin === "set") return placeLink(scene, fact.location);
  const { location } = fact;
  if (!location) return h("span.kp-origin", { "data-origin": fact.origin }, fact.origin);
  const attributes = {
    type: "button",
    title: placeName(location),
    onclick: () => scene.options.onReveal(location),
  };
  return h("button.kp-origin", { ...attributes, "data-origin": fact.origin }, fact.origin);
}

export function reason(because: string): Child {
  return h("div.kp-reason", { title: plain(because) }, prose(because));
}

/** Values that share a reason, for a `ul.kp-rows`. */
export function reasonRow(values: Child, because: string, end: Child): Child {
  return h("li.kp-row", {}, h("div.kp-values", {}, values), reason(because), end);
}

export function note(...children: Child[]): Child {
  return h("p.kp-note", {}, children);
}

export function picker(
  label: string,
  names: string[],
  chosen: number,
  onPick: (index: number) => void,
): Child {
  const onchange = (event: Event) => onPick((event.target as HTMLSelectElement).selectedIndex);
  const options = names.map((name, index) => h("option", { value: index, selected: index === chosen }, name));
  return h("select.kp-input", { "aria-label": label, onchange }, options);
}

/** The first of a long list, which keeps a keystroke cheap, and the button that shows the rest. */
export function shortened<T>(
  scene: Scene,
  key: string,
  all: readonly T[],
  most: number,
): [readonly T[], Child] {
  if (all.length <= most) return [all, undefined];
  const isOpen = scene.isOpen(`all ${key}`);
  const button = disclosure(scene, `all ${key}`, isOpen ? "Show fewer" : `Show all ${all.length}`);
  return [isOpen ? all : all.slice(0, most), h("div.kp-more", {}, button)];
}
