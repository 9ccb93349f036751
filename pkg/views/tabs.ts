import type { Analysis } from "../index.ts";
import { type Child, h, onFirstClick } from "./dom.ts";
import { type IconName, icon } from "./icons.ts";
import { bySeverity } from "./wording.ts";

export interface Tabs {
  names: readonly string[];
  shown: string;
  /** Marks each file with its worst problem. */
  report: Analysis | undefined;
  onShow(name: string): void;
  /** Without it, files cannot be closed. */
  onClose?(name: string): void;
  /** Without it, files cannot be renamed. */
  renaming?: Renaming;
}

/** Of the shown file. */
export interface Renaming {
  /** What stands in the name's field, while that is open. */
  draft: string | undefined;
  onStart(): void;
  onDraft(draft: string): void;
  onEnd(how: "enter" | "escape" | "blur"): void;
}

/** The tab that each strip was last scrolled to. */
const scrolledTo = new WeakMap<Element, string>();

/** A button for each file, to stand above the editor. */
export function fileTabs({ names, shown, report, onShow, onClose, renaming }: Tabs): Child {
  const problems = bySeverity(report?.diagnostics ?? []).filter((problem) => problem.severity !== "info");
  const tab = (name: string) => {
    const isShown = name === shown;
    if (isShown && renaming?.draft !== undefined)
      return h("div.kp-tab", { "data-key": name, "data-shown": true }, nameField(name, renaming));
    const worst = problems.find((problem) => problem.location.file === name)?.severity;
    const mark =
      worst && h("span.kp-tone", { "data-tone": worst, role: "img", "aria-label": worst }, icon(worst));
    const onclick = ({ detail }: MouseEvent) =>
      isShown && detail === 2 ? renaming?.onStart() : onShow(name);
    return h(
      "div.kp-tab",
      { "data-key": name, "data-shown": isShown },
      h("button.kp-tab-name", { type: "button", "aria-current": `${isShown}`, onclick }, name, mark),
      isShown && renaming && iconButton("fix", `Rename ${name}`, renaming.onStart),
      onClose && iconButton("close", `Close ${name}`, () => onClose(name)),
    );
  };
  return h("div.kp-tabs", { role: "group", "aria-label": "Files" }, names.map(tab));
}

/** Call it after each drawing. It moves only the strip, and only when the shown tab has changed or moved. */
export function scrollToShownTab(holder: Element): void {
  const strip = holder.querySelector(".kp-tabs");
  const tab = strip?.querySelector<HTMLElement>("[data-shown]");
  if (!strip || !tab) return;
  const drawn = `${tab.dataset.key} ${tab.childElementCount} ${strip.querySelectorAll(".kp-icon").length}`;
  if (scrolledTo.get(strip) === drawn) return;
  scrolledTo.set(strip, drawn);
  const [outer, inner] = [strip.getBoundingClientRect(), tab.getBoundingClientRect()];
  if (inner.left < outer.left) strip.scrollLeft -= Math.ceil(outer.left - inner.left);
  else if (inner.right > outer.right) strip.scrollLeft += Math.ceil(inner.right - outer.right);
}

function iconButton(name: IconName, label: string, action: () => void): Child {
  const attributes = { type: "button", "aria-label": label, title: label, onclick: onFirstClick(action) };
  return h("button.kp-icon-button", { ...attributes, "data-key": name }, icon(name));
}

function nameField(name: string, { draft, onDraft, onEnd }: Renaming): Child {
  return h("input.kp-input", {
    value: draft,
    "aria-label": `New name of ${name}`,
    autocapitalize: "off",
    spellcheck: "false",
    oninput: (event) => onDraft((event.target as HTMLInputElement).value),
    onblur: () => onEnd("blur"),
    onkeydown: (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      onEnd(event.key === "Enter" ? "enter" : "escape");
    },
  });
}
