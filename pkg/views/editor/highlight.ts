/**
 * Colours YAML, resolv.conf and shell lines. One box may hold all three, between prompts and prose,
 * so each line is coloured by itself: a grammar would lose its way at the first foreign line.
 */

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Each token's name is its class. Earlier ones win. */
const TOKENS = {
  prompt: /^(?:\$|\[?[\w.-]+@[\w.-]+[^$#]{0,80}[$#]) .*/,
  comment: /(?<=^|\s)#.*|^;.*|^(?:---|\.\.\.|```\w*)\s*$/,
  "indent-tab": /\t(?<=^[\s-]*)/,
  keyword: /^(?:nameserver|search|domain|options|sortlist)(?=\s)/,
  key: /(?<=^[\s-]*|[{,]\s*)(?:[A-Za-z_][\w./-]*|"[^"]*")(?=:(?:\s|$))|(?<=\s)--[a-z][\w-]*/,
  string: /(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')/,
  address: /(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7})(?:\/\d+)?(?![\w.])/,
  literal: /(?<=: )(?:true|false|null|-?\d+)(?=\s*$)/,
};

const PATTERN = new RegExp(
  Object.values(TOKENS)
    .map((token) => `(${token.source})`)
    .join("|"),
  "g",
);

/** The rest of a longer line, such as a certificate in base64, is left plain. */
const LONGEST_LINE = 1000;

const DEEPEST_INDENT = 20;

export function highlighting() {
  const marks = Object.keys(TOKENS).map((name) => Decoration.mark({ class: `kp-${name}` }));
  return EditorView.decorations.of((view) => colour(view, marks));
}

function colour(view: EditorView, marks: Decoration[]): DecorationSet {
  const { doc } = view.state;
  const builder = new RangeSetBuilder<Decoration>();
  const last = doc.lineAt(view.viewport.to).number;
  for (let number = doc.lineAt(view.viewport.from).number; number <= last; number++) {
    const line = doc.line(number);
    builder.add(line.from, line.from, hanging(line.text));
    for (const match of line.text.slice(0, LONGEST_LINE).matchAll(PATTERN)) {
      const mark = marks[match.indexOf(match[0], 1) - 1];
      const from = line.from + match.index;
      if (mark) builder.add(from, from + match[0].length, mark);
    }
  }
  return builder.finish();
}

/** In YAML, a wrapped line that went back to the margin would look like a line of its own. */
function hanging(text: string): Decoration {
  const indent = text.search(/[^ -]|$/);
  // CodeMirror sets this through the CSSOM, which a strict policy allows.
  return Decoration.line({ attributes: { style: `--hang: ${Math.min(indent, DEEPEST_INDENT) + 2}ch` } });
}
