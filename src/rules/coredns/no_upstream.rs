//! A Corefile that has nowhere to send outside names.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity};
use crate::observed::corefile::{Corefile, Forward, endpoint, is_placeholder};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/no-upstream",
    severity: Severity::Warning,
    summary: "CoreDNS has no usable upstream for names outside the cluster.",
    explanation: indoc! {"
        CoreDNS does not resolve outside names by itself. Without `forward .` it fails them all,
        which suits only a cluster that is meant to be cut off. A `forward` with no upstream stops
        it from starting, and is an error.

        Write each upstream as an address, or as the path of a resolv.conf. A host name would itself
        have to be resolved first.
    "},
    faulty: Example::of(".:53 {\n    kubernetes cluster.local in-addr.arpa\n    cache 30\n}\n"),
    sound: Example::of(
        ".:53 {\n    kubernetes cluster.local in-addr.arpa\n    forward . /etc/resolv.conf\n}\n",
    ),
    ..Rule::USUAL
};

const HELP: &str = "Use `forward . /etc/resolv.conf` for the node's nameservers, or list addresses, with spaces between them.";

fn run(model: &Model, findings: &mut Findings) {
    let corefiles = &model.observed.corefiles;
    let may_forward = corefiles.iter().any(|corefile| corefile.has_root_forward() || !corefile.is_whole);
    if let Some(corefile) =
        corefiles.iter().find(|corefile| corefile.kubernetes.is_some()).filter(|_| !may_forward)
    {
        let message = "This Corefile has no `forward .`, so pods cannot resolve names outside the cluster.";
        findings.add(&RULE, corefile.place.clone(), message).help(HELP);
    }
    for corefile in corefiles {
        corefile.forwards.iter().for_each(|forward| check_forward(forward, corefile, findings));
    }
}

fn check_forward(forward: &Forward, corefile: &Corefile, findings: &mut Findings) {
    if forward.upstreams.is_empty() && corefile.is_whole {
        let message = "This `forward` names no upstream, so CoreDNS does not start.";
        findings.add(&RULE, forward.place.clone(), message).severity(Severity::Error).help(HELP);
    }
    if forward.upstreams.iter().any(|upstream| is_placeholder(&upstream.text)) {
        return;
    }
    let is_path = |text: &str| text.starts_with(['/', '.']) || text.ends_with(".conf");
    if let Some(upstream) =
        forward.upstreams.iter().find(|word| endpoint(&word.text).is_none() && !is_path(&word.text))
    {
        let message = format!(
            "The upstream {} is neither an address nor a file, so CoreDNS is likely not to start.",
            quote(&upstream.text)
        );
        findings.add(&RULE, upstream.place.clone(), message).help(HELP);
    }
}
