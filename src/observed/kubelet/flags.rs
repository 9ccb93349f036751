//! The kubelet's flags, from a command line, a systemd unit or `ps`.

use super::{EXPANDED_DNS_CONFIG, Layer, Mentions, SeenKubelet};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Findings, Sourced, Token, names};
use crate::cluster::{Kubelet, ResolvSource};
use crate::fields::UNKNOWN_KEY;
use crate::input::{CommandLine, Piece, is_blank};

const FLAGS: [&str; 3] = ["--cluster-dns", "--cluster-domain", "--resolv-conf"];

pub fn read(piece: &Piece, findings: &mut Findings) -> Option<SeenKubelet> {
    let command = piece.command().filter(|command| is_kubelets(command))?;
    let is_whole = !command.is_partial
        && !command.program().is_empty()
        && ["--config", "--config-dir"].iter().all(|flag| command.flag(flag).is_none());
    let reading = findings.identify(piece.id, "kubelet flags");
    if !is_whole {
        reading.partial("Further settings may be in a file or a variable.");
    }
    misspelt_flags(command, findings);
    let [cluster_dns, cluster_domain, resolv_conf] =
        FLAGS.map(|flag| values(command, flag).iter().any(|value| !value.text.is_empty()));
    Some(SeenKubelet {
        settings: settings(command),
        is_whole,
        layer: Layer::Flags,
        mentions: Mentions { cluster_dns, cluster_domain, resolv_conf },
        ..SeenKubelet::default()
    })
}

fn is_kubelets(command: &CommandLine) -> bool {
    let is_setting =
        |word: &Token| word.text.starts_with("--") && !["--version", "--help"].contains(&&*word.text);
    match command.program() {
        "kubelet" | "kubelet.exe" => command.words.iter().any(is_setting),
        "" => FLAGS.iter().any(|flag| !values(command, flag).is_empty()),
        _ => false,
    }
}

/// Only what the flags state.
pub fn settings(command: &CommandLine) -> Kubelet {
    let [servers, domain, path] = FLAGS.map(|flag| values(command, flag));
    let last =
        |mut values: Vec<Token>| values.pop().filter(|value| !is_blank(&value.text)).map(Sourced::from);
    let servers: Vec<_> = items(servers).into_iter().map(Sourced::from).collect();
    let gates = items(values(command, "--feature-gates"));
    let gate = gates.iter().rev().find_map(|gate| gate.text.trim().strip_prefix(EXPANDED_DNS_CONFIG));
    let node_ip = items(values(command, "--node-ip")).into_iter().next();
    Kubelet {
        place: Some(command.span().into()),
        cluster_dns: (!servers.is_empty()).then_some(servers),
        cluster_domain: last(domain),
        resolv_conf: last(path).map(ResolvSource::Path),
        expanded_dns_config: gate.map(|value| value.eq_ignore_ascii_case("=true")),
        node_ip: node_ip.and_then(|token| {
            Some(Sourced::set(net::parse_ip(&token.text, LeadingZeros::Decimal)?, token.place))
        }),
        ..Kubelet::default()
    }
}

/// The kubelet takes an underscore for a hyphen in a flag's name.
fn values(command: &CommandLine, flag: &str) -> Vec<Token> {
    let mut values = command.values(flag);
    values.extend(command.values(&format!("--{}", flag[2..].replace('-', "_"))));
    values
}

/// A list flag may be repeated, and holds items between commas.
fn items(values: Vec<Token>) -> Vec<Token> {
    let parts = values.iter().filter(|value| !value.text.is_empty()).flat_map(|value| value.split(','));
    parts.filter(|item| !is_blank(&item.text)).collect()
}

fn misspelt_flags(command: &CommandLine, findings: &mut Findings) {
    for word in command.words.iter().filter(|word| word.text.starts_with("--")) {
        let flag = word.name();
        let meant = names::closest(&flag.text, &mut FLAGS.into_iter());
        let Some(meant) = meant.filter(|meant| *meant != flag.text.replace('_', "-")) else { continue };
        let message = format!("The kubelet has no flag {}, and does not start with it.", quote(&flag.text));
        let rename = flag.replace(meant);
        findings.add(&UNKNOWN_KEY, flag.place, message).suggest(meant, rename);
    }
}
