use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::cluster::UPLINK_PATH;
use crate::dns::{STUB_ADDRESS, is_loopback};
use crate::observed::symptom::{Fault, Sighting};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/forwarding-loop",
    title: "CoreDNS logs a forwarding loop",
    severity: Severity::Error,
    summary: "CoreDNS's log shows that it forwards to itself.",
    explanation: indoc! {"
        At start-up CoreDNS sends a random name upstream. If the query comes back to it, it exits, and
        the cluster has no DNS. Nearly always the upstream is a loopback address from the node's
        resolv.conf, such as systemd-resolved's `127.0.0.53`, which inside the pod is CoreDNS itself.

        Taking `loop` out of the Corefile stops the crash, but outside names still get no answer.
    "},
    faulty: Example::of("[FATAL] plugin/loop: Loop (127.0.0.1:40412 -> :53) detected for zone \".\"\n"),
    sound: Example::of("[INFO] plugin/reload: Running configuration\n"),
    suspect: Some(Suspect::Upstream),
    nature: Nature::Failure,
    upstream: "CoreDNS: `ServeDNS` in `plugin/loop`",
    ..Rule::usual()
};

const HELP: &str =
    "Set the kubelet's `resolvConf` to a file that lists the real servers, then recreate the CoreDNS pods.";

fn run(model: &Model, findings: &mut Findings) {
    let Some(Sighting { place, .. }) = model.observed.symptoms.of(Fault::ForwardingLoop).next() else {
        return;
    };
    let node_files = model.observed.resolv_files.iter().filter(|file| !file.is_pods);
    let loopback =
        node_files.flat_map(|file| &file.lists.nameservers).find(|server| is_loopback(&server.value));
    let cause = match loopback {
        Some(server) => {
            format!("The node's nameserver {} is, inside the pod, CoreDNS itself.", quote(&server.value))
        }
        None => "Its upstream is a loopback address, most often from the node's resolv.conf, or a server \
            that forwards back to the cluster."
            .to_owned(),
    };
    let help = match loopback.is_none_or(|server| server.value == STUB_ADDRESS) {
        true => format!("{HELP} With systemd-resolved that is `{UPLINK_PATH}`."),
        false => HELP.to_owned(),
    };
    findings
        .add(
            &RULE,
            place.clone(),
            format!("CoreDNS's queries come back to it, so it exits and the cluster has no DNS. {cause}"),
        )
        .related(loopback.and_then(|server| server.place.as_ref()), "The loopback nameserver")
        .help(help);
}
