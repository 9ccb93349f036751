import type { Cause, NextStep } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { prose } from "../text.ts";
import { CONCLUSION_WORDS, conclusionTitle } from "../wording.ts";
import { command, placeLink, section, shortened } from "./parts.ts";
import type { Scene } from "./scene.ts";

/** For a failure in the input: its likeliest cause, what it is not, and what to run next. */
export function conclusion(scene: Scene): Child {
  const found = scene.report.conclusion;
  if (!found) return undefined;
  const { cause, ruledOut, open, next } = found;
  return section(
    scene,
    { name: "conclusion", title: conclusionTitle(found) },
    h(
      "div.kp-conclusion",
      {},
      cause && causeOf(scene, cause),
      list(scene, CONCLUSION_WORDS.ruledOut, ruledOut),
      list(scene, cause ? CONCLUSION_WORDS.alsoPossible : CONCLUSION_WORDS.possible, open),
      next && nextStep(scene, next),
    ),
  );
}

function causeOf(scene: Scene, { text, diagnostic }: Cause): Child {
  const finding = diagnostic === undefined ? undefined : scene.report.diagnostics[diagnostic];
  const help = finding ? finding.help : CONCLUSION_WORDS.guess;
  return [
    h("p.kp-cause", {}, prose(text), finding && [" ", placeLink(scene, finding.location)]),
    help && h("p.kp-help", {}, prose(help)),
  ];
}

function list(scene: Scene, title: string, all: readonly string[]): Child {
  if (all.length === 0) return undefined;
  const [shown, more] = shortened(scene, title, all, 4);
  const items = shown.map((text) => h("li", {}, prose(text)));
  return [h("h3", {}, title), h("ul", {}, items), more];
}

function nextStep(scene: Scene, next: NextStep): Child {
  return [
    h("h3", {}, CONCLUSION_WORDS.next),
    command(scene, next.command),
    h("p.kp-help", {}, prose(next.tells)),
  ];
}
