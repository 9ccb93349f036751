/** What sections are made of. */

import type { Fact, SourceLocation } from "../../index.ts";
import { type Child, h, screenOnly } from "../dom.ts";
import { icon } from "../icons.ts";
import { plain, prose } from "../text.ts";
import { placeName } from "../wording.ts";
import type { Scene, SectionName } from "./scene.ts";

interface Heading {
  name: SectionName;
  title: string;
  /** Stands beside the title. */
  aside?: Child;
  /** It holds reasons that show when they are asked for. */
  hasReasons?: boolean;
}

export function section(scene: Scene, { name, title, aside, hasReasons }: Heading, ...body: Child[]): Child {
  const reasons = reasonsOf(name);
  return h(
    "section.kp-section",
    { "data-key": name, "data-reasons": scene.isOpen(reasons) },
    h(
      "div.kp-heading",
      {},
      h(
        "hgroup",
        {},
        h("h2", {}, title),
        scene.owner && h("p.kp-owner", {}, scene.owner),
        aside && h("p.kp-aside", {}, aside),
      ),
      hasReasons && disclosure(scene, reasons, "Why"),
      copier(scene, title, "Copy as Markdown", () => scene.copySection(title, name)),
    ),
    copyRefusal(scene, title),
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
  return screenOnly(h("button.kp-disclosure", attributes, icon("chevron"), label));
}

/** Copies the text as it is. Put `copyRefusal` near it. */
export function copyButton(scene: Scene, what: string, text: string): Child {
  return copier(scene, what, "Copy", () => scene.copy(what, text));
}

function copier({ copied }: Scene, what: string, title: string, onclick: () => void): Child {
  const isCopied = copied?.key === what && !copied.isRefused;
  const attributes = {
    type: "button",
    "aria-label": `${isCopied ? "Copied" : "Copy"}: ${what}`,
    title,
    onclick,
  };
  return screenOnly(h("button.kp-icon-button", attributes, icon(isCopied ? "check" : "copy")));
}

export function copyRefusal({ copied }: Scene, what: string): Child {
  if (copied?.key !== what || !copied.isRefused) return undefined;
  const words = "The browser did not allow copying. Select the text, and copy it by hand.";
  return h("p.kp-refusal", { role: "alert" }, words);
}

export function command(scene: Scene, text: string): Child {
  // A line may break between words, but not after the dashes of a flag.
  const words = text.split(" ").map((word, index) => [index > 0 && " ", h("span", {}, word)]);
  return [
    h("div.kp-command", {}, h("pre", {}, words), copyButton(scene, text, text)),
    copyRefusal(scene, text),
  ];
}

/** Names the file only where there are several, or no editor. */
export function placeLink(scene: Scene, location: SourceLocation, onReveal?: () => void): Child {
  const { inputs } = scene.report;
  const isOnlyFile = inputs[0]?.file === location.file && inputs.at(-1)?.file === location.file;
  const label =
    isOnlyFile && !scene.isText ? `line ${location.range.start.line}` : h("code", {}, placeName(location));
  const attributes = {
    type: "button",
    title: location.path,
    onclick: onReveal ?? (() => scene.options.onReveal(location)),
  };
  return h("small.kp-where", {}, h("button.kp-place", attributes, label));
}

/** Where a value came from: its line, or else the kind of its origin. */
export function origin(scene: Scene, fact: Fact<unknown>): Child {
  const { location } = fact;
  if (location && fact.origin === "set") return placeLink(scene, location);
  const link = location && {
    type: "button",
    title: placeName(location),
    onclick: () => scene.options.onReveal(location),
  };
  const label = link ? h("button.kp-place", link, fact.origin) : fact.origin;
  return h("small.kp-where", { "data-origin": fact.origin }, label);
}

/** The name of the cluster that something is about, where there are several. */
export function ownerTag({ report: { clusters } }: Scene, index: number | undefined): Child {
  const cluster = index !== undefined && clusters.length > 1 && clusters[index];
  return cluster && h("small.kp-owner", {}, cluster.label);
}

export function value(text: string, because?: string): Child {
  return h("code.kp-value", { title: because && plain(because) }, text);
}

export function values(texts: readonly string[]): Child {
  return h(
    "span.kp-values",
    {},
    texts.map((text) => value(text)),
  );
}

export function reason(because: string): Child {
  return h("span.kp-reason", {}, prose(because));
}

/** For a `ul.kp-rows`. */
export function row(shown: Child, end: Child, because?: string | false): Child {
  return h("li.kp-row", {}, h("span.kp-values", {}, shown), end, because && reason(because));
}

/** Words for what the screen shows by position or colour. A text and a screen reader get them. */
export function spoken(...children: Child[]): Child {
  return h("span.kp-spoken", {}, children);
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
  if (all.length <= most || scene.isText) return [all, undefined];
  const isOpen = scene.isOpen(`all ${key}`);
  const button = disclosure(scene, `all ${key}`, isOpen ? "Show fewer" : `Show all ${all.length}`);
  return [isOpen ? all : all.slice(0, most), h("div.kp-more", {}, button)];
}
