use indoc::indoc;

use super::{corefile_forward, default_policy, read_files};
use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::input::resolv_conf::NAMESERVER;
use crate::observed::resolv_file::ResolvFile;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/no-nameserver",
    title: "The node has no nameserver",
    severity: Severity::Warning,
    summary: "The node's resolv.conf names no nameserver, so CoreDNS cannot start.",
    explanation: indoc! {"
        CoreDNS forwards outside names to the servers in this file, and exits if there are none. The
        whole cluster then has no DNS, even for Services. A node without outside DNS needs a Corefile
        without that `forward`.
    "},
    faulty: Example::of("search corp.example.com\noptions edns0\n"),
    sound: Example::of("nameserver 192.0.2.53\n"),
    suspect: Some(Suspect::Upstream),
    upstream: "CoreDNS: `HostPortOrFile` in `plugin/pkg/parse`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let message = match default_policy(model) {
        _ if model.effective.forwards_to_node => {
            "The node's resolv.conf names no nameserver. CoreDNS has nowhere to forward to and exits, so \
             pods have no DNS."
        }
        Some(_) => {
            "The node's resolv.conf names no nameserver, so pods with `dnsPolicy: Default` have no DNS."
        }
        None => return,
    };
    for (_, file) in read_files(model).filter(|(_, file)| !file.is_partial && !tries_to_name_one(file)) {
        let place = file.first_word();
        findings
            .add(&RULE, place.clone(), message)
            .help("Add a `nameserver` line, or point the kubelet's `resolvConf` at a file that has one.")
            .related(corefile_forward(model), "CoreDNS forwards to the servers in that file")
            .related(default_policy(model), "This pod gets none either");
    }
}

/// A line that is meant as one, but is not read so, is reported for what is wrong with it.
fn tries_to_name_one(file: &ResolvFile) -> bool {
    let lines = file.lines.iter().chain(&file.hidden_line);
    let mut words = lines.flat_map(|line| line.values.iter().chain([&line.keyword]));
    words.any(|word| word.text.eq_ignore_ascii_case(NAMESERVER))
}
