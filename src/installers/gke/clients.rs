//! The settings that gcloud and Terraform's provider refuse together, before GKE is asked.

use super::GCLOUD;
use super::description::Description;
use crate::base::{Findings, Place};
use crate::fields::{FORBIDDEN, subject};
use crate::input::terraform::Resource;
use crate::installers::shared::Command;
use crate::installers::shared::cloud::TERRAFORM;

const IP_ALIAS: &str = "--enable-ip-alias";

/// Each flag, and the one that it needs.
const NEEDS: [(&str, &str); 8] = [
    ("--services-ipv4-cidr", IP_ALIAS),
    ("--cluster-secondary-range-name", IP_ALIAS),
    ("--services-secondary-range-name", IP_ALIAS),
    ("--max-pods-per-node", IP_ALIAS),
    ("--default-max-pods-per-node", IP_ALIAS),
    ("--master-ipv4-cidr", "--enable-private-nodes"),
    ("--cluster-dns-domain", "--cluster-dns"),
    ("--cluster-dns-scope", "--cluster-dns"),
];

pub fn check_as_gcloud(command: &Command, stated: &Description, findings: &mut Findings) {
    for (flag, needed) in NEEDS {
        let is_implied = stated.is_autopilot && needed == IP_ALIAS;
        if let Some(word) = command.line.flag(flag)
            && command.switch(needed).is_unset()
            && !is_implied
        {
            let place = Place::named(word.name().place.span, flag);
            let finding =
                findings.add(&FORBIDDEN, place, format!("`{flag}` cannot be used without `{needed}`."));
            finding.rejected_by(GCLOUD).help(format!("Add `{needed}`."));
        }
    }
}

pub fn check_as_provider(resource: Resource, findings: &mut Findings) {
    let policy = resource.at("ip_allocation_policy");
    let first_of =
        |keys: [&str; 2]| keys.into_iter().find_map(|key| policy.at(key).token()).map(|token| token.place);
    let name = first_of(["cluster_secondary_range_name", "services_secondary_range_name"]);
    let block = first_of(["cluster_ipv4_cidr_block", "services_ipv4_cidr_block"]);
    let routes_cidr = resource.at("cluster_ipv4_cidr").token().map(|token| token.place);
    let policy = policy.items().first().map(|block| block.place());
    let conflicts = [
        (block, name, "Give both ranges by name, or both as CIDRs."),
        (routes_cidr, policy, "Move it into that block, as `cluster_ipv4_cidr_block`."),
    ];
    for (one, other, help) in conflicts {
        if let (Some(one), Some(other)) = (one, other) {
            let message = format!("{} cannot be used beside {}.", subject(&one), subject(&other));
            findings
                .add(&FORBIDDEN, one, message)
                .rejected_by(TERRAFORM)
                .related(Some(&other), "The other setting")
                .help(help);
        }
    }
}
