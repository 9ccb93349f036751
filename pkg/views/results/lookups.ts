/** A name's walk: a row for each query, and a column for each resolver whose walk differs. */

import type { Lookup, LookupStep } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { prose } from "../text.ts";
import { lookupEnding, programName } from "../wording.ts";
import { reason, section } from "./parts.ts";
import type { Scene } from "./scene.ts";
import { way } from "./way.ts";

export function lookups(scene: Scene): Child {
  const { pod } = scene;
  const control = scene.options.controls?.lookups;
  if (!pod?.dns || (pod.lookups.length === 0 && !control)) return undefined;
  return section(
    scene,
    { name: "lookups", title: "Lookup from the pod" },
    control?.(scene),
    pod.lookups.map((lookup) => trace(scene, lookup)),
  );
}

function trace(scene: Scene, lookup: Lookup): Child {
  const walks = [lookup, ...lookup.differing];
  const steps = queries(walks);
  const keyOf = ({ query }: LookupStep) => `way ${lookup.name} ${query}`;
  const picked = steps.find((step) => scene.isOpen(keyOf(step)));
  const chosen = picked ?? lookup.steps[lookup.decidingStep ?? 0];
  const choice = (step: LookupStep) => {
    const name = query(step.query, lookup.name);
    if (step.hops.length === 0 || steps.length === 1) return name;
    const onclick = () => {
      if (picked) scene.toggle(keyOf(picked));
      scene.toggle(keyOf(step));
    };
    const isChosen = `${step.query === chosen?.query}`;
    return h(
      "button.kp-query-choice",
      { type: "button", title: "Show its way", "aria-pressed": isChosen, onclick },
      name,
    );
  };
  const heads = walks.map((walk) => h("th.kp-resolver", { scope: "col" }, programName(walk.resolver)));
  const rows = steps.map((step) =>
    h(
      "tr",
      {},
      h("th.kp-asked", { scope: "row" }, choice(step), reason(step.because)),
      walks.map((walk) => cell(walk, step)),
    ),
  );
  const head = h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Query"), heads));
  return h(
    "div.kp-trace",
    { "data-key": lookup.name },
    rows.length > 0 &&
      h("table.kp-walk", { "aria-label": `Queries for ${lookup.name}` }, head, h("tbody", {}, rows)),
    walks.map(ending),
    chosen && way(scene, chosen),
  );
}

/** Each name that any resolver asks for, with the first account of it. */
function queries(walks: Lookup[]): LookupStep[] {
  const steps = new Map<string, LookupStep>();
  for (const step of walks.flatMap((walk) => walk.steps))
    if (!steps.has(step.query)) steps.set(step.query, step);
  return [...steps.values()];
}

/** The search domain stands out from the name that was typed. */
function query(asked: string, name: string): Child {
  const typed = asked.startsWith(`${name}.`) ? name : "";
  const breakable = (text: string) => text.split(/(?=\.)/).map((label) => [h("wbr"), label]);
  return h("code.kp-query", {}, h("span", {}, breakable(typed)), breakable(asked.slice(typed.length)));
}

function cell(walk: Lookup, { query }: LookupStep): Child {
  const turns = walk.steps.flatMap((step, index) => (step.query === query ? [turn(step, index)] : []));
  return h("td", {}, turns.length > 0 ? turns : h("span.kp-absent", {}, "not asked"));
}

function turn({ outcome, assumed }: LookupStep, index: number): Child {
  return h(
    "div.kp-turn",
    { "data-outcome": outcome, "data-assumed": assumed },
    h("span.kp-ordinal", {}, `${index + 1}`),
    h(
      "span",
      {},
      outcome === "answer" ? outcome : outcome.toUpperCase(),
      assumed && h("small", {}, "assumed"),
    ),
  );
}

function ending(walk: Lookup): Child {
  // An answer is not good news in itself: it may be the wrong host's.
  const tone = walk.isAnswered ? "info" : "error";
  const headline = h("strong", {}, prose(lookupEnding(walk)), " ");
  return h("p.kp-outcome", { "data-tone": tone }, icon(tone), h("span", {}, headline, prose(walk.because)));
}
