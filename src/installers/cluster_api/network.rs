//! A Cluster's `clusterNetwork`, and the control plane's rival to it.

use indoc::indoc;

use super::NAME;
use crate::base::net::LeadingZeros;
use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity, Version};
use crate::cluster::Cluster;
use crate::fields::{Decoder, REQUIRED, Schema, Validator, subject};
use crate::input::yaml::{Kind, Node};
use crate::installers::kubeadm::{Config, Setting};
use crate::installers::shared::ranges::{self, Limits};
use crate::installers::shared::{place_of, values};

macro_rules! with_control_plane {
    ($configuration:literal) => {
        Example::of(concat!(
            "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\n",
            "spec:\n  clusterNetwork:\n    serviceDomain: shop.internal\n---\n",
            "apiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlane\n",
            "spec:\n  kubeadmConfigSpec:\n    clusterConfiguration:",
            $configuration
        ))
    };
}

pub static NETWORKING_DIFFERS: Rule = Rule {
    id: "cluster-api/networking-differs",
    title: "The control plane's networking differs",
    severity: Severity::Warning,
    summary: "The control plane's `networking` differs from the Cluster's `clusterNetwork`.",
    explanation: indoc! {"
        Up to Cluster API 1.10, kubeadm gets the control plane's value, while providers and add-ons
        read the Cluster's. From 1.11 the control plane's is dropped, so an upgrade changes what new
        machines get. State each value once, in the Cluster.
    "},
    faulty: with_control_plane!("\n      networking:\n        dnsDomain: cluster.local\n"),
    sound: with_control_plane!(" {}\n"),
    upstream: "Cluster API: `computeClusterConfigurationAndAdditionalData` in `bootstrap/kubeadm/reconcilers/kubeadmconfig`",
    ..Rule::usual()
};

static SCHEMA: Schema = Schema::new(indoc! {"
    ClusterNetwork
      apiServerPort serviceDomain: any
      pods services: Ranges
    Ranges
      cidrBlocks: any
"});

/// `root` is the Cluster, or a patch of it.
pub fn fill(root: Node, release: Version, config: &mut Config, findings: &mut Findings) {
    let network = root.at("spec.clusterNetwork");
    Decoder::new(&SCHEMA, NAME, release, "").check(network, "ClusterNetwork", findings);
    let validator = &mut Validator::new(NAME, LeadingZeros::Refused, findings);
    let needs_block = root.get("apiVersion").str().ends_with("/v1beta2");
    for (setting, key) in [(&mut config.service_subnet, "services"), (&mut config.pod_subnet, "pods")] {
        if network.get(key).is_present() || !root.tree().is_fragment {
            *setting = blocks(network.get(key), needs_block, validator);
        }
    }
    config.dns_domain.take(network.get("serviceDomain"));
    // An endpoint counts only with its port. Until then the provider may put its own there.
    let port = root.at("spec.controlPlaneEndpoint.port");
    if !port.is_unset() && port.int() != Some(0) {
        config.control_plane_endpoint.take(root.at("spec.controlPlaneEndpoint.host"));
    }
}

/// The admission webhook wants each block to be a range, and nothing more.
fn blocks(ranges: Node, needs_block: bool, validator: &mut Validator) -> Setting {
    let field = ranges.get("cidrBlocks");
    if needs_block && ranges.kind() == Kind::Map && field.is_lacking() {
        let message = format!("{} needs at least one CIDR.", subject(&field.place()));
        validator
            .refuse(&REQUIRED, field.place(), message)
            .help(format!("Add one, or remove `{}`.", ranges.key()));
        return Setting::REFUSED;
    }
    if field.text().is_some() {
        validator.invalid_at(field.place(), "it must be a list, even with one CIDR");
        return Setting::REFUSED;
    }
    let blocks = values(field.tokens());
    let ranges = ranges::parse(&blocks, validator).len();
    match field.items().len() {
        0 if field.is_unknown() => Setting::Unknown,
        0 => Setting::Unset(Some(field.place())),
        _ if field.items().any(Node::is_unknown) => Setting::Unknown,
        count if count > ranges => Setting::REFUSED,
        _ => Setting::Given(blocks),
    }
}

/// Settles the three values that both objects can state. `is_kept` is whether the control plane's count.
pub fn reconcile(config: &mut Config, control_plane: &Config, is_kept: bool, findings: &mut Findings) {
    let pairs = [
        (&mut config.service_subnet, &control_plane.service_subnet),
        (&mut config.pod_subnet, &control_plane.pod_subnet),
        (&mut config.dns_domain, &control_plane.dns_domain),
    ];
    let texts =
        |setting: &Setting| setting.values().iter().map(|value| value.value.clone()).collect::<Vec<_>>();
    for (setting, rival) in pairs {
        let Some(place) = rival.value().map(place_of) else { continue };
        let differs = setting.value().is_some() && texts(setting) != texts(rival);
        if differs || (!is_kept && matches!(setting, Setting::Unset(_))) {
            let in_cluster = if differs { list(texts(setting), "and") } else { "none".to_owned() };
            let outcome = match is_kept {
                true => "kubeadm gets this one, but only up to Cluster API 1.10",
                false => "From Cluster API 1.11 this one is dropped",
            };
            let (name, value) = (subject(&place), list(texts(rival), "and"));
            let message = format!("{name} has {value}, while the Cluster has {in_cluster}. {outcome}.");
            findings
                .add(&NETWORKING_DIFFERS, place, message)
                .related(setting.value().and_then(|value| value.place.as_ref()), "The Cluster's value")
                .help("State the value in the Cluster's `spec.clusterNetwork` alone.");
        }
        if is_kept {
            *setting = rival.clone();
        }
    }
}

/// Where kubeadm may not be what runs, the model has only what the Cluster itself states.
pub fn describe_only(config: &Config, because: &'static str, cluster: &mut Cluster, findings: &mut Findings) {
    let validator = &mut Validator::new(NAME, LeadingZeros::Refused, findings);
    cluster.service_ranges = ranges::read(config.service_subnet.values(), Limits::NONE, validator);
    cluster.pod_ranges = ranges::read(config.pod_subnet.values(), Limits::NONE, validator);
    if let Some(domain) = config.dns_domain.value() {
        cluster.domain = domain.clone();
        cluster.kubelet.cluster_domain = Some(domain.clone());
    }
    cluster.leave_out_missing_ranges(because);
    cluster.leave_out("dnsServiceIps", because);
    cluster.leave_out("apiServerSans", because);
}
