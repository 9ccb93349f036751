use indoc::indoc;

use super::kubelets;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Sourced, Suspect};
use crate::input::is_blank;
use crate::input::resolv_conf::MAX_NAMESERVERS;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "kubelet/unusable-cluster-dns",
    title: "Unusable cluster DNS address",
    severity: Severity::Warning,
    summary: "An entry of `clusterDNS` never reaches a pod.",
    explanation: indoc! {"
        The kubelet starts all the same. It skips an entry that is not one plain address: a name, a
        port, a CIDR, or two addresses in one list item. If none is left, pods get the node's DNS
        and cannot find Services. Of the usable entries, pods get the first three.
    "},
    faulty: Example::of("clusterDNS:\n- 169.254.20.10,10.96.0.10\n"),
    sound: Example::of("clusterDNS:\n- 169.254.20.10\n- 10.96.0.10\n"),
    suspect: Some(Suspect::Nameserver),
    upstream: "kubelet: `NewMainKubelet` in `pkg/kubelet`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let is_usable = |entry: &&Sourced<String>| {
        is_blank(&entry.value) || net::parse_ip(&entry.value, LeadingZeros::Decimal).is_some()
    };
    for entries in kubelets(model).filter_map(|kubelet| kubelet.cluster_dns.as_ref()) {
        let (usable, skipped): (Vec<_>, Vec<_>) = entries.iter().partition(is_usable);
        let harm = if usable.is_empty() {
            " None is left, so pods get the node's DNS and cannot find Services."
        } else {
            ""
        };
        for entry in skipped {
            let Some(place) = entry.place.clone() else {
                continue;
            };
            let message =
                format!("The kubelet skips {}, which is not an IP address.{harm}", quote(&entry.value));
            findings
                .add(&RULE, place, message)
                .unless_refused_here()
                .help("Give each address an entry of its own, with no port, prefix length or space.");
        }
        if let Some(Sourced { value, place: Some(place), .. }) = usable.get(MAX_NAMESERVERS) {
            let message = format!(
                "A pod gets at most three nameservers, so {} and any after it are cut.",
                quote(value)
            );
            findings.add(&RULE, place.clone(), message).help("Keep the three that matter most.");
        }
    }
}
