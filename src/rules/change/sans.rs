//! Names that join or leave the API server's certificate.

use indoc::indoc;

use super::{Review, edited};
use crate::base::wording::{list, quote};
use crate::base::{Findings, Index, Nature, Rule, Set, Severity, Sourced};
use crate::cluster::change_policy::Reissue;
use crate::cluster::sans::full_service_name;
use crate::cluster::{Cluster, address_in};
use crate::observed::certificate::{canonical_host, host_of, matching_san};

pub static SAN_NOT_ISSUED: Rule = Rule {
    id: "change/san-not-issued",
    title: "New SAN is not issued",
    severity: Severity::Warning,
    summary: "A SAN is added, but the installer keeps the certificate that it has.",
    explanation: indoc! {"
        kubeadm uses a certificate that is already there, and `kubeadm certs renew` copies its names. So a
        new name never arrives until the certificate is deleted and issued again. Installers that reissue
        by themselves get no finding.
    "},
    faulty: edited!("kubeadm init", "kubeadm init --apiserver-cert-extra-sans=vpn.example.com"),
    sound: edited!("k3s server", "k3s server --tls-san=vpn.example.com"),
    nature: Nature::Change,
    upstream: "kubeadm: `CreateCertAndKeyFilesWithCA` in `cmd/kubeadm/app/phases/certs`",
    ..Rule::usual()
};

pub static SAN_REMOVED: Rule = Rule {
    id: "change/san-removed",
    title: "A SAN is removed",
    severity: Severity::Warning,
    summary: "A SAN is removed, and clients may still connect by it.",
    explanation: indoc! {"
        A client that connects by the name refuses the next certificate. With some installers that one comes
        at once, and with others months later, when nobody remembers the edit. This is an error for a name
        that the request asks to verify.
    "},
    faulty: edited!("k3s server --tls-san=vpn.example.com", "k3s server"),
    sound: edited!("k3s server --tls-san=vpn.example.com", "k3s server --tls-san=*.example.com"),
    nature: Nature::Change,
    ..Rule::usual()
};

type San = Sourced<String>;

pub fn check(review: &Review, findings: &mut Findings) {
    let Some((before, after)) = review.clusters() else { return };
    if !before.has_installer || !after.has_installer {
        return;
    }
    let explained = explained_by_other_rules(before, after);
    let added = only_in(after, before, &explained);
    if after.on_change.reissue == Reissue::ByHand {
        added.iter().for_each(|san| check_added(review, san, after, findings));
    }
    let hides_any = before.lists_its_sans() && !after.lists_its_sans();
    let (hidden, removed): (Vec<&San>, Vec<&San>) = only_in(before, after, &explained)
        .into_iter()
        .partition(|san| hides_any || review.may_hide(&san.place));
    report_removed(review, &removed, &added, after, findings);
    if !hidden.is_empty() {
        let names = list(hidden.iter().map(|san| &san.value), "and");
        let what =
            format!("The new files do not show all SANs, so it is not known whether they keep {names}.");
        findings.leave_open(
            what,
            "Give the whole spec, with its values filled in.",
            Some(after.place.clone()),
        );
    }
}

/// The names that follow from the service CIDRs, the domain and an endpoint that both versions have.
fn explained_by_other_rules(before: &Cluster, after: &Cluster) -> Set {
    let mut names = Set::default();
    for cluster in [before, after] {
        names.insert(canonical_host(&full_service_name(&cluster.domain).value));
        for address in cluster.service_ranges.iter().filter_map(|range| address_in(range, 1)) {
            names.insert(address.value.to_string());
        }
    }
    if let (Some(old), Some(new)) = (&before.on_change.endpoint, &after.on_change.endpoint) {
        names.insert(canonical_host(&old.value));
        names.insert(canonical_host(&new.value));
    }
    names
}

/// The SANs of `cluster` that `other` does not cover.
fn only_in<'c>(cluster: &'c Cluster, other: &Cluster, explained: &Set) -> Vec<&'c San> {
    let mut covered = Index::new();
    for san in &other.sans {
        covered.insert(canonical_host(&san.value), 0);
    }
    // A node's name or address that is no longer written out is still found at run time.
    let has_more_at_run_time = other.runtime_sans.iter().any(|san| !cluster.runtime_sans.contains(san));
    let mut of_machines = Set::default();
    for name in &cluster.on_change.machine_sans {
        of_machines.insert(canonical_host(name));
    }
    let mut seen = Set::default();
    let mut sans = Vec::new();
    for san in cluster.sans.iter().filter(|san| !san.is_assumed()) {
        let host = canonical_host(&san.value);
        let is_accounted_for = explained.contains(&host)
            || matching_san(&covered, &host).is_some()
            || ((has_more_at_run_time || of_machines.contains(&host)) && !is_extra(san, cluster));
        if !is_accounted_for && seen.insert(host) {
            sans.push(san);
        }
    }
    sans
}

fn is_extra(san: &San, cluster: &Cluster) -> bool {
    let key = cluster.extra_sans_field.rsplit('.').next().unwrap_or("");
    san.place.as_ref().and_then(|place| place.path.as_deref()).is_some_and(|path| path.contains(key))
}

fn check_added(review: &Review, san: &San, cluster: &Cluster, findings: &mut Findings) {
    // A pasted certificate either has the name, or is reported for lacking it.
    let host = canonical_host(&san.value);
    if review.after.api_certificates().next().is_some_and(|pasted| pasted.covers(&host).is_some()) {
        return;
    }
    let message = format!(
        "{} is added to the SANs, but the certificate is not reissued, so clients that connect by it refuse the API server.",
        quote(&san.value)
    );
    review.report(&SAN_NOT_ISSUED, (&None, &san.place), message, findings).help(cluster.reissue_steps);
}

fn report_removed(
    review: &Review,
    removed: &[&San],
    added: &[&San],
    cluster: &Cluster,
    findings: &mut Findings,
) {
    let when = match cluster.on_change.reissue {
        Reissue::AtOnce => "as soon as the change is applied",
        Reissue::WithNewMachines => "once the control plane's machines are replaced",
        Reissue::WhenNameIsMissing => "at the next reissue, which any added name causes",
        Reissue::ByHand | Reissue::Unknown => "at the next reissue, however much later that is",
    };
    let mut in_use = Set::default();
    for name in &review.after.settings.request.verify {
        in_use.insert(canonical_host(host_of(name)));
    }
    for san in removed {
        let message = format!(
            "{} is removed from the SANs. Clients that connect by it fail {when}.",
            quote(&san.value)
        );
        let finding = review.report(&SAN_REMOVED, (&san.place, &None), message, findings);
        finding.help("Keep it until no kubeconfig, load balancer or health check uses it.");
        if let ([_], [new]) = (removed, added) {
            finding.related(new.place.as_ref(), "This name is new");
        }
        if in_use.contains(&canonical_host(&san.value)) {
            finding.severity(Severity::Error);
        }
    }
}
