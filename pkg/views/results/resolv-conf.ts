/** The pod's resolv.conf as the runtime writes it, each word marked by who put it there. */

import type { Contributor, DnsWord, Fact, PodDns, SourceLocation } from "../../index.ts";
import { type Attributes, type Child, h, screenOnly } from "../dom.ts";
import { count, plain, prose } from "../text.ts";
import { bySeverity } from "../wording.ts";
import {
  copyButton,
  copyRefusal,
  note,
  origin,
  reasonsOf,
  row,
  section,
  spoken,
  value,
  values,
} from "./parts.ts";
import { podLine } from "./pods.ts";
import type { Scene } from "./scene.ts";

const CONTRIBUTORS: [Contributor, string][] = [
  ["cluster", "from the kubelet"],
  ["node", "from the node"],
  ["pod", "from dnsConfig"],
];

const FILE = "the file";

const REASONS = reasonsOf("resolv-conf");

export function resolvConf(scene: Scene): Child {
  const { pod, report } = scene;
  if (!pod) return undefined;
  return section(
    scene,
    {
      name: "resolv-conf",
      title: "Pod resolv.conf",
      hasReasons: pod.dns !== undefined,
    },
    podLine(scene, pod),
    pod.dns
      ? file(scene, pod.dns)
      : h("p.kp-file", {}, prose(pod.noDnsBecause ?? "This pod gets no resolv.conf.")),
    report.omitted.pods > 0 && note(`The report has no room for ${count(report.omitted.pods, "more pod")}.`),
    scene.options.controls?.["resolv-conf"]?.(scene),
  );
}

function file(scene: Scene, dns: PodDns): Child {
  const words = [...dns.searches, ...dns.nameservers, ...dns.options];
  const lists = new Map([
    ["search", dns.searches],
    ["nameserver", dns.nameservers],
    ["options", dns.options],
  ]);
  const lines = dns.resolvConf
    .trimEnd()
    .split("\n")
    .map((line) => {
      const [keyword = "", ...texts] = line.split(" ");
      const marked = texts.map((text) => {
        const known = lists.get(keyword)?.find((candidate) => candidate.value === text);
        return [" ", known ? word(scene, known) : text];
      });
      return h("div", {}, h("span.kp-keyword", {}, keyword), marked);
    });
  const explained = (known: Fact<string>) => row(value(known.value), origin(scene, known), known.because);
  const dropped = dns.dropped.map(({ word }) =>
    row([spoken("Dropped:"), h("del", {}, value(word.value))], origin(scene, word), word.because),
  );
  const isExplained = scene.isOpen(REASONS);
  return [
    dns.resolvConf === ""
      ? h("p.kp-file", {}, "The file is empty.")
      : h("pre.kp-file", {}, copyButton(scene, FILE, dns.resolvConf), lines),
    copyRefusal(scene, FILE),
    legend(scene, words, dropped.length),
    (isExplained || scene.isText) && h("ul.kp-rows", {}, isExplained && words.map(explained), dropped),
  ];
}

function legend(scene: Scene, words: DnsWord[], dropped: number): Child {
  const entry = (attributes: Attributes, label: string, own: DnsWord[]) =>
    own.length > 0 &&
    h("li.kp-from", attributes, label, spoken(": ", values(own.map((known) => known.value))));
  const contributors = CONTRIBUTORS.map(([from, label]) => {
    const own = words.filter((known) => known.from === from);
    return entry({ "data-from": from }, label, own);
  });
  const assumed = words.filter((known) => known.origin === "assumed");
  const toggle = { type: "button", onclick: () => scene.toggle(REASONS) };
  return h(
    "ul.kp-legend",
    {},
    contributors,
    entry({ "data-from": "cluster", "data-assumed": true }, "assumed", assumed),
    dropped > 0 && screenOnly(h("li", {}, h("button.kp-place", toggle, `${dropped} dropped`))),
  );
}

/** A word leads to its source line. One that has none leads to its reason. */
function word(scene: Scene, { value, from, origin, because, location }: DnsWord): Child {
  const onclick = () => (location ? scene.options.onReveal(location) : scene.toggle(REASONS));
  const fault = origin === "set" && location && faultAt(scene, location);
  return h(
    "button.kp-word",
    {
      type: "button",
      "data-from": from,
      "data-tone": fault,
      "data-assumed": origin === "assumed",
      title: plain(because),
      onclick,
    },
    value,
  );
}

function faultAt({ report }: Scene, { file, range: { start } }: SourceLocation): string | undefined {
  const here = report.diagnostics.filter(({ severity, location }) => {
    const { line, column } = location.range.start;
    return severity !== "info" && location.file === file && line === start.line && column === start.column;
  });
  return bySeverity(here)[0]?.severity;
}
