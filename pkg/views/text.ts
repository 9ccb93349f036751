/** The core's prose as nodes: messages with code in backticks, and rules' Markdown. */

import { type Child, h } from "./dom.ts";

/** A message's pieces in order: those at odd positions are code. */
export function splitCode(message: string): string[] {
  return message.split(/`([^`]+)`/);
}

export function prose(message: string): Child {
  return splitCode(message).map((piece, index) => (index % 2 === 1 ? h("code", {}, piece) : piece));
}

/** For places that hold no nodes, such as a `title`. */
export function plain(message: string): string {
  return splitCode(message).join("");
}

/** The Markdown that explanations use: paragraphs, lists, code spans and fenced code. */
export function markdown(text: string): Child {
  return text
    .split(/^```.*\n([\s\S]*?)\n```$/m)
    .map((piece, index) => (index % 2 === 1 ? h("pre", {}, piece) : piece.split(/\n{2,}/).map(block)));
}

function block(text: string): Child {
  const [lead = "", ...items] = text.trim().split(/^(?:[-*]|\d+\.) /m);
  const list = /^\d+\. /m.test(text) ? "ol" : "ul";
  const entries = items.map((item) => h("li", {}, prose(item)));
  return [lead !== "" && h("p", {}, prose(lead)), entries.length > 0 && h(list, {}, entries)];
}

/** A whole number as 65,536. `toLocaleString` would load the locale data, which takes a new process 20 ms. */
export function grouped(whole: number): string {
  return `${whole}`.replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
