//! One finding for all the places that state the cluster domain, if any two differ.

use std::collections::BTreeSet;

use indoc::indoc;

use super::side::{Party, Side};
use super::sides;
use crate::base::wording::{join, quote};
use crate::base::{Example, Findings, Index, Replacement, Rule, Severity, Suspect, names};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "domain/mismatch",
    title: "Cluster domains differ",
    severity: Severity::Error,
    summary: "Two places state different cluster domains.",
    explanation: indoc! {"
        The cluster domain is not stored in one place. The kubelet writes it into each pod's search
        list, CoreDNS serves Service names under it, the API server's certificate has a name under
        it, and workloads may spell it out. Nothing in Kubernetes compares them.

        Where the kubelet and DNS differ, no short Service name resolves. A certificate or a workload
        with another domain breaks only what uses the full name, and is a warning.

        Set the domain once, in the installer's own setting. In workloads write `db.shop.svc`, which
        works under any domain. Running pods keep their search list until they are created again.
    "},
    faulty: Example::of(indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        ---
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        clusterDomain: corp.internal
    "}),
    sound: Example::of(indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          dnsDomain: corp.internal
    "}),
    suspect: Some(Suspect::ClusterDomain),
    has_fix: true,
    ..Rule::usual()
};

const MOST_RELATED: usize = 24;

fn run(model: &Model, findings: &mut Findings) {
    let Some(agreed) = agreed_domain(model) else { return };
    let mut sides = sides::gather(model, &agreed);
    sides.retain(|side| !model.refusals.contains(Some(&side.place)));
    let odd: Vec<&Side> = sides.iter().filter(|side| side.domain != agreed).collect();
    if odd.len() == sides.len() {
        return;
    }
    let Some(first) = odd.first() else { return };
    let is_odd = |party| odd.iter().any(|side| side.party == party);
    let breaks_short_names = is_odd(Party::Kubelet) || is_odd(Party::Corefile);

    let mut message = format!("The cluster domain is {}.", tally(&sides, &agreed));
    let mut help = Vec::new();
    if breaks_short_names {
        message += harm_to_pods(&sides);
        help.push("Give them all one domain, then recreate running pods.");
    }
    if is_odd(Party::Workload) {
        message += " A name under a domain that DNS does not serve fails to resolve.";
        help.push("In a workload, a name that ends at `.svc` works under any domain.");
    }
    if is_odd(Party::Certificate) {
        message +=
            " A client that uses the API Service's full name refuses a certificate for another domain.";
        help.push(model.reissue_steps());
    }
    let finding = findings.add(&RULE, first.place.clone(), message).help(help.join(" "));
    if !breaks_short_names {
        finding.severity(Severity::Warning);
    }
    for side in sides.iter().filter(|side| side.place != first.place).take(MOST_RELATED) {
        finding.related(Some(&side.place), format!("{} in {}", quote(&side.domain), side.label));
    }
    // Between a kubelet and a Corefile alone, nothing tells which is right.
    if sides[0].party == Party::Spec || !breaks_short_names {
        finding.fix(format!("Write {}", quote(&agreed)), &edits(&odd, &agreed));
    }
}

fn agreed_domain(model: &Model) -> Option<String> {
    match model.effective.domains.stated.clone() {
        Some(domain) => (!model.refusals.contains(domain.place.as_ref())).then_some(domain.value),
        None => match model.api_certificates().next()?.domains()[..] {
            [(domain, _)] => Some(domain.to_owned()),
            _ => None,
        },
    }
}

/// "`a` in this and that, but `b` in the other".
fn tally(sides: &[Side], agreed: &str) -> String {
    let mut groups: Vec<(&str, Vec<String>)> = vec![(agreed, Vec::new())];
    let (mut positions, mut named) = (Index::new(), BTreeSet::new());
    positions.insert(agreed.to_owned(), 0);
    for side in sides.iter().filter(|side| named.insert((&side.domain, &side.label))) {
        let position = *positions.entry(side.domain.clone()).or_insert(groups.len());
        if position == groups.len() {
            groups.push((&side.domain, Vec::new()));
        }
        groups[position].1.push(side.label.to_string());
    }
    let mut phrases =
        groups.into_iter().map(|(domain, labels)| format!("{} in {}", quote(domain), join(labels, "and")));
    format!("{}, but {}", phrases.next().unwrap_or_default(), join(phrases.collect(), "and"))
}

/// DNS serves the Corefile's zone if that is shown, and else the installer's.
fn harm_to_pods(sides: &[Side]) -> &'static str {
    let of = |party| sides.iter().find(move |side| side.party == party);
    let served = of(Party::Corefile).or(of(Party::Spec)).map(|side| &side.domain);
    let mut searched = sides.iter().filter(|side| side.party == Party::Kubelet).peekable();
    if searched.peek().is_some() && searched.all(|side| Some(&side.domain) == served) {
        return " Pods and DNS agree for now, but the installer gives its own domain to new nodes and certificates.";
    }
    " Pods that search a domain which DNS does not serve cannot find a Service by its short name."
}

fn edits(odd: &[&Side], agreed: &str) -> Vec<Option<Replacement>> {
    let is_plain = names::subdomain_fault(agreed).is_none();
    let edit = |side: &&Side| {
        (side.is_editable && is_plain).then(|| Replacement { span: side.place.span, text: agreed.to_owned() })
    };
    odd.iter().map(edit).collect()
}
