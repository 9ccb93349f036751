//! `metroctl install`, run directly or through Bazel.

use indoc::indoc;

use super::{METROCTL, identity};
use crate::base::net::LeadingZeros;
use crate::base::wording::list;
use crate::base::{Example, Findings, Place, Rule, Severity, Token};
use crate::cluster::Cluster;
use crate::fields::{REQUIRED, Validator};
use crate::input::CommandLine;

pub static NODE_PARAMS_CRASH: Rule = Rule {
    id: "metropolis/node-params-crash",
    title: "Node parameters crash metroctl",
    severity: Severity::Warning,
    summary: "metroctl crashes when it is given `--node-params`.",
    explanation: indoc! {"
        At commit 8b9bf216 metroctl decodes the file into a message that it has not made, and Go's
        protobuf library panics. A build without that bug keeps only the file's `network_config`, and
        takes everything about the cluster from the flags.
    "},
    faulty: Example::of("metroctl install genusb node1.img --node-params=node1.txtpb\n"),
    sound: Example::of("metroctl install genusb node1.img\n"),
    upstream: "metroctl: `makeNodeParams` in `metropolis/cli/metroctl`",
    ..Rule::usual()
};

/// Flags with a fixed set of values, in any letter case.
const CHOICES: [(&str, &[&str]); 2] = [
    ("--bootstrap-tpm-mode", &["required", "best-effort", "disabled", "require", "besteffort", "disable"]),
    (
        "--bootstrap-storage-security",
        &["permissive", "needs-encryption", "needs-encryption-and-authentication", "needs-insecure"],
    ),
];

pub fn is_install(line: &CommandLine) -> bool {
    let has = |test: fn(&str) -> bool| line.words.iter().any(|word| test(&word.text));
    let is_built_and_run = line.program().starts_with("bazel") && has(|word| word.contains(METROCTL));
    (line.program() == METROCTL || is_built_and_run) && has(|word| word == "install")
}

pub fn passes_parameters(line: &CommandLine) -> bool {
    line.flag("--node-params").is_some()
}

pub fn read(line: &CommandLine, cluster: &mut Cluster, findings: &mut Findings) {
    let validator = &mut Validator::new(METROCTL, LeadingZeros::Refused, findings);
    for (flag, allowed) in CHOICES {
        let is_allowed =
            |value: &Token| allowed.iter().any(|choice| choice.eq_ignore_ascii_case(&value.text));
        if let Some(value) = line.value(flag).filter(|value| !is_allowed(value)) {
            validator.invalid(&value, &format!("it must be {}", list(allowed, "or")));
        }
    }
    // A node that joins gets the domain from its cluster, so `--cluster` is checked only here.
    if let Some(bootstrap) = line.flag("--bootstrap").filter(|flag| !flag.text.ends_with("=false")) {
        if let Some(domain) = line.value("--cluster") {
            identity::read(&domain, cluster, validator);
        } else if line.values("--cluster").is_empty() && !line.is_partial {
            let place = Place::named(bootstrap.place.span, "--cluster");
            validator
                .refuse(
                    &REQUIRED,
                    place,
                    "`--cluster` is missing: `--bootstrap` makes a cluster, which needs a domain.",
                )
                .help("Add one, such as `--cluster=cluster.internal`.");
        }
    }
    if let Some(flag) = line.flag("--node-params") {
        let message = "metroctl at commit 8b9bf216 crashes as it reads `--node-params`, and makes no image.";
        findings
            .add(&NODE_PARAMS_CRASH, Place::named(flag.place.span, "--node-params"), message)
            .help("Check that your build has this fixed, or leave the flag out and let the node use DHCP.");
    }
}
