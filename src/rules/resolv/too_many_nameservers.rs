use indoc::indoc;

use super::read_files;
use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity};
use crate::input::resolv_conf::{MAX_NAMESERVERS, NAMESERVER};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/too-many-nameservers",
    title: "More than three nameservers",
    severity: Severity::Warning,
    summary: "The node has more than three nameservers, and pods get only the first three.",
    explanation: indoc! {"
        The kubelet cuts the list for CoreDNS and for every other pod on the node's DNS, and keeps
        logging a `DNSConfigForming` event. It is seldom the cause of an outage, but the servers
        that are cut are no fallback.
    "},
    faulty: Example::of(
        "nameserver 192.0.2.1\nnameserver 192.0.2.2\nnameserver 192.0.2.3\nnameserver 192.0.2.4\n",
    ),
    sound: Example::of("nameserver 192.0.2.53\n"),
    upstream: "kubelet: `formDNSNameserversFitsLimits` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for (_, file) in read_files(model) {
        let lines =
            file.lines_of(NAMESERVER).filter_map(|line| Some((line.values.first()?, line.removal.clone())));
        let (servers, removals): (Vec<_>, Vec<_>) = lines.skip(MAX_NAMESERVERS).unzip();
        let Some(first) = servers.first() else { continue };
        let message = format!(
            "The node has {} nameservers and the kubelet passes on three, so CoreDNS never asks {}.",
            MAX_NAMESERVERS + servers.len(),
            list(servers.iter().map(|server| &server.text), "or"),
        );
        findings
            .add(&RULE, first.place.clone(), message)
            .help("Keep the three that matter most.")
            .fix("Keep the first three", &removals);
    }
}
