//! eksctl's ClusterConfig. eksctl checks little; EKS refuses the rest once it is asked for the cluster.

mod node_groups;
mod schema;
mod services;
mod vpc;

use super::shared::{PARTLY_CHECKED, strict_decoder, versions};
use super::{Claim, Input, Installer, Tool, eks};
use crate::base::net::LeadingZeros;
use crate::base::wording::quote;
use crate::base::{Findings, Version};
use crate::cluster::Cluster;
use crate::fields::{DUPLICATE_KEY, Decoder, Validator};
use crate::input::Piece;
use crate::input::yaml::Node;
use crate::settings::Settings;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(EKSCTL), eks::EKS],
    programs: &[EKSCTL],
    api_groups: &["eksctl.io"],
    loader: |text| Some((text.find("eksctl.io/")?, EKSCTL)),
    claim,
    read,
    rules: &[],
    ..Installer::BARE
};

const EKSCTL: &str = "eksctl";
const NEWEST: Version = Version::new(0, 230, 0);
const DEFAULT_KUBERNETES_MINOR: u16 = 34;

fn claim(piece: &Piece) -> Option<Claim> {
    let document = piece.document()?;
    let root = document.root();
    let is_excerpt =
        document.kind().is_empty() && root.at("kubernetesNetworkConfig.serviceIPv4CIDR").is_present();
    (document.group_and_version().0 == "eksctl.io" || is_excerpt).then(|| Claim {
        cluster_name: root.at("metadata.name").text().map(str::to_owned),
        singleton: Some("ClusterConfig"),
    })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let piece = input.own.first()?;
    let root = piece.document()?.root();
    findings.identify(piece.id, "eksctl ClusterConfig").partial(PARTLY_CHECKED);
    let mut cluster = new_cluster(root, input.settings);

    let strict = strict_decoder(&schema::SCHEMA, EKSCTL, cluster.tool_version.value);
    let decoder = Decoder { drops_miscased_keys: true, takes_scalars_as_strings: false, ..strict };
    decoder.check(root, "ClusterConfig", findings);
    let validator = &mut Validator::new(EKSCTL, LeadingZeros::Refused, findings);
    refuse_overrides(root, validator);
    validator.one_of(root.get("apiVersion"), &["eksctl.io/v1alpha5"]);
    validator.one_of(root.get("kind"), &["ClusterConfig"]);

    let vpc = vpc::read(root, &mut cluster, validator);
    match services::range(root, vpc.as_ref(), validator) {
        Ok(range) => cluster.service_ranges.push(range),
        Err(because) => cluster.leave_out("serviceCidrs", because),
    }
    eks::complete(None, &mut cluster);
    node_groups::read(root, &mut cluster, validator);
    let [name, cidr, family] =
        ["metadata.name", "kubernetesNetworkConfig.serviceIPv4CIDR", "kubernetesNetworkConfig.ipFamily"]
            .map(|path| super::shared::Setting::of(root.at(path)));
    eks::guard_changes([&name, &cidr, &family], false, &mut cluster);
    Some(cluster)
}

/// Its strict YAML reader takes a key that `<<` also brings in for a repeated one.
fn refuse_overrides(root: Node, validator: &mut Validator) {
    for (lost, kept) in root.tree().overridden_keys() {
        let message = format!(
            "{} is set twice once `<<` and aliases are resolved, which is refused.",
            quote(kept.key())
        );
        validator
            .refuse(&DUPLICATE_KEY, kept.key_place(), message)
            .related(Some(&lost), "The other one")
            .help("Keep the keys that differ out of the mapping that is merged in.");
    }
}

fn new_cluster(root: Node, settings: &Settings) -> Cluster {
    let tool_version = versions::tool(EKSCTL, NEWEST, settings);
    let kubernetes = versions::kubernetes(
        versions::in_field(root.at("metadata.version")),
        DEFAULT_KUBERNETES_MINOR,
        settings,
    );
    let mut cluster = Cluster::new(EKSCTL, tool_version, kubernetes, root.key_place());
    cluster.name = root.at("metadata.name").text().map(str::to_owned);
    cluster
}
