/**
 * A view as Markdown, by the meaning of its tags. Drawings and fields are left out. The user's words are
 * escaped or fenced, so they stay text in a ticket too.
 */

import { type Child, flattened, type Tag } from "./dom.ts";

const LEFT_OUT = new Set(["", "svg", "input", "select", "textarea", "label"]);

const BLOCKS: Record<string, (tag: Tag) => string[]> = {
  section: contents,
  div: contents,
  p: contents,
  h2: (tag) => [`### ${inline(tag.children)}`],
  h3: (tag) => [`#### ${inline(tag.children)}`],
  hgroup: (tag) => [heading(tag)],
  pre: (tag) => [fenced(rawText(tag.children))],
  ul: (tag) => [list(descendants(tag, ["li"]).map(contents), () => "- ")],
  ol: (tag) => [list(descendants(tag, ["li"]).map(contents), (index) => `${index + 1}. `)],
  dl: (tag) => [definitions(tag)],
  table: (tag) => [table(tag)],
};

const MARKS: Record<string, [before: string, after: string]> = {
  strong: ["**", "**"],
  del: ["~~", "~~"],
  small: ["(", ")"],
  sup: ["^", ""],
};

export function toMarkdown(...view: Child[]): string {
  return `${blocks(view).join("\n\n")}\n`;
}

function contents(tag: Tag): string[] {
  return blocks(tag.children);
}

function blocks(children: readonly Child[]): string[] {
  const found: string[][] = [];
  let run: Child[] = [];
  for (const child of flattened(children)) {
    const block = typeof child !== "string" && BLOCKS[child.name]?.(child);
    if (!block) {
      run.push(child);
      continue;
    }
    found.push([paragraph(run)], block);
    run = [];
  }
  return [...found.flat(), paragraph(run)].filter((block) => block !== "");
}

/** Its start must not pass for a list's marker or a heading's underline. */
function paragraph(children: readonly Child[]): string {
  return inline(children)
    .trim()
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** On the screen the styles keep neighbouring tags apart. Here a space does, or a comma between values. */
function inline(children: readonly Child[]): string {
  let line = "";
  let previous: Tag | undefined;
  for (const child of flattened(children)) {
    const text = typeof child === "string" ? escaped(child) : marked(child);
    if (text === "") continue;
    const tag = typeof child === "string" ? undefined : child;
    const isApart = tag?.name === "small" || (tag && previous && tag.name !== "sup");
    if (tag?.name === "code" && previous?.name === "code") line += ", ";
    else if (isApart && line !== "" && !line.endsWith(" ")) line += " ";
    line += text;
    previous = tag;
  }
  return line;
}

function marked(tag: Tag): string {
  if (LEFT_OUT.has(tag.name)) return "";
  if (tag.name === "code") return code(rawText(tag.children));
  const text = inline(tag.children);
  const [before, after] = MARKS[tag.name] ?? ["", ""];
  const core = text.trim();
  // A mark beside a space would not count as one.
  return core === "" ? text : text.replace(core, () => before + core + after);
}

function heading({ children }: Tag): string {
  const [title, ...asides] = flattened(children)
    .map((child) => inline([child]))
    .filter((text) => text !== "");
  return `### ${title}${asides.length > 0 ? ` (${asides.join("; ")})` : ""}`;
}

function list(items: string[][], marker: (index: number) => string): string {
  const lines = items
    .filter((item) => item.length > 0)
    .map((item, index) => {
      const indent = " ".repeat(marker(index).length);
      return marker(index) + item.join("\n\n").replace(/\n(?=.)/g, `\n${indent}`);
    });
  return lines.join(items.some((item) => item.length > 1) ? "\n\n" : "\n");
}

function definitions(tag: Tag): string {
  const items: string[][] = [];
  let term = "";
  for (const part of descendants(tag, ["dt", "dd"])) {
    if (part.name === "dt") term = paragraph(part.children);
    else items.push([`${term}: ${inline(part.children)}`]);
  }
  return list(items, () => "- ");
}

function table(tag: Tag): string {
  // A bar ends a cell even inside code.
  const cell = ({ children }: Tag) =>
    inline(children).replace(/\\.|\|/g, (text) => (text === "|" ? "\\|" : text));
  const [head = [], ...rows] = descendants(tag, ["tr"]).map((row) =>
    descendants(row, ["th", "td"]).map(cell),
  );
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** The outermost tags with one of these names. */
function descendants({ children }: Tag, names: string[]): Tag[] {
  return flattened(children).flatMap((child) => {
    if (typeof child === "string" || LEFT_OUT.has(child.name)) return [];
    return names.includes(child.name) ? [child] : descendants(child, names);
  });
}

function rawText(children: readonly Child[]): string {
  const textOf = (child: Tag | string): string => {
    if (typeof child === "string") return child;
    if (LEFT_OUT.has(child.name)) return "";
    return rawText(child.children) + (child.name === "div" ? "\n" : "");
  };
  return flattened(children).map(textOf).join("");
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>&|~@#]/g, "\\$&").replace(/[\r\n]+/g, " ");
}

function code(text: string): string {
  if (text === "") return "";
  const ticks = ticksAround(text, 1);
  const pad = ticks.length > 1 ? " " : "";
  return ticks + pad + text.replace(/[\r\n]+/g, " ") + pad + ticks;
}

function fenced(text: string): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}\n${text.trimEnd().replace(/\r\n?/g, "\n")}\n${ticks}`;
}

/** More backticks than the text has in a row. */
function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
