//! The settings that an installer has said it does not change.

use indoc::indoc;

use super::{Review, edited};
use crate::base::wording::{capitalised, list};
use crate::base::{Findings, Index, Nature, Rule, Severity, Sourced};
use crate::cluster::change_policy::{Guard, Outcome, Topic, Upkeep};
use crate::model::Transition;

pub static FIXED_SETTING: Rule = Rule {
    id: "change/fixed-setting",
    title: "Setting cannot be changed in place",
    severity: Severity::Error,
    summary: "The installer or the cloud does not change this setting on a running cluster.",
    explanation: indoc! {"
        Some settings are fixed when the cluster is made. A program may refuse the new spec, fail half-way
        through applying it, or take it and change nothing. The last is a warning: the cluster runs on, but
        its spec is no longer true of it. For a cluster that is made again for every use, this is a note.
    "},
    faulty: edited!(
        "k3s server",
        "k3s server --cluster-cidr=10.42.0.0/16,fd00:42::/56 --service-cidr=10.43.0.0/16,fd00:43::/112"
    ),
    sound: edited!("k3s server", "k3s server --cluster-cidr=10.42.0.0/16"),
    nature: Nature::FixedSetting,
    upstream: "For kOps's etcd clusters: `ValidateClusterUpdate` in `pkg/apis/kops/validation`",
    ..Rule::usual()
};

pub static REPLACES_CLUSTER: Rule = Rule {
    id: "change/replaces-cluster",
    title: "The change replaces the cluster",
    severity: Severity::Error,
    summary: "The change makes a new cluster.",
    explanation: indoc! {"
        Terraform changes a fixed setting by destroying the cluster and making another, with none of its
        objects. Other installers know a cluster by its name, so a new name makes a second cluster and
        leaves the first one running. That is a warning.
    "},
    faulty: edited!(
        r"apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: shop}\nspec: {clusterNetwork: {serviceDomain: cluster.local}}",
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: store}\nspec: {clusterNetwork: {serviceDomain: cluster.local}}"
    ),
    sound: edited!(
        r"apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: shop}\nspec: {clusterNetwork: {serviceDomain: cluster.local}}",
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: shop, labels: {team: store}}\nspec: {clusterNetwork: {serviceDomain: cluster.local}}"
    ),
    nature: Nature::FixedSetting,
    ..Rule::usual()
};

/// Gives the topics on which it reported.
pub fn check(review: &Review, findings: &mut Findings) -> Vec<Topic> {
    let Some((old, new)) = review.clusters() else { return Vec::new() };
    let mut by_label = Index::new();
    for (position, guard) in old.on_change.guards.iter().enumerate() {
        by_label.insert(guard.label.to_string(), position);
    }
    let mut objections = Vec::new();
    for guard in &new.on_change.guards {
        let Some(&position) = by_label.get(&*guard.label) else { continue };
        let was = &old.on_change.guards[position].values[..];
        if review.can_compare(was, &guard.values)
            && texts(was) != texts(&guard.values)
            && !(guard.allows)(was, &guard.values)
        {
            objections.push((was, guard));
        }
    }
    // Under another name it is another cluster, which may differ as it likes.
    if let Some(&renaming) = objections.iter().find(|(_, guard)| guard.topic == Some(Topic::Name)) {
        objections = vec![renaming];
    }
    let mut topics = Vec::new();
    for (was, guard) in objections {
        let is_explained = match guard.topic {
            Some(Topic::DnsAddress) => topics.contains(&Topic::ServiceCidr),
            Some(topic) => topics.contains(&topic),
            None => false,
        };
        if !is_explained {
            topics.extend(guard.topic);
            report(was, guard, review, findings);
        }
    }
    topics
}

fn texts(values: &[Sourced<String>]) -> Vec<&str> {
    values.iter().map(|value| value.value.as_str()).collect()
}

fn report(was: &[Sourced<String>], guard: &Guard, review: &Review, findings: &mut Findings) {
    let shown = |values| match texts(values)[..] {
        [""] => "unset".to_owned(),
        ref texts => list(texts, "and"),
    };
    let same = was.iter().zip(&guard.values).take_while(|(old, new)| old.value == new.value).count();
    let (old, new) = (was.get(same).unwrap_or(&was[0]), guard.values.get(same).unwrap_or(&guard.values[0]));
    let response = guard.response;
    let label = capitalised(guard.label.to_string());
    let message =
        format!("{label} changes from {} to {}. {}", shown(was), shown(&guard.values), response.what);
    let is_new_cluster = matches!(response.outcome, Outcome::Replaced | Outcome::SecondCluster);
    let rule = if is_new_cluster { &REPLACES_CLUSTER } else { &FIXED_SETTING };
    let finding = review.report(rule, (&old.place, &new.place), message, findings);
    let keep = if old.value.is_empty() { "Leave it" } else { "Keep" };
    let note = match guard.topic {
        Some(topic) if review.upkeep() == Upkeep::ByPlatform => review.note_on(topic),
        _ => String::new(),
    };
    finding.help(format!("{keep} {}. {}{note}", shown(was), response.way));
    match response.outcome {
        Outcome::Refused(program) => finding.rejected_by(program),
        Outcome::Unsupported | Outcome::Ignored | Outcome::SecondCluster => {
            finding.severity(Severity::Warning)
        }
        Outcome::Impossible | Outcome::Replaced => finding.severity(Severity::Error),
    };
}

pub fn note_disposable(review: &Review, transition: &Transition, findings: &mut Findings) {
    let Some((_, cluster)) = review.clusters() else { return };
    if !transition.differences().is_empty() {
        let message =
            "This cluster is not changed while it runs, so only the next one gets these addresses and names.";
        findings
            .add(&FIXED_SETTING, cluster.place.clone(), message)
            .severity(Severity::Info)
            .help(cluster.reissue_steps);
    }
}
