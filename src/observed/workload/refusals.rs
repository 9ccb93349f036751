//! What the API server refuses in a pod's DNS fields and host names.

use indoc::indoc;

use super::{POLICIES, as_written, host_name_fields};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Version, names};
use crate::fields::{Decoder, REQUIRED, Schema, UNKNOWN_KEY, Validator};
use crate::input::Document;
use crate::input::resolv_conf::{MAX_NAMESERVERS, SearchLimits};
use crate::input::yaml::{Kind, Node};
use crate::observed::Context;
use crate::observed::apiserver::PROGRAM;
use crate::observed::kubelet::SeenKubelet;

pub static AMBIGUOUS_ADDRESS: Rule = Rule {
    id: "pod/ambiguous-address",
    title: "Ambiguous address",
    severity: Severity::Warning,
    summary: "An address has leading zeros or is IPv4-mapped, so programs read it differently.",
    explanation: indoc! {"
        The address reaches the pod as it is written. Kubernetes reads `010` as ten, while a C
        library may read it as eight or skip it. The API server refuses these forms from 1.36.
    "},
    faulty: Example::with(r#""kubernetesVersion": "1.34""#, "dnsConfig:\n  nameservers: [192.0.2.053]\n"),
    sound: Example::of("dnsConfig:\n  nameservers: [192.0.2.53]\n"),
    upstream: "kube-apiserver: `IsValidIPForLegacyField` in `k8s.io/apimachinery/pkg/util/validation`",
    has_fix: true,
    ..Rule::usual()
};

static SCHEMA: Schema = Schema::new(include_str!("fields.txt"));

/// Tells whether no pod comes of it.
pub fn check(
    document: &Document,
    spec: Node,
    context: &Context,
    kubelets: &[SeenKubelet],
    findings: &mut Findings,
) -> bool {
    let (first, kubernetes) = (findings.mark(), context.kubernetes.value);
    let is_whole = !document.tree.is_fragment && !document.kind().is_empty();
    let decoder = Decoder { refuses_unknown_keys: true, ..Decoder::new(&SCHEMA, PROGRAM, kubernetes, "") };
    decoder.check(spec, if is_whole { "PodSpec" } else { "Fragment" }, findings);

    let mut validator = Validator::new(PROGRAM, LeadingZeros::Decimal, findings);
    if is_whole {
        misplaced_keys(document.root(), spec, &mut validator);
    }
    validator.check(document.root().at("metadata.namespace"), names::label_fault);
    if document.kind() == "StatefulSet" && !kubernetes.since(1, 34) {
        // Such a StatefulSet is admitted, and then each of its pods is refused.
        validator.program = None;
    }
    for name in host_name_fields(document, spec) {
        validator.check(name, names::label_fault);
    }
    let gate = kubelets.last().and_then(|seen| seen.settings.expanded_dns_config);
    let gate = gate.or(context.cluster.and_then(|cluster| cluster.kubelet.expanded_dns_config));
    let mut pod = PodValidator { validator, kubernetes };
    pod.policy(spec);
    pod.dns_config(spec.get("dnsConfig"), SearchLimits::of(kubernetes, gate));
    spec.get("hostAliases").items().for_each(|alias| pod.host_alias(alias));
    findings.since(first).iter().any(|finding| finding.severity == Severity::Error)
}

/// A pod's DNS settings one level too high or too low.
fn misplaced_keys(root: Node, spec: Node, validator: &mut Validator) {
    let above =
        std::iter::successors(
            spec.parent(),
            |node| if node.id() == root.id() { None } else { node.parent() },
        );
    let around = above.chain(spec.get("containers").items()).chain(spec.get("initContainers").items());
    for field in around.flat_map(Node::fields) {
        if ["dnsPolicy", "dnsConfig", "hostNetwork", "hostAliases", "hostname", "subdomain"]
            .contains(&field.key())
        {
            let message = format!("{PROGRAM} does not know the key `{}` here, and refuses it.", field.key());
            let finding = validator.refuse(&UNKNOWN_KEY, field.key_place(), message).rejected_by(PROGRAM);
            finding.help(format!("It belongs directly under `{}`.", spec.path()));
        }
    }
}

struct PodValidator<'f> {
    validator: Validator<'f>,
    kubernetes: Version,
}

impl PodValidator<'_> {
    fn policy(&mut self, spec: Node) {
        let (policy, servers) = (spec.get("dnsPolicy"), spec.at("dnsConfig.nameservers"));
        self.validator.one_of(policy, &POLICIES.map(|(name, _)| name));

        if policy.str() == "None" && servers.is_lacking() {
            let message = "With `dnsPolicy: None` a pod has only the nameservers of its \
                           `dnsConfig`, and there are none.";
            self.validator
                .refuse(&REQUIRED, servers.place(), message)
                .related(Some(&policy.place()), "The policy")
                .help("List at least one under `dnsConfig.nameservers`, or choose another policy.");
        }
    }

    fn dns_config(&mut self, config: Node, limits: SearchLimits) {
        let (servers, searches) = (config.get("nameservers"), config.get("searches"));
        self.at_most(servers, servers.items().len(), MAX_NAMESERVERS, "entries");
        servers.items().for_each(|server| self.address(server));

        let length: usize = searches.items().map(|search| search.str().len() + 1).sum();
        if self.at_most(searches, searches.items().len(), limits.count, "entries") {
            self.at_most(searches, length.saturating_sub(1), limits.bytes, "characters, spaces included");
        }
        let is_relaxed = self.kubernetes.since(1, 33);
        searches.items().for_each(|search| self.name(search, search_fault(search.str(), is_relaxed)));

        for option in config.get("options").items().filter(|option| is_object(*option)) {
            self.validator.required(option.get("name"), "every option needs a name, such as `ndots`");
        }
    }

    fn host_alias(&mut self, alias: Node) {
        if is_object(alias) && self.validator.required(alias.get("ip"), "a host alias needs an address") {
            self.address(alias.get("ip"));
        }
        alias.get("hostnames").items().for_each(|name| self.name(name, names::subdomain_fault(name.str())));
    }

    fn at_most(&mut self, list: Node, found: usize, most: usize, unit: &str) -> bool {
        if found > most {
            let why = format!("it has {found} {unit}, and Kubernetes {} allows {most}", self.kubernetes);
            self.validator.invalid_at(list.place(), &why);
        }
        found <= most
    }

    fn name(&mut self, node: Node, fault: Option<&str>) {
        if is_string(node)
            && let Some(why) = fault
        {
            self.validator.invalid(&as_written(node), why);
        }
    }

    fn address(&mut self, node: Node) {
        if !is_string(node) {
            return;
        }
        let written = as_written(node);
        let Some(address) = self.validator.address(&written).map(|address| address.value) else { return };
        let is_mapped = address.is_ipv4() && written.text.contains(':');
        if !is_mapped && net::parse_ip(&written.text, LeadingZeros::Refused).is_some() {
            return;
        }
        let form = if is_mapped { "is an IPv4 address written as IPv6" } else { "has leading zeros" };
        let message = format!("{} {form}, which Kubernetes refuses from 1.36.", quote(&written.text));
        let finding = self.validator.findings.add(&AMBIGUOUS_ADDRESS, written.place, message);
        let plain = address.to_string();
        finding.help(format!("Write `{plain}`.")).fix(format!("Write `{plain}`"), &[node.set_string(&plain)]);
        if self.kubernetes.since(1, 36) {
            finding.rejected_by(PROGRAM);
        }
    }
}

/// A null item of a list is an empty one to Go. Any other type has been refused already.
fn is_string(node: Node) -> bool {
    matches!(node.kind(), Kind::String | Kind::Absent) && !node.is_unknown()
}

fn is_object(node: Node) -> bool {
    matches!(node.kind(), Kind::Map | Kind::Absent)
}

fn search_fault(search: &str, is_relaxed: bool) -> Option<&'static str> {
    let name = names::without_root(search);
    if search != "." && !name.contains('_') {
        return names::subdomain_fault(name);
    }
    if !is_relaxed {
        return Some("a lone dot and underscores are allowed only from Kubernetes 1.33");
    }
    let is_misplaced = |label: &str| {
        label.ends_with('_') || label.strip_prefix('_').is_some_and(|rest| rest.starts_with(['_', '-']))
    };
    if name.split('.').any(is_misplaced) {
        return Some("an underscore may only appear inside a label, or alone in front of it");
    }
    if search == "." { None } else { names::subdomain_fault(&name.replace('_', "a")) }
}
