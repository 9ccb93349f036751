/** The names that the API server's certificate should have, beside those that a pasted one has. */

import type { Certificate, Fact, Verification } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { prose } from "../text.ts";
import { note, origin, placeLink, reasonRow, reasonsOf, section, shortened } from "./parts.ts";
import type { Scene } from "./scene.ts";

const VERDICTS = {
  verifies: ["ok", "verifies"],
  fails: ["error", "does not verify"],
  unknown: ["unknown", "may verify"],
} as const;

export function sans(scene: Scene): Child {
  const { cluster, report, clusterIndex } = scene;
  const certificates = report.certificates.filter(
    (entry) => (entry.cluster ?? clusterIndex) === clusterIndex,
  );
  if (!cluster && certificates.length === 0) return undefined;
  const all = cluster?.apiServerSans ?? certificates[0]?.sans ?? [];
  const [shown, more] = shortened(scene, "sans", all, 30);
  const missing = new Set(certificates.flatMap((entry) => entry.missing.map((san) => san.value)));
  const leftOut = cluster?.leftOut.find((entry) => entry.fact === "apiServerSans");
  const verifications = report.verifications.filter(
    (entry) => (entry.cluster ?? clusterIndex) === clusterIndex,
  );
  const text = all.map((san) => san.value).join("\n");
  return section(
    scene,
    { name: "sans", title: "API server certificate SANs", text, hasReasons: all.length > 0 },
    h(
      "ul.kp-rows",
      {},
      byReason(shown).map((group) => row(scene, group, missing)),
    ),
    more,
    leftOut && note(prose(leftOut.because)),
    cluster &&
      cluster.runtimeSans.length > 0 &&
      note("Known only at run time: ", prose(cluster.runtimeSans.join("; ")), "."),
    certificates.map((entry) => comparison(scene, entry)),
    scene.options.controls?.sans?.(),
    verifications.map(verification),
  );
}

type Group = [Fact<string>, ...Fact<string>[]];

/** Neighbours with one reason and one line share a row. */
function byReason(all: readonly Fact<string>[]): Group[] {
  const groups: Group[] = [];
  const line = (san: Fact<string>) => san.location?.range.start.line;
  for (const san of all) {
    const group = groups.at(-1);
    if (group?.[0].because === san.because && line(group[0]) === line(san)) group.push(san);
    else groups.push([san]);
  }
  return groups;
}

function row(scene: Scene, group: Group, missing: Set<string>): Child {
  const values = group.map(({ value }) => h("span.kp-value", { "data-missing": missing.has(value) }, value));
  const [san] = group;
  const isTelling = san.origin === "set" || san.origin === "assumed" || scene.isOpen(reasonsOf("sans"));
  return reasonRow(values, san.because, isTelling && origin(scene, san));
}

function comparison(scene: Scene, { location, missing, extra, unreachable }: Certificate): Child {
  const tone = missing.length > 0 ? "error" : "ok";
  const headline = `The pasted certificate ${missing.length > 0 ? "lacks names" : "has every name that this input calls for"}`;
  const names = (label: string, values: string[]) =>
    values.length > 0 &&
    h(
      "div.kp-fact",
      { "data-key": label },
      h("dt", {}, label),
      h(
        "dd.kp-values",
        {},
        values.map((value) => h("span.kp-value", {}, value)),
      ),
    );
  const lists = [
    names(
      "Missing",
      missing.map((san) => san.value),
    ),
    names("Extra", extra),
    names("Unreachable", unreachable),
  ];
  return h(
    "div.kp-comparison",
    { "data-tone": tone },
    h("div.kp-problem-head", {}, icon(tone), h("strong", {}, headline), placeLink(scene, location)),
    lists.some(Boolean) && h("dl.kp-facts", {}, lists),
  );
}

function verification({ name, verdict, because }: Verification): Child {
  const [tone, words] = VERDICTS[verdict];
  const headline = h("strong", {}, h("code", {}, name), ` ${words}. `);
  return h(
    "p.kp-outcome",
    { "data-tone": tone, role: "status" },
    icon(tone),
    h("span", {}, headline, prose(because)),
  );
}
