//! The names and addresses in the API server's certificate.

use crate::base::Sourced;
use crate::base::net::LeadingZeros;
use crate::cluster::Cluster;
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::spec::Spec;

pub fn fill(spec: &Spec, cluster: &mut Cluster) {
    cluster.add_service_name_sans();
    cluster.on_change.endpoint = public_name(spec);
    cluster.sans.extend(cluster.on_change.endpoint.clone());
    cluster.sans.extend(internal_name(spec));
    for extra in spec.at("additionalSans").tokens() {
        cluster.add_host_san(extra.into(), LeadingZeros::Refused);
    }
    cluster.add_service_address_san();
    cluster.add_san(Sourced::default(
        "127.0.0.1".to_owned(),
        "Components on the control plane connect over loopback.",
    ));

    if spec.has_load_balancer() {
        cluster.runtime_sans.push("the load balancer's name or addresses".into());
    }
    let is_private = spec.at("topology.masters").str() == "private";
    if spec.is_on(Cloud::Hetzner) || (spec.is_on(Cloud::OpenStack) && (spec.since(27) || is_private)) {
        cluster.runtime_sans.push("the control plane machine's own address".into());
    }
    if spec.cluster.root.tree().is_fragment {
        cluster.runtime_sans.push("whatever the rest of the spec adds".into());
    }
    cluster.extra_sans_field =
        if spec.cluster.is_v1alpha3 { "spec.api.additionalSANs" } else { "spec.additionalSans" };
    cluster.reissue_steps = "Run `kops update cluster --yes`, then `kops rolling-update cluster \
        --instance-group-roles=control-plane --force --yes`: each new control plane node issues its own certificate.";
}

fn public_name(spec: &Spec) -> Option<Sourced<String>> {
    let written = spec.at("masterPublicName");
    if !written.is_unset() {
        return written.token().map(Sourced::from);
    }
    let is_filled_in = match spec.dns_type? {
        "None" => false,
        _ if !spec.is_gossip() || !spec.since(26) || spec.at("dnsZone").is_set() => true,
        dns_type => dns_type == "Public" && !spec.since(36),
    };
    if !is_filled_in {
        return None;
    }
    under_cluster_name(spec, "api", "The API's public name: `api.` and the cluster's name.")
}

fn internal_name(spec: &Spec) -> Option<Sourced<String>> {
    let written = if spec.since(26) { None } else { spec.at("masterInternalName").token() };
    written.map(Sourced::from).or_else(|| {
        under_cluster_name(
            spec,
            "api.internal",
            "The name that nodes use: `api.internal.` and the cluster's name.",
        )
    })
}

fn under_cluster_name(spec: &Spec, prefix: &str, because: &'static str) -> Option<Sourced<String>> {
    let name = spec.cluster.name().token()?;
    Some(Sourced::derived(format!("{prefix}.{}", name.text), because).at(name.place))
}
