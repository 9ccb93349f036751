// One problem: what, where, and what to do.
import type { Diagnostic, Fix } from "../../node.ts";
import { consequence } from "../../views/wording.ts";
import { type Line, styled } from "../output.ts";
import type { Excerpts } from "./excerpt.ts";
import { positionOf, prose, SEVERITY_STYLES } from "./layout.ts";

export function diagnosticText(diagnostic: Diagnostic, excerpts: Excerpts): Line[] {
  const { rule, severity, message, location, related, help, fix } = diagnostic;
  const style = SEVERITY_STYLES[severity];
  const gutter = 2 + Math.max(...[location, ...related].map(({ range }) => `${range.start.line}`.length));
  const arrow = (position: string): Line => [styled("dim", `${" ".repeat(gutter)}--> `), position];
  const note = (label: string, text?: string) =>
    text ? prose([styled("dim", `${" ".repeat(gutter)} = `), styled("bold", `${label}: `)], text) : [];

  const sides = related.flatMap((side, index) => [
    ...(side.file === (related[index - 1] ?? location).file ? [] : [arrow(positionOf(side))]),
    ...excerpts.show(side, gutter, { character: "-", style: "blue", label: side.message }),
  ]);
  return [
    ...prose([styled(style, severity), styled("bold", `[${rule}]`), ": "], message, 2),
    arrow(positionOf(location)),
    ...excerpts.show(location, gutter, {
      character: "^",
      style,
      label: severity === "error" ? consequence(diagnostic) : "",
    }),
    ...sides,
    ...note("help", help),
    ...note("fix", fix && offer(fix)),
  ];
}

function offer({ title, safe }: Fix): string {
  return `${title} (${safe ? "--fix does this" : "by hand: it may change a running cluster"})`;
}
