//! The VPC that a cluster's Terraform leads to, and the networks of its hybrid nodes.

use crate::base::Sourced;
use crate::base::net::{self, LeadingZeros};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::input::terraform::Resource;
use crate::installers::shared::cloud::{Source, networks_in, setting};
use crate::installers::shared::ranges::Range;

const VPC: &str = "aws_vpc";
const VPC_MODULE: &str = "terraform-aws-modules/vpc/aws";
const REMOTE_NETWORKS: &str = "remote_network_config.remote_node_networks.cidrs remote_network_config.remote_pod_networks.cidrs \
    cluster_remote_network_config.remote_node_networks.cidrs cluster_remote_network_config.remote_pod_networks.cidrs";

#[derive(Default)]
pub struct Vpc {
    pub blocks: Vec<Range>,
    /// Those are all that it has.
    pub is_whole: bool,
    /// The node and pod networks of hybrid nodes.
    pub remote: Vec<Range>,
}

/// Also adds the networks to the model.
pub fn read(source: &Source, cluster: &mut Cluster) -> Vpc {
    let mut vpc = Vpc { remote: remote_networks(source), ..Vpc::default() };
    let parts = source.resource().map(blocks_of).unwrap_or_default();
    vpc.is_whole = !parts.is_empty();
    for (owner, attribute) in parts {
        let is_optional = attribute == "secondary_cidr_blocks";
        let stated = setting(&owner.at(attribute));
        vpc.is_whole &= stated.is_given() || (is_optional && stated.is_unset());
        vpc.blocks.extend(networks_in(owner, attribute));
    }
    for (label, ranges, hosts_pods) in
        [("the VPC", &vpc.blocks, true), ("the hybrid nodes' network", &vpc.remote, false)]
    {
        let network = |range: &Range| Network {
            hosts_pods,
            is_own: hosts_pods,
            ..Network::new(NetworkRole::Network, label, range.clone())
        };
        cluster.networks.extend(ranges.iter().map(network));
    }
    vpc
}

fn remote_networks(source: &Source) -> Vec<Range> {
    match source {
        Source::Terraform(resource) => networks_in(*resource, REMOTE_NETWORKS),
        // The flag holds shorthand or JSON, and no CIDRs but these.
        Source::Command(command) => {
            let Some(flag) = command.line.values("--remote-network-config").pop() else { return Vec::new() };
            let mut ranges = Vec::new();
            for word in flag.text.split(|character| "[]{},=\"' ".contains(character)) {
                let Some(range) = net::parse_cidr(word, LeadingZeros::Refused) else { continue };
                let start = word.as_ptr().addr() - flag.text.as_ptr().addr();
                ranges.push(Sourced::set(range.trunc(), flag.part(start..start + word.len()).place));
            }
            ranges
        }
        Source::Output(_) => Vec::new(),
    }
}

/// Each attribute that gives the VPC a block.
fn blocks_of(cluster: Resource<'_>) -> Vec<(Resource<'_>, &'static str)> {
    let ids = ["vpc_config.subnet_ids", "vpc_id", "subnet_ids"].map(|path| cluster.at(path));
    let linked = |kind| {
        ids.iter()
            .find_map(|id| id.linked(kind).or_else(|| id.linked("aws_subnet")?.at("vpc_id").linked(kind)))
    };
    let (vpc, mut blocks) = match (linked(VPC), linked(VPC_MODULE)) {
        (Some(vpc), _) => (vpc, vec![(vpc, "cidr_block")]),
        (None, Some(module)) => (module, vec![(module, "cidr"), (module, "secondary_cidr_blocks")]),
        (None, None) => return Vec::new(),
    };
    let associations = vpc.referrers("aws_vpc_ipv4_cidr_block_association", "vpc_id");
    blocks.extend(associations.into_iter().map(|association| (association, "cidr_block")));
    blocks
}
