use indoc::indoc;

use super::read_files;
use crate::base::{Example, Findings, Rule, Severity};
use crate::input::resolv_conf::NAMESERVER;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/empty-nameserver",
    title: "Nameserver has no address",
    severity: Severity::Error,
    summary: "A `nameserver` line has no address, so no pod starts on the node.",
    explanation: indoc! {"
        The kubelet reads the node's resolv.conf again for each pod, whatever its `dnsPolicy`, and
        fails on this line. Running pods and the node's own lookups go on working.
    "},
    faulty: Example::of("nameserver 192.0.2.53\nnameserver\n"),
    sound: Example::of("nameserver 192.0.2.53\n"),
    upstream: "kubelet: `parseResolvConf` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let lines = read_files(model).flat_map(|(_, file)| file.lines_of(NAMESERVER));
    for line in lines.filter(|line| line.values.is_empty()) {
        let message = "This `nameserver` line has no address. The kubelet fails on it, so no new \
                       pod starts on this node.";
        findings
            .add(&RULE, line.keyword.place.clone(), message)
            .rejected_by("kubelet")
            .help("Add the address, or remove the line.")
            .fix("Remove the line", std::slice::from_ref(&line.removal));
    }
}
