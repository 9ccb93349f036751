import { svg, type Tag } from "./dom.ts";

const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5Z";

/** Strokes on a 16 by 16 grid. Severities differ in shape as well as in colour. */
const PATHS = {
  error: "M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4ZM6 6l4 4M10 6l-4 4",
  warning: "M8 2 14.5 13.5h-13ZM8 6.5v3M8 11.5v.01",
  info: `${CIRCLE}M8 7.5V11M8 5.2v.01`,
  ok: `${CIRCLE}M5.4 8.2l1.8 1.8 3.4-3.8`,
  unknown: `${CIRCLE}M6.3 6.4a1.75 1.75 0 1 1 2.6 1.5c-.6.35-.9.6-.9 1.2M8 11.2v.01`,
  check: "M3.5 8.5l3 3 6-7",
  chevron: "M6 4l4 4-4 4",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  compare: "M2 3h4.5v10H2ZM9.5 3H14v10H9.5ZM3.5 8H5M10.8 8h2M11.8 7v2",
  copy: "M6 6h7.5v7.5H6ZM10 3.5v-1H2.5V10h1",
  download: "M8 2.5v7.5M5 7.2l3 3 3-3M3 13.5h10",
  examples: "M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4v.01M2.5 8v.01M2.5 12v.01",
  fix: "M2.5 13.5l.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6ZM9.3 4.2l2.5 2.5",
  folder: "M2 3.5h4.2l1.5 1.8H14v7.2H2Z",
  link: "M6.5 9.5l3-3M7.2 4.5l1.2-1.2a3 3 0 0 1 4.3 4.3l-1.2 1.2M8.8 11.5l-1.2 1.2a3 3 0 0 1-4.3-4.3l1.2-1.2",
  page: "M3.5 2h5.5l3.5 3.5V14h-9ZM9 2v3.5h3.5",
  plus: "M8 3.5v9M3.5 8h9",
  theme: `${CIRCLE}M8 1.75v12.5M8 5.5h5.5M8 8h6M8 10.5h5.5`,
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): Tag {
  const attributes = { viewBox: "0 0 16 16", "aria-hidden": "true", "data-icon": name };
  return svg("svg.kp-icon", attributes, svg("path", { d: PATHS[name] }));
}
