/**
 * The user's word on how a piece is read, tied to the piece's own text. It holds while any of that text
 * is left, dies with the last of it, and comes back when that is undone.
 */

import { invertedEffects } from "@codemirror/commands";
import {
  type ChangeDesc,
  type EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import type { ReadAs } from "../../index.ts";

export interface LineOverride {
  /** The first line of the piece's own text. */
  line: number;
  /** Without it, the piece is known by its first line of content alone. */
  lastLine?: number;
  readAs: ReadAs;
}

/** One line's text. The lines of one piece share a `turn`, and a later turn wins. */
interface Anchor {
  from: number;
  to: number;
  turn: number;
  readAs: ReadAs;
}

let turns = 0;

const addAnchors = StateEffect.define<Anchor[]>({ map: moved });
const clearAnchors = StateEffect.define<{ from: number; to: number }>();

const anchors = StateField.define<Anchor[]>({
  create: () => [],
  update(before, { changes, docChanged, effects }) {
    let all = docChanged ? moved(before, changes) : before;
    for (const effect of effects) {
      if (effect.is(addAnchors)) all = [...all, ...effect.value];
      if (effect.is(clearAnchors))
        all = all.filter(({ from, to }) => to < effect.value.from || from > effect.value.to);
    }
    return all;
  },
});

export function trackOverrides(doc: Text, overrides: readonly LineOverride[]): Extension {
  return [
    anchors.init(() => overrides.flatMap((override) => anchorsOf(doc, override))),
    invertedEffects.of(({ startState, changes, docChanged }) => {
      if (!docChanged) return [];
      const deleted = startState.field(anchors).filter((anchor) => !whatIsLeft(anchor, changes));
      return deleted.length > 0 ? [addAnchors.of(deleted)] : [];
    }),
  ];
}

/** Takes the place of any earlier word on those lines. */
export function setOverride(doc: Text, override: Required<LineOverride>): StateEffect<unknown>[] {
  const lineAt = (number: number) => doc.line(Math.min(number, doc.lines));
  return [
    clearAnchors.of({ from: lineAt(override.line).from, to: lineAt(override.lastLine).to }),
    addAnchors.of(anchorsOf(doc, override)),
  ];
}

/** Oldest first. */
export function overridesOf(state: EditorState): LineOverride[] {
  const byTurn = new Map<number, Required<LineOverride>>();
  for (const { from, turn, readAs } of state.field(anchors)) {
    const { number, text } = state.doc.lineAt(from);
    if (!isContent(text)) continue;
    const { line = number, lastLine = number } = byTurn.get(turn) ?? {};
    byTurn.set(turn, { line: Math.min(line, number), lastLine: Math.max(lastLine, number), readAs });
  }
  return [...byTurn].sort(([a], [b]) => a - b).map(([, override]) => override);
}

/** Blank lines, comments and separators outlive a deleted piece, and would hand its override to the next. */
export function isContent(line: string): boolean {
  return !/^\s*([#;]|---\s*($|#)|$)/.test(line);
}

function anchorsOf(doc: Text, { line, lastLine, readAs }: LineOverride): Anchor[] {
  const turn = turns++;
  const found: Anchor[] = [];
  for (let number = line; number <= Math.min(lastLine ?? doc.lines, doc.lines); number++) {
    const { from, text } = doc.line(number);
    if (!isContent(text)) continue;
    found.push({ from: from + text.search(/\S/), to: from + text.trimEnd().length, turn, readAs });
    if (lastLine === undefined) break;
  }
  return found;
}

function moved(all: Anchor[], changes: ChangeDesc): Anchor[] {
  return all.flatMap((anchor) => whatIsLeft(anchor, changes) ?? []);
}

/** Text that is typed beside an anchor, or over it, does not become part of it. */
function whatIsLeft(anchor: Anchor, changes: ChangeDesc): Anchor | undefined {
  let left: Anchor | undefined;
  changes.iterGaps((before, after, length) => {
    const from = Math.max(anchor.from, before);
    const to = Math.min(anchor.to, before + length);
    if (from < to) left = { ...anchor, from: left?.from ?? from - before + after, to: to - before + after };
  });
  return left;
}
