import { type ChangeRow, changesIn, clusterPhrase } from "../changes.ts";
import { type Child, h } from "../dom.ts";
import { prose } from "../text.ts";
import { note, section, value } from "./parts.ts";
import type { Scene } from "./scene.ts";

export function comparison(scene: Scene): Child {
  const changes = changesIn(scene.report);
  if (!changes) return undefined;
  const { changed, added, gone, remarks } = changes;
  const hasSeveral = scene.report.clusters.length + gone.length > 1;
  const arrivals = [
    ...added.map((cluster) => h("li", {}, h("strong", {}, "New: "), prose(clusterPhrase(cluster)))),
    ...gone.map((cluster) => h("li", {}, h("strong", {}, "Gone: "), prose(clusterPhrase(cluster)))),
  ];
  return section(
    scene,
    { name: "comparison", title: "Changes", aside: "against the baseline" },
    changed.map(({ cluster, rows }) => [
      (hasSeveral || scene.isText) && cluster && h("h3.kp-changed", {}, prose(clusterPhrase(cluster))),
      changeTable(rows),
    ]),
    arrivals.length > 0 && h("ul.kp-arrivals", {}, arrivals),
    remarks.length > 0 && note(remarks.join(" ")),
  );
}

export function changeTable(rows: ChangeRow[]): Child {
  const head = ["Value", "Before", "After"].map((label) => h("th", { scope: "col" }, label));
  return h("table.kp-changes", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows.map(row)));
}

function row({ label, before, after, absent }: ChangeRow): Child {
  const cell = (tag: string, values: string[]) =>
    h(
      "td",
      {},
      values.length > 0 ? values.map((text) => h(tag, {}, value(text))) : h("span.kp-absent", {}, absent),
    );
  return h("tr", {}, h("th", { scope: "row" }, label), cell("del", before), cell("ins", after));
}
