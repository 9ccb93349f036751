/** The request's options as fields. An empty one shows the value that was inferred in its place. */

import type { Analysis, Cluster, Fact, Pod } from "../../pkg/index.ts";
import { type Child, h } from "../../pkg/views/dom.ts";
import { count, prose } from "../../pkg/views/text.ts";
import { programName } from "../../pkg/views/wording.ts";
import type { Refusals } from "../analysis/lenient.ts";
import { byTool, type VersionOption, versionFor, withVersion } from "../state/versions.ts";
import type { OptionName, Options } from "../state/workspace.ts";

export interface Form {
  options: Options;
  isExample: boolean;
  report: Analysis | undefined;
  refused: Refusals;
  set(name: OptionName, value: string): void;
}

const MOST_COMPLAINTS = 3;

/** They are the chosen cluster's. */
export function versionFields(form: Form, cluster: Cluster | undefined): Child {
  const { options, report } = form;
  const kubernetes = cluster?.kubernetesVersion ?? report?.kubernetesVersion;
  const isOverruled = options.kubernetesVersion?.trim() && kubernetes?.location;
  // In the middle of an edit there may be no cluster, and the versions must not seem lost.
  const tool =
    cluster?.tool ?? Object.keys({ ...byTool(options.toolVersion), ...byTool(options.upgradeTo) })[0];
  const version = (name: VersionOption, label: string, placeholder: string) => {
    const own: Form = {
      ...form,
      options: { [name]: versionFor(options[name], tool) },
      set: (_, typed) => form.set(name, withVersion(options[name], form.isExample ? undefined : tool, typed)),
    };
    return textField(own, name, label, placeholder);
  };
  return row(
    form,
    ["toolVersion", "upgradeTo", "kubernetesVersion"],
    cluster && report && whoseVersions(cluster, report),
    version(
      "toolVersion",
      `${cluster?.toolTitle ?? tool ?? "Installer"} version`,
      inferred(cluster?.toolVersion),
    ),
    version("upgradeTo", "Upgrade to", "no upgrade"),
    textField(form, "kubernetesVersion", "Kubernetes", inferred(kubernetes)),
    isOverruled && h("p.field-note", {}, `The text names Kubernetes ${kubernetes.value}, which wins.`),
  );
}

function whoseVersions(cluster: Cluster, { clusters }: Analysis): Child {
  if (clusters.length < 2) return undefined;
  const alike = clusters.filter(({ tool }) => tool === cluster.tool).length - 1;
  return h(
    "p.field-note",
    { "data-key": "whose" },
    "Typed versions are for ",
    h("span.kp-owner", {}, cluster.label),
    alike > 0 && ` and ${count(alike, `other ${cluster.toolTitle} cluster`)}`,
  );
}

function inferred(version: Fact<string> | undefined): string {
  return version
    ? `${version.value} (${version.origin === "assumed" ? "assumed" : "inferred"})`
    : "not known";
}

export function podFields(form: Form, pod: Pod | undefined): Child {
  const isSample = !pod?.location;
  const onchange = (event: Event) =>
    form.set("hostNetwork", (event.target as HTMLInputElement).checked ? "true" : "");
  const checkbox = h("input", { type: "checkbox", checked: Boolean(form.options.hostNetwork), onchange });
  return row(
    form,
    ["namespace", "dnsPolicy", "runtime"],
    pod?.statesNamespace
      ? statedNamespace(pod)
      : textField(form, "namespace", "Namespace", pod?.namespace ?? "default"),
    isSample &&
      choice(form, "dnsPolicy", "dnsPolicy", ["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]),
    choice(form, "runtime", "Runtime", ["containerd", "cri-o"]),
    isSample && h("label.field", { "data-key": "hostNetwork" }, h("span", {}, "hostNetwork"), checkbox),
  );
}

function statedNamespace({ namespace }: Pod): Child {
  const input = h("input.kp-input", {
    value: namespace,
    readonly: true,
    title: "The text states it. Edit it there.",
  });
  return h("label.field", { "data-key": "namespace" }, h("span", {}, "Namespace"), input);
}

export function lookupFields(form: Form): Child {
  const name = textField(form, "lookups", "Name to look up", "Trace a name, such as api.example.com");
  const example = "192.0.2.53: db.corp.example=10.0.0.7; 192.0.2.54: unreachable";
  const { lookups, upstreams } = form.options;
  return row(
    form,
    ["resolver", "upstreams"],
    name,
    choice(form, "resolver", "Resolver", ["glibc", "musl", "go"]),
    Boolean(lookups?.trim() || upstreams !== undefined) &&
      textField(form, "upstreams", "What the upstream servers answer", example),
  );
}

export function verifyField(form: Form): Child {
  return row(
    form,
    [],
    textField(form, "verify", "Name or address to verify", "Will this name or address verify?"),
  );
}

export function networksField(form: Form): Child {
  return row(
    form,
    ["networks"],
    textField(form, "networks", "Your own networks", "Add your own networks: vpn=10.8.0.0/16"),
  );
}

export function peersField(form: Form): Child {
  return row(
    form,
    [],
    textField(form, "peers", "Peered clusters", "Name the clusters that are joined, or * for all"),
  );
}

function row({ refused }: Form, names: OptionName[], ...fields: Child[]): Child {
  const complaints = names.map((name) => complaint(name, refused[name]));
  return h("div.fields", {}, fields, complaints);
}

function complaint(name: OptionName, problems: string[] | undefined): Child {
  if (!problems) return undefined;
  const more = problems.length - MOST_COMPLAINTS;
  return h(
    "p.field-note",
    { id: `${name}-refused`, "data-tone": "error" },
    problems.slice(0, MOST_COMPLAINTS).map((problem) => [prose(problem), ", so it is left out. "]),
    more > 0 && `Also left out: ${count(more, "other")}.`,
  );
}

function textField(form: Form, name: OptionName, label: string, placeholder: string): Child {
  const isRefused = name in form.refused;
  const input = h("input.kp-input", {
    value: form.options[name] ?? "",
    placeholder,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-invalid": isRefused && "true",
    "aria-describedby": isRefused && `${name}-refused`,
    oninput: (event) => form.set(name, (event.target as HTMLInputElement).value),
  });
  return h("label.field", { "data-key": name }, h("span", {}, label), input);
}

/** The first of `values` is the default. */
function choice(form: Form, name: OptionName, label: string, values: string[]): Child {
  const options = values.map((value) =>
    h("option", { value, selected: value === form.options[name] }, programName(value)),
  );
  const onchange = (event: Event) => form.set(name, (event.target as HTMLSelectElement).value);
  return h(
    "label.field",
    { "data-key": name },
    h("span", {}, label),
    h("select.kp-input", { onchange }, options),
  );
}
