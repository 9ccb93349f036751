use indoc::indoc;

use crate::base::wording::list;
use crate::base::{Example, Findings, Rule, Severity};
use crate::cluster::UPLINK_PATH;
use crate::dns::{STUB_ADDRESS, Unread};
use crate::model::Node;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/not-read",
    title: "The kubelet reads another file",
    severity: Severity::Info,
    summary: "The kubelet does not read this resolv.conf, so it was not checked further.",
    explanation: indoc! {"
        The kubelet's `resolvConf` names another file, or the installer supplies its own. Nothing in
        this one reaches pods.

        Some installers discard the node's file whole if one nameserver is loopback or link-local,
        and fall back to public resolvers. Private names then fail in pods, so that is a warning.
        systemd-resolved's stub is the exception, since its list of real servers is tried next.
    "},
    faulty: Example::of(
        "$ cat /etc/resolv.conf\nnameserver 192.0.2.53\n$ kubelet --resolv-conf=/etc/kubelet.resolv\n",
    ),
    sound: Example::of("nameserver 192.0.2.53\n"),
    upstream: "kubelet: `getDNSConfig` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let mut is_read = vec![false; model.observed.resolv_files.len()];
    for file in model.nodes.iter().flat_map(|node| &node.resolv.read) {
        is_read[file.index] = true;
    }
    let unread = model.nodes.iter().flat_map(|node| node.resolv.unread.iter().map(move |file| (node, file)));
    for (node, unread) in unread.filter(|(_, file)| !is_read[file.index]) {
        let file = &model.observed.resolv_files[unread.index];

        let place =
            unread.culprit.as_ref().and_then(|server| server.place.as_ref()).unwrap_or(file.first_word());
        let (severity, effect) = effect(unread, node);
        let message = format!("The kubelet does not use this file, because {}. {effect}", unread.because);
        let finding = findings.add(&RULE, place.clone(), message).severity(severity);
        finding.related(unread.setting.as_ref(), "What it reads instead");
        if severity == Severity::Warning {
            finding.help(
                "List only routable nameservers, or set the installer's `resolv-conf` to a file that does.",
            );
        }
    }
}

fn effect(unread: &Unread, node: &Node) -> (Severity, String) {
    if !unread.is_replaced {
        return (Severity::Info, "Nothing in it reaches pods.".to_owned());
    }
    let servers = node.resolv.lists.iter().flat_map(|lists| &lists.nameservers);
    let fallback = list(servers.map(|server| &server.value), "and");
    match &unread.culprit {
        Some(server) if server.value == STUB_ADDRESS => (
            Severity::Info,
            format!("`{UPLINK_PATH}` is tried next, and failing that outside names go to {fallback}."),
        ),
        _ => (
            Severity::Warning,
            format!("Pods lose its search domains, and outside names go to {fallback} instead."),
        ),
    }
}
