use indoc::indoc;

use super::{OUTSIDE_NAME, advise_removal, reaches_pods};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect, names};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-localhost",
    title: "Pods search the localhost domain",
    severity: Severity::Warning,
    summary: "A search domain under `localhost` sends pods' outside lookups to loopback.",
    explanation: indoc! {"
        The kubelet adds the node's search domains to every pod, with `ndots:5`. A name with fewer
        than five dots is tried with each of them first, and cluster DNS forwards the result.
        Resolvers that follow RFC 6761, such as Unbound and systemd-resolved, answer every name
        under `localhost` with loopback, so the pod connects to itself. dnsmasq does not.

        Full Service names are caught too; `db` and `db.shop` are found earlier. The node itself
        works, since it tries a dotted name as it is. A lower `ndots` only narrows the harm.
    "},
    faulty: Example::of("search localhost\nnameserver 192.0.2.53\n"),
    sound: Example::of("search corp.example.com\nnameserver 192.0.2.53\n"),
    suspect: Some(Suspect::SearchDomain),
    upstream: "kubelet: `generateSearchesForDNSClusterFirst` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for suffix in model.suffixes().iter().filter(|suffix| names::is_within(&suffix.name, "localhost")) {
        let message = format!(
            "{}, so `{OUTSIDE_NAME}` is tried as {} first. Many upstream resolvers answer that \
             with `::1` and `127.0.0.1`, and the pod then connects to itself.",
            reaches_pods(suffix),
            quote(&format!("{OUTSIDE_NAME}.{}", suffix.name)),
        );
        advise_removal(findings.add(&RULE, suffix.place.clone(), message), suffix);
    }
}
