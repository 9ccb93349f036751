import type { BaselineLine, Diagnostic, Fix } from "../../index.ts";
import { type Child, h, onFirstClick } from "../dom.ts";
import { icon } from "../icons.ts";
import { count, markdown, prose } from "../text.ts";
import { bySeverity, placeName } from "../wording.ts";
import { disclosure, note, ownerTag, placeLink, section, shortened, spoken } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function problems(scene: Scene): Child {
  const all = bySeverity(scene.report.diagnostics);
  if (all.length === 0) return undefined;
  const [shown, more] = shortened(scene, "problems", all, 20);
  // Lines and words change as one types, so a problem is known by its rule and its turn.
  const turns = new Map<string, number>();
  const items = shown.map((diagnostic) => {
    const turn = (turns.get(diagnostic.rule) ?? 0) + 1;
    turns.set(diagnostic.rule, turn);
    return problem(scene, diagnostic, `${diagnostic.rule} ${turn}`);
  });
  const omitted = scene.report.omitted.diagnostics;
  return section(
    scene,
    { name: "problems", title: "Problems" },
    h("ul.kp-problems", {}, items),
    more,
    omitted > 0 && note(`The report has no room for ${count(omitted, "more problem")}.`),
  );
}

function problem(scene: Scene, diagnostic: Diagnostic, key: string): Child {
  const { rule, title, severity, consequence, message, help, location, related, fix, cluster } = diagnostic;
  const reveal = () => {
    if (cluster !== undefined) scene.choose("cluster", cluster);
    scene.options.onReveal(location);
  };
  const page = scene.options.rule(rule);
  return h(
    "li.kp-problem",
    { "data-key": key, "data-rule": rule, "data-tone": severity },
    h(
      "div.kp-problem-head",
      {},
      icon(severity),
      h("strong", {}, prose(title)),
      spoken(h("small", {}, `${severity}, `, h("code", {}, rule))),
      placeLink(scene, location, reveal),
    ),
    h(
      "p.kp-consequence",
      {},
      !isSaidAbove(scene, consequence) && h("span", {}, consequence),
      ownerTag(scene, cluster),
    ),
    h("button.kp-message", { type: "button", onclick: reveal }, prose(message)),
    related.map((other) =>
      h("p.kp-related", {}, h("span", {}, prose(other.message)), placeLink(scene, other)),
    ),
    diagnostic.before && oldLine(scene, diagnostic.before),
    help && h("p.kp-help", {}, prose(help)),
    h(
      "div.kp-problem-actions",
      {},
      fix && fixButton(scene, fix),
      disclosure(scene, key, h("span", {}, "Explain ", h("span.kp-rule", {}, rule))),
    ),
    scene.isOpen(key) &&
      page &&
      h("div.kp-explanation", {}, h("h3", {}, prose(page.summary)), markdown(page.explanation)),
  );
}

/** The verdict has just said it, and no other problem needs telling apart from this one. */
function isSaidAbove({ report, sections }: Scene, consequence: string): boolean {
  if (!sections.includes("verdict") || report.headline !== consequence) return false;
  return report.diagnostics.every((other) => other.consequence === consequence);
}

function oldLine({ isText }: Scene, line: BaselineLine): Child {
  const place = isText ? h("code", {}, placeName(line)) : `(line ${line.range.start.line})`;
  return h("p.kp-was", {}, "Was ", h("code", {}, line.text), " ", h("small", { title: line.file }, place));
}

function fixButton({ options: { onFix } }: Scene, fix: Fix): Child {
  if (!onFix) return undefined;
  const title = fix.safe
    ? "Edits the text. The running cluster's derived values stay as they are."
    : "Edits the text. This may change the running cluster: review it before you apply it there.";
  const attributes = { type: "button", title, onclick: onFirstClick(() => onFix(fix)) };
  return h("button.kp-button.kp-fix", attributes, icon("fix"), h("span", {}, prose(fix.title)));
}
