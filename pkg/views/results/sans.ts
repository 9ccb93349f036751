/** The names that the API server's certificate should have, beside those that a pasted one has. */

import type { Analysis, Certificate, Fact, Verification } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { icon } from "../icons.ts";
import { prose } from "../text.ts";
import { note, origin, placeLink, reasonsOf, row, section, shortened, value, values } from "./parts.ts";
import { isOfCluster, type Scene } from "./scene.ts";

const VERDICTS = {
  verifies: ["ok", "verifies"],
  fails: ["error", "does not verify"],
  unknown: ["unknown", "may verify"],
} as const;

export function sans(scene: Scene): Child {
  const { cluster, report, clusterIndex } = scene;
  const certificates = report.certificates.filter((entry) => isOfCluster(entry, clusterIndex));
  const verifications = report.verifications.filter((entry) => isOfCluster(entry, clusterIndex));
  if (!cluster && certificates.length === 0 && !hasOtherCertificate(report)) return undefined;
  const all = cluster?.apiServerSans ?? certificates[0]?.sans ?? [];
  const [shown, more] = shortened(scene, "sans", all, 30);
  const missing = new Set(certificates.flatMap((entry) => entry.missing.map((san) => san.value)));
  const leftOut = cluster?.leftOut.find((entry) => entry.fact === "apiServerSans");
  const isExplained = scene.isOpen(reasonsOf("sans"));
  const rows = shown.map((san) => {
    const name = chip(san, missing.has(san.value));
    return isExplained ? row(name, origin(scene, san), san.because) : row(name, undefined);
  });
  return section(
    scene,
    { name: "sans", title: "API server certificate SANs", hasReasons: all.length > 0 },
    rows.length > 0 && h(isExplained ? "ul.kp-rows" : "ul.kp-chips", {}, rows),
    more,
    hasOtherCertificate(report) &&
      certificates.length === 0 &&
      note("The pasted certificate is not taken for the API server's, so it is not compared."),
    leftOut && note(prose(leftOut.because)),
    cluster &&
      cluster.runtimeSans.length > 0 &&
      note("Known only at run time: ", prose(cluster.runtimeSans.join("; ")), "."),
    certificates.map((entry) => comparison(scene, entry)),
    scene.options.controls?.sans?.(scene),
    verifications.map(verification),
  );
}

/** Names can be tried against it, though nothing else is checked. */
export function hasOtherCertificate({ inputs }: Analysis): boolean {
  return inputs.some(({ readAs }) => readAs === "other-certificate");
}

function chip(san: Fact<string>, isMissing: boolean): Child {
  const mark = isMissing ? "missing" : san.origin === "assumed" && "assumed";
  return h(
    "span.kp-chip",
    { "data-mark": mark },
    value(san.value, san.because),
    mark && h("small", {}, mark),
  );
}

function comparison(scene: Scene, certificate: Certificate): Child {
  const { location, missing, extra, unreachable } = certificate;
  const [tone, headline] = standing(certificate);
  const lists = Object.entries({
    Missing: missing.map((san) => san.value),
    Extra: extra,
    Unreachable: unreachable,
  })
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) =>
      h("div.kp-fact", { "data-key": label }, h("dt", {}, label), h("dd", {}, values(names))),
    );
  return h(
    "div.kp-comparison",
    { "data-tone": tone },
    h("div.kp-problem-head", {}, icon(tone), h("strong", {}, prose(headline)), placeLink(scene, location)),
    lists.length > 0 && h("dl.kp-facts", {}, lists),
  );
}

function standing({ missing, refused, isPartial }: Certificate): ["error" | "unknown" | "ok", string] {
  if (refused !== undefined) return ["error", `The certificate in this error lacks \`${refused}\``];
  if (missing.length > 0) return ["error", "The pasted certificate lacks names"];
  if (isPartial) return ["unknown", "Only some of the pasted certificate's names are shown"];
  return ["ok", "The pasted certificate has every name that this input calls for"];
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
