use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::cluster::{ResolvSource, UPLINK_PATH};
use crate::dns::STUB_ADDRESS;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "kubelet/no-upstream",
    title: "CoreDNS gets a loopback upstream",
    severity: Severity::Warning,
    summary: "`resolvConf` leaves CoreDNS with a loopback address to forward to.",
    explanation: indoc! {"
        With an empty `resolvConf` the kubelet reads no file, and gives `127.0.0.1` to pods with
        `dnsPolicy: Default`. systemd-resolved's `stub-resolv.conf` gives them `127.0.0.53`. CoreDNS
        is such a pod: unless its Corefile names upstream servers, it forwards to itself and exits.
    "},
    faulty: Example::of("resolvConf: /run/systemd/resolve/stub-resolv.conf\n"),
    sound: Example::of("resolvConf: /run/systemd/resolve/resolv.conf\n"),
    suspect: Some(Suspect::Upstream),
    upstream: "kubelet: `getDNSConfig` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    if !model.effective.forwards_to_node {
        return;
    }
    for node in &model.nodes {
        let kubelet = &node.kubelet;
        let Some(ResolvSource::Path(path)) = &kubelet.resolv_conf else { continue };
        let (cause, server) = match &*path.value {
            "" => ("With an empty path the kubelet reads no resolv.conf", "127.0.0.1"),
            // Where the file itself is pasted, its nameserver is reported.
            path if path.ends_with("/stub-resolv.conf") && node.resolv.read.is_empty() => {
                ("This is systemd-resolved's stub file", STUB_ADDRESS)
            }
            _ => continue,
        };
        let Some(place) = path.place.clone() else { continue };
        let message =
            format!("{cause}, so CoreDNS gets the nameserver `{server}`, forwards to itself and exits.");
        findings.add(&RULE, place, message).help(format!(
            "Name a file with the real upstream servers, such as `{UPLINK_PATH}`, or \
                           list them in the Corefile."
        ));
    }
}
