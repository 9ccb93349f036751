/** The pod's resolv.conf as the runtime writes it, each word marked by who put it there. */

import type { Contributor, DnsWord, Pod, PodDns, SourceLocation } from "../../index.ts";
import { type Child, h } from "../dom.ts";
import { count, plain, prose } from "../text.ts";
import { bySeverity } from "../wording.ts";
import { note, origin, picker, reasonRow, reasonsOf, section } from "./parts.ts";
import type { Scene } from "./scene.ts";

const CONTRIBUTORS: [Contributor, string][] = [
  ["cluster", "from the kubelet"],
  ["node", "from the node"],
  ["pod", "from dnsConfig"],
];

const REASONS = reasonsOf("resolv-conf");

export function resolvConf(scene: Scene): Child {
  const { pod, pods, report } = scene;
  if (!pod) return undefined;
  const aside =
    pods.length > 1
      ? picker("Pod", pods.map(podName), pods.indexOf(pod), (index) => scene.choose("pod", index))
      : podName(pod);
  return section(
    scene,
    {
      name: "resolv-conf",
      title: "Pod resolv.conf",
      aside,
      text: pod.dns?.resolvConf,
      hasReasons: pod.dns !== undefined,
    },
    pod.dns
      ? file(scene, pod.dns)
      : h("p.kp-file", {}, prose(pod.noDnsBecause ?? "This pod gets no resolv.conf.")),
    report.omitted.pods > 0 && note(`The report has no room for ${count(report.omitted.pods, "more pod")}.`),
    scene.options.controls?.["resolv-conf"]?.(),
  );
}

function podName({ location, namespace, name }: Pod): string {
  return location ? `${namespace}/${name}` : "a sample pod";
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
      const [keyword = "", ...values] = line.split(" ");
      const marked = values.map((value) => {
        const known = lists.get(keyword)?.find((candidate) => candidate.value === value);
        return [" ", known ? word(scene, known) : value];
      });
      return h("div", {}, h("span.kp-keyword", {}, keyword), marked);
    });
  const legend = CONTRIBUTORS.filter(([from]) => words.some((known) => known.from === from)).map(
    ([from, label]) => h("span.kp-from", { "data-from": from }, label),
  );
  const isAssumed = words.some((known) => known.origin === "assumed");
  const dropped = dns.dropped.map(({ word }) =>
    reasonRow(h("del.kp-value", {}, word.value), word.because, origin(scene, word)),
  );
  const toggle = { type: "button", onclick: () => scene.toggle(REASONS) };
  return [
    h("div.kp-file", {}, dns.resolvConf === "" ? "The file is empty." : lines),
    h(
      "p.kp-legend",
      {},
      legend,
      isAssumed && h("span.kp-from", { "data-from": "cluster", "data-assumed": true }, "assumed"),
      dropped.length > 0 && h("button.kp-place", toggle, `${dropped.length} dropped`),
    ),
    scene.isOpen(REASONS) &&
      h(
        "ul.kp-rows",
        {},
        words.map((known) => explained(scene, known)),
        dropped,
      ),
  ];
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

function explained(scene: Scene, known: DnsWord): Child {
  return reasonRow(h("span.kp-value", {}, known.value), known.because, origin(scene, known));
}
