//! EKS Anywhere's Cluster, which Cluster API turns into kubeadm's configuration.

use super::kubeadm::{self, Argument, Config};
use super::shared::changes;
use super::shared::ranges;
use super::shared::{NODE_MASK, PARTLY_CHECKED, Setting, overlap, place_of, token, versions};
use super::{Claim, Input, Installer, Tool};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced, Version};
use crate::cluster::change_policy::{NEW_CLUSTER, Outcome, Reissue, Response, Topic};
use crate::cluster::{Cluster, ResolvSource};
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: NAME, title: "EKS Anywhere" }],
    api_groups: &[API_GROUP],
    loader: |text| Some((text.find("apiVersion: anywhere.eks.")?, NAME)),
    claim,
    read,
    ..Installer::BARE
};

const NAME: &str = "eks-anywhere";
const API_GROUP: &str = "anywhere.eks.amazonaws.com";
const NEWEST: Version = Version::new(0, 26, 1);
const DEFAULT_KUBERNETES_MINOR: u16 = 35;

static IMMUTABLE: Response = Response {
    outcome: Outcome::Refused(NAME),
    what: "EKS Anywhere lets nothing change it.",
    way: NEW_CLUSTER,
};

/// The providers' objects are claimed too, so that they are accounted for.
fn claim(piece: &Piece) -> Option<Claim> {
    let document = piece.document().filter(|document| document.group_and_version().0 == API_GROUP)?;
    Some(Claim { singleton: (document.kind() == "Cluster").then_some(NAME), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let mut root = None;
    for piece in &input.own {
        let document = piece.document()?;
        if document.kind() == "Cluster" {
            findings.identify(piece.id, "EKS Anywhere Cluster").partial(PARTLY_CHECKED);
            root = Some(document.root());
        } else {
            findings
                .identify(piece.id, "EKS Anywhere object")
                .skipped("It has no settings that are checked.");
        }
    }
    let (root, spec) = (root?, root?.get("spec"));
    let (network, control_plane) = (spec.get("clusterNetwork"), spec.get("controlPlaneConfiguration"));
    let stated = versions::in_field(spec.get("kubernetesVersion"));
    let kubernetes = versions::kubernetes(stated, DEFAULT_KUBERNETES_MINOR, input.settings);
    let mut cluster =
        Cluster::new(NAME, versions::tool(NAME, NEWEST, input.settings), kubernetes, root.key_place());

    let validator = &mut Validator::new(NAME, LeadingZeros::Refused, findings);
    let mut config = Config {
        cluster_name: Setting::of(root.at("metadata.name")),
        pod_subnet: block(network.at("pods.cidrBlocks"), validator),
        service_subnet: block(network.at("services.cidrBlocks"), validator),
        control_plane_endpoint: Setting::of(control_plane.at("endpoint.host")),
        cert_sans: Setting::of(control_plane.get("certSans")),
        ..Config::unset()
    };
    read_node_mask(network.at("nodes.cidrMaskSize"), &mut config, validator);
    kubeadm::derive(&config, &mut cluster, validator.findings);
    if spec.at("datacenterRef.kind").str() == "SnowDatacenterConfig" {
        check_snow_endpoint(&config.control_plane_endpoint, &cluster, validator);
    }
    cluster.kubelet.resolv_conf =
        network.at("dns.resolvConf.path").token().map(|path| ResolvSource::Path(path.into()));
    for group in spec.get("workerNodeGroupConfigurations").items().chain([control_plane]) {
        let [count, ceiling] =
            ["count", "autoscalingConfiguration.maxCount"].map(|path| Setting::of(group.at(path)));
        cluster.room.request(count.number(), ceiling.number(), 1);
    }
    cluster.on_change.reissue = Reissue::WithNewMachines;
    changes::know_by_name(&config.cluster_name, &mut cluster);
    for topic in [Topic::ServiceCidr, Topic::PodCidr, Topic::NodeMask, Topic::Endpoint] {
        cluster.guard(topic, &IMMUTABLE);
    }
    cluster.extra_sans_field = "spec.controlPlaneConfiguration.certSans";
    cluster.reissue_steps = "Apply the changed Cluster with `eksctl anywhere upgrade cluster`. It replaces the control \
        plane's machines, and each new one issues its own certificate.";
    Some(cluster)
}

fn block(field: Node, validator: &mut Validator) -> Setting {
    let blocks = Setting::of(field);
    if blocks.is_unknown() {
        return blocks;
    }
    if field.items().len() != 1 {
        validator.invalid_at(field.place(), "it must be a list of exactly one CIDR, and has no default");
        return Setting::REFUSED;
    }
    if ranges::parse(blocks.values(), validator).is_empty() { Setting::REFUSED } else { blocks }
}

fn read_node_mask(field: Node, config: &mut Config, validator: &mut Validator) {
    let setting = Setting::of(field).or_default("24", "The default node mask.");
    config.may_hide_arguments = setting.is_unknown();
    let Some(mask) = setting.number() else { return };
    let Some(pods) = ranges::parse(config.pod_subnet.values(), validator).pop() else { return };
    let bits = mask.value.saturating_sub(pods.value.prefix_len().into());
    if !(1..=16).contains(&bits) {
        let message = format!(
            "The pod CIDR `{}` must be 1 to 16 bits wider than a node's /{}, and is not.",
            pods.value, mask.value
        );
        validator
            .refuse(&NODE_MASK, place_of(&pods), message)
            .related(mask.place_if_set(), "The node mask")
            .help("Change the CIDR, or `clusterNetwork.nodes.cidrMaskSize`.");
        config.may_hide_arguments = true;
    } else if mask.is_set() {
        let name = "node-cidr-mask-size".to_owned();
        config.controller_manager_args.push(Argument { name, value: setting.value().cloned() });
    }
}

fn check_snow_endpoint(endpoint: &Setting, cluster: &Cluster, validator: &mut Validator) {
    let Some(host) = endpoint.value() else { return };
    let Some(address) = validator.address(&token(host)) else { return };
    let endpoint: Sourced<net::IpNet> = host.with(address.value.into());
    for (label, ranges) in
        [("the pod CIDR", &cluster.pod_ranges), ("the service CIDR", &cluster.service_ranges)]
    {
        for range in ranges {
            overlap::refuse(("the endpoint", &endpoint), (label, range), validator);
        }
    }
}
