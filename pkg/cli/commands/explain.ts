// kubeplumb explain [RULE]
import { type AnalysisRequest, type RuleExample, type RulePage, rules } from "../../node.ts";
import { Exit, Misuse } from "../exit.ts";
import { type Line, print, styled, terminal } from "../output.ts";
import { rulesNamed } from "../rule-names.ts";
import { heading, paragraphs, prose, SEVERITY_STYLES, table, withWidth } from "../text/layout.ts";

export function explain([name, ...rest]: string[]): Exit {
  if (rest.length > 0) throw new Misuse("`explain` takes one rule, or one family such as `resolv`.");
  const named = name === undefined ? rules() : rulesNamed(name);
  const exact = named.find(({ id }) => id === name);
  print(withWidth(terminal.width, () => (exact ? page(exact) : list(named))));
  return Exit.Clean;
}

function list(pages: RulePage[]): Line[] {
  const row = ({ id, severity, summary }: RulePage) => [
    styled("bold", id),
    styled(SEVERITY_STYLES[severity], severity),
    summary,
  ];
  return table(pages.map(row), "");
}

function page(rule: RulePage): Line[] {
  const { id, severity, summary, explanation, faulty, sound } = rule;
  return paragraphs([
    [[styled("bold", id), " ", styled(SEVERITY_STYLES[severity], `(${severity})`)], ...prose("", summary)],
    markdown(explanation),
    example("Reported", faulty),
    example("Not reported", sound),
    [
      ...prose("Fix: ", rule.hasFix ? "offered where the text allows one" : "none"),
      ...prose("Source: ", rule.source),
      ...(rule.upstream ? prose("Upstream: ", rule.upstream) : []),
    ],
  ]);
}

/** Fills paragraphs and list items to the terminal's width, and indents fenced code. */
function markdown(text: string): Line[] {
  const parts = text.split(/^```.*\n?/m).map((part, index) => {
    if (index % 2 === 1) return indented(part);
    return paragraphs(part.split(/\n{2,}/).map(filled));
  });
  return paragraphs(parts);
}

function filled(paragraph: string): Line[] {
  const items = paragraph.trim().split(/\n(?=[-*] |\d+\. |\|)/);
  return items.filter(Boolean).flatMap((item) => {
    const marker = item.match(/^([-*]|\d+\.) /)?.[0] ?? "";
    return prose(marker, item.slice(marker.length).replace(/\n */g, " "));
  });
}

function example(title: string, { text, options }: RuleExample): Line[] {
  const [old] = (JSON.parse(options) as Partial<AnalysisRequest>).baseline ?? [];
  if (old) return [heading(title), "  from", ...indented(`${old.text}`), "  to", ...indented(text)];
  return [heading(title, options === "{}" ? undefined : `with ${options}`), ...indented(text)];
}

function indented(code: string): Line[] {
  const lines = code.trimEnd().split("\n");
  return lines.map((line) => `    ${line}`);
}
