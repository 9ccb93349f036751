//! k3s, and RKE2, which takes these options from it unchanged. A node's settings are flags, whether
//! they stand in `config.yaml` or on a command line.

mod addresses;
mod ansible;
mod backports;
mod certificate;
mod command;
mod config;
mod dns;
mod flags;
mod nodes;
mod on_change;
mod ranges;
mod release;
mod script;
mod vocabulary;

use indoc::indoc;

use self::flags::{Flag, Flags};
use super::shared::overrides;
use super::{Claim, Input, Installer, Signs, Tool};
use crate::base::net::LeadingZeros;
use crate::base::{Example, Findings, Rule, Severity, Token};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::Piece;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(K3S), Tool { id: RKE2, title: "RKE2" }],
    programs: &[K3S, RKE2],
    signs: Signs {
        keys: &[
            config::SIGNS[0].1,
            config::SIGNS[1].1,
            config::SIGNS[2].1,
            config::SIGNS[3].1,
            ansible::KEYS,
        ],
        common_keys: "server token disable cni profile vars api_endpoint apiserver_endpoint",
        paths: "k3s rke2",
        loader,
        ..Signs::NONE
    },
    claim,
    read,
    rules: &[&script::VARIABLE_MISSES_SCRIPT, &IGNORED_SETTING],
    extra_sans_field: "tls-san",
    ..Installer::BARE
};

const K3S: &str = "k3s";
const RKE2: &str = "rke2";

static IGNORED_SETTING: Rule = Rule {
    id: "k3s/ignored-setting",
    title: "Setting is ignored",
    severity: Severity::Warning,
    summary: "A setting is written where k3s or RKE2 does not read it.",
    explanation: indoc! {"
        The node starts without the setting, and nothing says so. These are the usual ways:

        - A word that belongs to no flag, such as the `true` in `--cluster-init true`. The flags after it
          are lost too. Before 1.31.8 and 1.32.4 they were lost only if the word followed a switch.
        - Arguments or `RKE2_` variables for RKE2's install script, which passes none on.
        - `config.yml` for `config.yaml`, or a drop-in whose name does not end in `.yaml` or `.yml`.
        - `K3S_EXEC` for `INSTALL_K3S_EXEC`, or `disable: coredns` for RKE2's `rke2-coredns`.
    "},
    faulty: Example::of("k3s server --cluster-init true --service-cidr 10.96.0.0/16\n"),
    sound: Example::of("k3s server --cluster-init --service-cidr 10.96.0.0/16\n"),
    has_fix: true,
    ..Rule::usual()
};

/// A role's variables are loaded by Ansible, and not by the program.
fn loader(text: &str, path: &str) -> Option<&'static str> {
    if ansible::KEYS.split_whitespace().any(|name| text.contains(name)) {
        return None;
    }
    Some(if path.contains(RKE2) { RKE2 } else { K3S })
}

fn claim(piece: &Piece) -> Option<Claim> {
    if let Some(line) = piece.command() {
        return command::program(line).map(|_| Claim::default());
    }
    if ansible::program(piece).is_some() {
        let singleton = ansible::states_cluster(piece).then_some("Ansible variables");
        return Some(Claim { singleton, ..Claim::default() });
    }
    if !config::is_config(piece) {
        return None;
    }
    // Only one server starts a cluster. The others name it in `server`.
    let root = piece.document()?.root();
    let starts_cluster = root.get("cluster-init").is_true() && !root.get("server").is_present();
    Some(Claim { singleton: starts_cluster.then_some("first server"), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let program = release::program(input, findings);
    let validator = &mut Validator::new(program, LeadingZeros::Refused, findings);
    let version = release::version(program, input);
    let blank = || Cluster::new(program, version.clone(), version.clone(), input.own[0].span.into());
    let mut clusters = nodes::read(input, program, version.value, validator)
        .into_iter()
        .map(|node| derive(&node, blank(), validator));
    let mut cluster = clusters.next()?;
    // Further nodes are judged too, but add only their addresses.
    clusters.for_each(|mut other| cluster.networks.append(&mut other.networks));
    Some(cluster)
}

/// For an installer that runs `k3s server` with these words. `is_partial` tells that there may be more.
pub(super) fn derive_server(
    words: &[Token],
    is_partial: bool,
    mut cluster: Cluster,
    findings: &mut Findings,
) -> Cluster {
    let validator = &mut Validator::new(K3S, LeadingZeros::Refused, findings);
    // The release of k3s is that of its Kubernetes.
    let own_release = std::mem::replace(&mut cluster.tool_version, cluster.kubernetes_version.clone());
    let mut flags = command::read_server(words, cluster.tool_version.value, validator);
    flags.is_partial |= is_partial;
    flags.anchor = Some((cluster.place.clone(), "--"));
    if backports::NEW_FLAG_PARSER.is_in(cluster.tool_version.value) {
        flags.trim_lists();
    }
    Cluster { tool_version: own_release, ..derive(&flags, cluster, validator) }
}

fn derive(flags: &Flags, mut cluster: Cluster, validator: &mut Validator) -> Cluster {
    let addresses = addresses::NodeAddresses::read(flags, &mut cluster, validator);
    ranges::read(flags, &addresses, &mut cluster, validator);
    dns::read(flags, &mut cluster, validator);
    certificate::read(flags, &addresses, &mut cluster);
    on_change::fill(&mut cluster);
    let components = [Flag::ApiServerArg, Flag::ControllerManagerArg, Flag::KubeletArg];
    overrides::apply(
        components.map(|flag| overrides::of_list(flags.values(flag))),
        &mut cluster,
        validator.findings,
    );
    cluster
}
