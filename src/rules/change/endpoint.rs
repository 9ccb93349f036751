use indoc::indoc;

use super::review::from_to;
use super::{Review, edited};
use crate::base::wording::quote;
use crate::base::{Findings, Nature, Rule, Severity};
use crate::cluster::Cluster;
use crate::cluster::change_policy::{Reissue, Topic};
use crate::observed::certificate::canonical_host;

pub static RULE: Rule = Rule {
    id: "change/endpoint",
    title: "The control plane endpoint changes",
    severity: Severity::Warning,
    summary: "The control plane's endpoint changes, and its clients keep the old one.",
    explanation: indoc! {"
        Every kubeconfig names the endpoint, those of the kubelets and kube-proxy too. They go on using the
        old one, which the next certificate lacks, while the present one may lack the new. With both names
        among the SANs before and after the change, this is a note.
    "},
    faulty: edited!(
        "kubeadm init --control-plane-endpoint=api.example.com",
        "kubeadm init --control-plane-endpoint=k8s.example.com"
    ),
    sound: edited!(
        "kubeadm init --control-plane-endpoint=api.example.com",
        "kubeadm init --control-plane-endpoint=api.example.com:6443"
    ),
    nature: Nature::Change,
    ..Rule::usual()
};

pub fn check(review: &Review, findings: &mut Findings) {
    let Some((before, after)) = review.clusters() else { return };
    let (Some(old), Some(new)) = (&before.on_change.endpoint, &after.on_change.endpoint) else { return };
    if canonical_host(&old.value) == canonical_host(&new.value) || review.is_guarded(Topic::Endpoint) {
        return;
    }
    let mut message =
        format!("The endpoint changes {} Existing kubeconfigs keep the old one.", from_to(old, new));
    let is_dropped = !has_san(after, &old.value);
    if is_dropped {
        message += " A reissued certificate does not cover it.";
    }
    let is_missing = after.on_change.reissue == Reissue::ByHand && !has_san(before, &new.value);
    if is_missing {
        message += " The present certificate lacks the new one, and is not reissued for it.";
    }
    message += &review.note_on(Topic::Endpoint);
    let finding = review.report(&RULE, (&old.place, &new.place), message, findings);
    if is_dropped || is_missing {
        let both = format!("{} and {}", quote(&old.value), quote(&new.value));
        finding.help(format!(
            "First list both {both} in `{}`, and keep the old one until no kubeconfig names it. {}",
            after.extra_sans_field, after.reissue_steps
        ));
    } else {
        finding.severity(Severity::Info).help("Keep the old one reachable until no kubeconfig names it.");
    }
}

fn has_san(cluster: &Cluster, host: &str) -> bool {
    let host = canonical_host(host);
    cluster.sans.iter().any(|san| canonical_host(&san.value) == host)
}
