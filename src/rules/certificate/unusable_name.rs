//! An extra SAN that is written in a way that no client can match.

use indoc::indoc;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity};
use crate::input::is_blank;
use crate::observed::certificate::{host_of, is_address};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "certificate/unusable-name",
    title: "Unusable SAN",
    severity: Severity::Warning,
    summary: "An extra name for the certificate is not a bare host name or address.",
    explanation: indoc! {"
        Several installers put whatever is listed into the certificate as a DNS name. A client
        compares only the bare host that it connected to, so an entry with a scheme, a port or a
        prefix length matches nothing. A certificate cannot cover a range: list each address.
    "},
    faulty: Example::of("cluster-init: true\ntls-san:\n  - https://api.example.com:6443\n"),
    sound: Example::of("cluster-init: true\ntls-san:\n  - api.example.com\n"),
    upstream: "kubeadm: `appendSANsToAltNames` in `cmd/kubeadm/app/util/pkiutil`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for san in model.cluster.iter().flat_map(|cluster| &cluster.sans).filter(|san| san.is_set()) {
        let (Some(why), Some(place)) = (fault(&san.value), &san.place) else { continue };
        let message = format!(
            "{} goes into the certificate as it is, and no client will match it: {why}.",
            quote(&san.value)
        );
        let finding = findings
            .add(&RULE, place.clone(), message)
            .unless_refused_here()
            .help("List each bare host name or address on its own.");
        let host = host_of(&san.value);
        let is_one_host = !host.is_empty()
            && fault(host).is_none()
            && !san.value.contains([',', ' '])
            && !is_range(&san.value);
        if is_one_host {
            finding.fix(format!("Write {}", quote(host)), &[san.rewrite(host)]);
        }
    }
}

fn fault(san: &str) -> Option<&'static str> {
    Some(match san {
        _ if is_address(san) || is_blank(san) || san.contains('$') => return None,
        _ if san.contains([',', ' ']) => "it holds a comma or a space",
        _ if is_range(san) => "it is a CIDR",
        _ if san.contains('/') => "it is a URL",
        _ if san.contains([':', '[']) => "it has a port or brackets",
        _ if san.trim_start_matches("*.").contains('*') => "a wildcard can only be the whole first label",
        _ => return None,
    })
}

fn is_range(san: &str) -> bool {
    net::parse_cidr(san, LeadingZeros::Decimal).is_some()
}
