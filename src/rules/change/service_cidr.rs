//! The API server never refuses a new service CIDR, and never gives a Service a new address.

use indoc::indoc;

use super::review::{Range, Shift, family, from_to, keep, of_family};
use super::{Review, edited};
use crate::base::{Findings, Nature, Rule, Severity, net};
use crate::cluster::change_policy::Topic;

pub static SERVICE_CIDR_MOVES: Rule = Rule {
    id: "change/service-cidr-moves",
    title: "The service CIDR moves",
    severity: Severity::Error,
    summary: "The service CIDR moves, and the Services stay behind.",
    explanation: indoc! {"
        A Service keeps its address for life, the `kubernetes` and DNS Services too. The certificate and
        the kubelets' nameserver are made for the new CIDR, so pods fail to verify the API server and to
        reach DNS. A wider CIDR with a lower start does the same, as does a swap of the two families.

        From Kubernetes 1.33 the API server also goes on allocating from the old CIDR, and a deleted
        `kubernetes` Service does not come back.
    "},
    faulty: edited!("kubeadm init --service-cidr=10.96.0.0/16", "kubeadm init --service-cidr=10.112.0.0/16"),
    sound: edited!("kubeadm init", "kubeadm init --service-cidr=10.96.0.0/12"),
    nature: Nature::Change,
    upstream: "kube-apiserver: `doRunOnce` in `pkg/registry/core/service/ipallocator/controller`",
    ..Rule::usual()
};

pub static SERVICES_LEFT_OUTSIDE: Rule = Rule {
    id: "change/services-left-outside",
    title: "Services lie outside the new CIDRs",
    severity: Severity::Warning,
    summary: "Existing Services may lie outside the new service CIDRs.",
    explanation: indoc! {"
        When the CIDR shrinks, or the second family is moved or removed, Services keep addresses that the
        API server no longer owns. With a family removed, a Service that asks for it is refused.
    "},
    faulty: edited!(
        "kubeadm init --kubernetes-version=1.32.9",
        "kubeadm init --kubernetes-version=1.32.9 --service-cidr=10.96.0.0/24"
    ),
    sound: edited!(
        "kubeadm init --kubernetes-version=1.32.9 --service-cidr=10.96.0.0/24",
        "kubeadm init --kubernetes-version=1.32.9"
    ),
    nature: Nature::Change,
    upstream: "kube-apiserver: `doRunOnce` in `pkg/registry/core/service/ipallocator/controller`",
    ..Rule::usual()
};

pub static SERVICE_CIDR_IGNORED: Rule = Rule {
    id: "change/service-cidr-ignored",
    title: "Resized service CIDR is ignored",
    severity: Severity::Warning,
    summary: "From Kubernetes 1.33 a resized service CIDR has no effect.",
    explanation: indoc! {"
        The API server stores its first CIDRs in the ServiceCIDR object `kubernetes`, and allocates from
        that. The only change that it follows is a second family added at the end. For more addresses,
        create a further ServiceCIDR object.
    "},
    faulty: edited!("kubeadm init --service-cidr=10.96.0.0/16", "kubeadm init --service-cidr=10.96.0.0/12"),
    sound: edited!(
        "kubeadm init --kubernetes-version=1.32.9 --service-cidr=10.96.0.0/16",
        "kubeadm init --kubernetes-version=1.32.9 --service-cidr=10.96.0.0/12"
    ),
    nature: Nature::FixedSetting,
    upstream: "kube-apiserver: `sync` in `pkg/controlplane/controller/defaultservicecidr`",
    ..Rule::usual()
};

const FIND_SERVICES: &str = "`kubectl get services --all-namespaces` shows";

pub fn check(review: &Review, findings: &mut Findings) {
    let Some((old, new)) = review.ranges(Topic::ServiceCidr) else { return };
    if is_correction(review, &old[0], &new[0]) {
        return;
    }
    if old[0].value.network() != new[0].value.network() {
        return report_move(review, &old[0], &new[0], findings);
    }
    for old in old {
        match of_family(new, old) {
            Some(new) => check_resize(review, old, new, findings),
            None => report_lost_family(review, old, &new[0], findings),
        }
    }
}

/// The pasted `kubernetes` Service shows that the cluster has had the new CIDR all along.
fn is_correction(review: &Review, old: &Range, new: &Range) -> bool {
    let live = review.after.observed.services.iter().find(|service| service.is_api() && service.is_live);
    let address = live.and_then(|service| service.cluster_ips.first()).map(|address| address.value);
    address.is_some() && address == net::nth(new.value, 1) && address != net::nth(old.value, 1)
}

/// An API server that is upgraded with the edit stores the new CIDR.
fn is_stored(review: &Review) -> bool {
    review.before.kubernetes.value.since(1, 33) && review.after.kubernetes.value.since(1, 33)
}

fn report_move(review: &Review, old: &Range, new: &Range, findings: &mut Findings) {
    let Some((before, after)) = review.clusters() else { return };
    let mut message = if net::same_family(old.value, new.value) {
        format!("The service CIDR moves {} No existing Service gets a new address.", from_to(old, new))
    } else {
        format!(
            "The first service CIDR changes family, {} The API server exits unless it advertises an {} address.",
            from_to(old, new),
            family(new)
        )
    };
    if let Some(api) = before.api_service_ip().map(|address| address.value.to_string())
        && after.sans.iter().all(|san| san.value != api)
    {
        message +=
            &format!(" The `kubernetes` Service stays at `{api}`, which a reissued certificate lacks.");
    }
    if let (Some(was), Some(dns)) = (before.dns_service_ips.first(), after.dns_service_ips.first())
        && was.value != dns.value
    {
        message += &format!(
            " The DNS Service stays at `{}`, while nodes are set up for `{}`.",
            was.value, dns.value
        );
    }
    let more = if is_stored(review) {
        message += " The API server also goes on allocating from the old CIDR.";
        "create a further ServiceCIDR object"
    } else {
        "widen it from the same start"
    };
    message += &review.note_on(Topic::ServiceCidr);
    review.report(&SERVICE_CIDR_MOVES, (&old.place, &new.place), message, findings).help(format!(
        "{} For more addresses, {more}. A move means recreating every Service and pod, or a new cluster.",
        keep(old, new)
    ));
}

fn check_resize(review: &Review, old: &Range, new: &Range, findings: &mut Findings) {
    let shift = Shift::of(old, new);
    let is_added = review.after.observed.added_service_ranges.iter().any(|added| added.value == new.value);
    let (rule, harm, way) = match shift {
        Shift::Same => return,
        Shift::Wider if is_added || !is_stored(review) => return,
        _ if is_stored(review) => (
            &SERVICE_CIDR_IGNORED,
            "From Kubernetes 1.33 the API server allocates from its ServiceCIDR object, which keeps the old one.",
            "For more addresses, create a further ServiceCIDR object.".to_owned(),
        ),
        _ => (
            &SERVICES_LEFT_OUTSIDE,
            "Services outside the new one keep their addresses, and are reported as out of range.",
            format!("Or recreate each Service that {FIND_SERVICES} outside `{}`.", new.value),
        ),
    };
    let message = format!("The service CIDR changes {} {harm}", from_to(old, new));
    review
        .report(rule, (&old.place, &new.place), message, findings)
        .help(format!("{} {way}", keep(old, new)));
}

fn report_lost_family(review: &Review, old: &Range, kept: &Range, findings: &mut Findings) {
    let lost = family(old);
    let message = format!(
        "The {lost} service CIDR, `{}`, is removed. Its Services keep addresses that are no longer valid, and new \
         {lost} Services are refused.",
        old.value
    );
    review
        .report(&SERVICES_LEFT_OUTSIDE, (&old.place, &kept.place), message, findings)
        .help(format!("First make every Service single-stack {}.", family(kept)));
}
