import type { Input, ReadAs } from "../../pkg/index.ts";
import { type Child, h } from "../../pkg/views/dom.ts";
import { icon } from "../../pkg/views/icons.ts";
import { capitalised, count, prose } from "../../pkg/views/text.ts";
import { COVERAGE_WORDS } from "../../pkg/views/wording.ts";
import { READINGS } from "../state/workspace.ts";

interface Actions {
  reveal(input: Input): void;
  overrule(input: Input, readAs: ReadAs): void;
}

const TONES = { checked: "ok", partial: "info", skipped: "unknown" } as const;

const MOST_PIECES = 60;

/** What each piece of the shown file was taken to be. */
export function pieces(inputs: readonly Input[], actions: Actions): Child {
  if (inputs.length === 0) return undefined;
  const rows = joinAlike(inputs);
  const more = rows.length - MOST_PIECES;
  return h(
    "ul.pieces",
    { "aria-label": "What the text was taken to be" },
    rows.slice(0, MOST_PIECES).map((input) => piece(input, actions)),
    more > 0 && h("li.kp-note", {}, `${count(more, "more input")}: the JSON report lists them all.`),
  );
}

/** Neighbours that were read alike, such as a script's commands, share a row unless each can be overruled. */
function joinAlike(inputs: readonly Input[]): Input[] {
  const rows: Input[] = [];
  for (const input of inputs) {
    const last = rows.at(-1);
    const isAlike = last?.kind === input.kind && last.status === input.status && last.note === input.note;
    if (isAlike && !input.readAs) last.range = { start: last.range.start, end: input.range.end };
    else rows.push({ ...input });
  }
  return rows;
}

function piece(input: Input, actions: Actions): Child {
  const [tone, status] = [TONES[input.status], COVERAGE_WORDS[input.status]];
  const { start, end } = input.range;
  const last = end.column === 1 ? end.line - 1 : end.line;
  const remark = input.note ?? (input.status !== "checked" && `${capitalised(status)}.`);
  const lines = last > start.line ? `lines ${start.line}–${last}` : `line ${start.line}`;
  return h(
    "li",
    {},
    h("span.kp-tone", { "data-tone": tone, role: "img", "aria-label": status }, icon(tone)),
    h("strong.piece-kind", {}, prose(input.kind)),
    h("button.kp-place", { type: "button", onclick: () => actions.reveal(input) }, lines),
    input.readAs && reading(input.readAs, `Read ${lines} as`, (readAs) => actions.overrule(input, readAs)),
    remark && h("p", {}, prose(remark)),
  );
}

function reading(readAs: ReadAs, label: string, onChoose: (readAs: ReadAs) => void): Child {
  const onchange = (event: Event) => onChoose((event.target as HTMLSelectElement).value as ReadAs);
  const options = [readAs, READINGS[readAs].other]
    .sort()
    .map((value) => h("option", { value, selected: value === readAs }, `as ${READINGS[value].label}`));
  return h("select.kp-input", { "aria-label": label, onchange }, options);
}
