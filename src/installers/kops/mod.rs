//! kOps 1.25 to 1.37: what `kops create -f` and the start of `kops update cluster` make of a spec.
//!
//! `documents` sorts the input and `spec` holds what every part asks of it. `checks` then refuses
//! what kOps refuses, `hazards` warns of what it lets through, and `derive` fills the cluster model.

mod checks;
mod cloud;
mod command;
mod derive;
mod documents;
mod example;
mod file;
mod forms;
mod hazards;
mod object;
mod on_change;
mod ranges;
mod release;
mod spec;
mod table;

use super::{Input, Installer, Tool, upgrade};
use crate::base::{Findings, Sourced, Version};
use crate::cluster::Cluster;
use crate::fields::UNKNOWN_KEY;
use documents::Documents;

const NAME: &str = "kops";

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: NAME, title: "kOps" }],
    programs: &[NAME],
    api_groups: &[documents::API_GROUP, "kops"],
    loader: |text| Some((text.find(documents::API_GROUP)?, NAME)),
    checks_upgrades: true,
    claim: documents::claim,
    read,
    rules: &[
        &checks::api::CLASSIC_LOAD_BALANCER,
        &checks::dns::CLUSTER_DNS_MISMATCH,
        &checks::network::RANGE_CONFLICT,
        &checks::version::UNSUPPORTED_KUBERNETES,
        &file::EMPTY_DOCUMENT,
        &file::UNREAD_DOCUMENT,
        &hazards::changes::BEHAVIOUR_CHANGES,
        &hazards::credentials::WORKERS_LACK_CREDENTIALS,
        &hazards::gossip::GOSSIP,
        &hazards::service_range::SERVICE_RANGE_MOVES,
        &hazards::unchecked::UNCHECKED_VALUE,
    ],
    extra_sans_field: "spec.additionalSans",
    ..Installer::BARE
};

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let documents = Documents::sort(input, findings);
    let target = input.settings.upgrade_of("kops");
    let (release, mut cluster) = match release::stated(input, findings) {
        Some(release) => (release.value, documents.validate(&release, None, target, findings)),
        None => validate_at_likeliest_release(&documents, target, findings),
    };
    release::admit_if_unknown(release, findings);

    if let Some(target) = target.filter(|target| target.since(release.major, release.minor)) {
        release::admit_if_unknown(target, findings);
        let mut upgrade = upgrade::walk(release, target, findings, &|later, findings| {
            documents.validate(&later, Some(release), Some(target), findings)
        });
        upgrade.steps = hazards::steps::plan(&documents.main_spec(release), target, findings);
        cluster.upgrade = Some(upgrade);
    }
    documents.describe_a_cluster().then_some(cluster)
}

/// A spec does not name its kOps. Of the releases that take its Kubernetes, the oldest with the
/// fewest objections is the likeliest, since a newer field or plugin version gives a newer one away.
fn validate_at_likeliest_release(
    documents: &Documents,
    target: Option<Version>,
    findings: &mut Findings,
) -> (Version, Cluster) {
    let attempt = |release: Sourced<Version>| {
        let mut found = Findings::default();
        let cluster = documents.validate(&release, None, target, &mut found);
        let objections =
            found.iter().filter(|finding| finding.rejected_by.is_some() || finding.is(&UNKNOWN_KEY));
        (objections.count(), cluster, found)
    };
    let (first, later) = release::candidates(documents.kubernetes_version());
    let mut best = attempt(first);
    for release in later.into_iter().filter(|release| target.is_none_or(|target| release.value < target)) {
        if best.0 == 0 {
            break;
        }
        best = std::cmp::min_by_key(best, attempt(release), |attempt| attempt.0);
    }
    let (_, cluster, found) = best;
    let release = cluster.tool_version.value;
    findings.append(found);
    findings.assume(
        format!("A spec does not name its kOps release, so {release} is assumed. Give yours if it differs."),
        Some("kops version"),
    );
    (release, cluster)
}
