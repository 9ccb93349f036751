// One problem: what, where, and what to do.
import type { Diagnostic, Fix } from "../../node.ts";
import { placeName } from "../../views/wording.ts";
import { type Line, styled } from "../output.ts";
import type { Excerpts } from "./excerpt.ts";
import { positionOf, prose, SEVERITY_STYLES } from "./layout.ts";

/** `cluster` names the one that it was found in, where a run has several. */
export function diagnosticText(diagnostic: Diagnostic, excerpts: Excerpts, cluster?: string): Line[] {
  const { rule, severity, message, location, related, before, help, fix, consequence } = diagnostic;
  const style = SEVERITY_STYLES[severity];
  const gutter = 2 + Math.max(...[location, ...related].map(({ range }) => `${range.start.line}`.length));
  const arrow = (position: string): Line => [styled("dim", `${" ".repeat(gutter)}--> `), position];
  const note = (label: string, text?: string) =>
    text ? prose([styled("dim", `${" ".repeat(gutter)} = `), styled("bold", `${label}: `)], text) : [];

  const label = severity === "error" ? consequence : "";
  const marked = [
    { place: location, mark: { character: "^", style, label } },
    ...related.map((place) => ({
      place,
      mark: { character: "-", style: "blue", label: place.message } as const,
    })),
  ];
  const excerptsOf = (file: string) => {
    const inFile = marked.filter(({ place }) => place.file === file);
    const inOrder = inFile.toSorted((a, b) => a.place.range.start.line - b.place.range.start.line);
    return [
      arrow(positionOf(inFile[0]?.place ?? location)),
      ...inOrder.flatMap(({ place, mark }) => excerpts.show(place, gutter, mark)),
    ];
  };
  return [
    ...prose([styled(style, severity), styled("bold", `[${rule}]`), ": "], message, 2),
    ...[...new Set(marked.map(({ place }) => place.file))].flatMap(excerptsOf),
    ...(before
      ? [
          [
            styled("dim", `${" ".repeat(gutter)} = `),
            styled("bold", "was: "),
            before.text,
            styled("dim", `  (${placeName(before)})`),
          ],
        ]
      : []),
    ...note("cluster", cluster),
    ...note("help", help),
    ...note("fix", fix && offer(fix)),
  ];
}

function offer({ title, safe }: Fix): string {
  return `${title} (${safe ? "--fix does this" : "by hand: it may change a running cluster"})`;
}
