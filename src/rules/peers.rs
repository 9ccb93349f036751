//! Clusters that are declared as peered must keep clear of each other. Others may share any CIDR.

use indoc::indoc;

use super::network::overlap;
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Nature, Place, Rule, Severity};
use crate::cluster::layout::BlockRole;
use crate::model::{Model, Peering};

pub static RULES: &[&Rule] = &[&OVERLAP, &UNKNOWN_CLUSTER];

macro_rules! two_clusters {
    ($peers:literal, $second:literal) => {
        Example::with(
            concat!(r#""peers": ["#, $peers, "]"),
            concat!(
                "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: shop}\n",
                "spec:\n  clusterNetwork:\n    services: {cidrBlocks: [10.96.0.0/16]}\n---\n",
                "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: blog}\n",
                "spec:\n  clusterNetwork:\n    services: {cidrBlocks: [",
                $second,
                "]}\n"
            ),
        )
    };
}

static OVERLAP: Rule = Rule {
    id: "peers/overlap",
    title: "Peered clusters overlap",
    severity: Severity::Warning,
    summary: "Two peered clusters use the same addresses.",
    explanation: indoc! {"
        Once two clusters' networks are joined, by VPC peering, a VPN or a cluster mesh, an address must mean
        one thing. Each cluster takes its own pod and service CIDRs for local, so it cannot reach the other's
        pods, Services or nodes there. Clouds refuse to peer two VPCs that overlap.

        Only clusters that are declared as peers are compared. A network that both are in is no overlap.
    "},
    faulty: two_clusters!(r#"["shop", "blog"]"#, "10.96.0.0/16"),
    sound: two_clusters!(r#"["shop", "blog"]"#, "10.97.0.0/16"),
    has_fix: true,
    ..Rule::usual()
};

static UNKNOWN_CLUSTER: Rule = Rule {
    id: "peers/unknown-cluster",
    title: "Unknown peer",
    severity: Severity::Warning,
    summary: "A peer is no cluster of the input, so it was not compared.",
    explanation: indoc! {"
        A peer is named by its name in `kubeplumb.yaml`, by the name in its spec, or by the path of its spec
        or of a folder above that. `*` means every cluster.
    "},
    faulty: two_clusters!(r#"["shop", "wiki"]"#, "10.97.0.0/16"),
    sound: two_clusters!(r#"["*"]"#, "10.97.0.0/16"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

/// `members` are the models of `peering.clusters`.
pub fn check(peering: &Peering, members: &[&Model], findings: &mut Findings) {
    let blocks = &peering.layout.blocks;
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.is_clusters_own()) {
        // A pair of two clusters' own CIDRs is reported once, at the inner one.
        let is_reported_here = |&&other: &&usize| other < index || !blocks[other].is_clusters_own();
        let others: Vec<_> =
            block.conflicts.iter().filter(is_reported_here).map(|&other| &blocks[other]).collect();
        let harm = if block.role == BlockRole::Network && others.iter().all(|other| other.role == block.role)
        {
            "Two such networks cannot be peered."
        } else {
            "Each cluster takes those addresses for its own, so traffic for the other's never gets there."
        };
        if let Some(finding) = overlap(&OVERLAP, block, &others, harm, members[block.member], findings) {
            finding.help("Move one of the two, in a cluster that is not built yet if you can.");
        }
    }
}

pub fn note_unknown(peer: &str, known: &[&str], place: Place, findings: &mut Findings) {
    let help = match known {
        [] => "Add the clusters' specs.".to_owned(),
        _ => format!("Name one of {}.", list(known, "or")),
    };
    let message = format!("The peer {} is no cluster of the input, so it was not compared.", quote(peer));
    findings.add(&UNKNOWN_CLUSTER, place, message).help(help);
}

pub fn note_alone(name: &str, place: Place, findings: &mut Findings) {
    let message =
        format!("{} is the only cluster among its peers, so it was compared with none.", quote(name));
    findings.add(&UNKNOWN_CLUSTER, place, message).help("Name at least two clusters, and add their specs.");
}
