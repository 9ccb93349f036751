// An example's files: the code blocks inside the element, as site generators really write them.
import type { TextFile } from "../views/editor/index.ts";
import { words } from "../views/lists.ts";
import { json } from "./attributes.ts";

/** Line numbers, copy buttons and MkDocs Material's annotations. */
const DECORATION = ".linenos, .linenodiv, .ln, .lnt, .md-annotation, button";

export function readFiles(element: Element): TextFile[] {
  const attribute = element.getAttribute("files");
  const files = attribute?.trimStart().startsWith("[")
    ? listed(attribute)
    : inBlocks(element, words(attribute));
  if (files.length === 0) throw new TypeError("files: put a code block inside the element");
  return files;
}

function listed(attribute: string): TextFile[] {
  return (json("files", attribute) as (Partial<TextFile> | null)[]).map((file, index) => {
    if (typeof file?.text !== "string") throw new TypeError(`files[${index}].text: expected a string`);
    return { name: file.name ?? unnamed(index), text: file.text };
  });
}

function inBlocks(element: Element, names: string[]): TextFile[] {
  const blocks = [...element.querySelectorAll("pre")].filter((block) => !block.closest(DECORATION));
  return blocks.map((block, index) => ({
    name: names[index] ?? titleOf(block) ?? unnamed(index),
    text: textOf(block.querySelector("code") ?? block),
  }));
}

function titleOf(block: HTMLElement): string | undefined {
  return (
    block.dataset.name ?? block.closest(".highlight")?.querySelector(".filename")?.textContent ?? undefined
  );
}

/** Docusaurus ends each line with a `<br>`, which `textContent` drops. */
function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(DECORATION)) return "";
  return node.matches("br") ? "\n" : [...node.childNodes].map(textOf).join("");
}

function unnamed(index: number): string {
  return `input-${index + 1}`;
}
