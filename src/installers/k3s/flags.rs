//! The flags that bear on networking, DNS and certificates, and one node's values for them.

use super::K3S;
use crate::base::{Place, Token, names};
use crate::input::is_blank;

/// In the order of `NAMES`. Those up to `Disable` exist only on a server.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Flag {
    ClusterCidr,
    ServiceCidr,
    ClusterDns,
    ClusterDomain,
    TlsSan,
    AdvertiseAddress,
    ApiServerArg,
    ControllerManagerArg,
    Disable,
    NodeIp,
    NodeExternalIp,
    NodeName,
    ResolvConf,
    KubeletArg,
    Server,
}

const NAMES: [(Flag, &str); 15] = [
    (Flag::ClusterCidr, "cluster-cidr"),
    (Flag::ServiceCidr, "service-cidr"),
    (Flag::ClusterDns, "cluster-dns"),
    (Flag::ClusterDomain, "cluster-domain"),
    (Flag::TlsSan, "tls-san"),
    (Flag::AdvertiseAddress, "advertise-address"),
    (Flag::ApiServerArg, "kube-apiserver-arg"),
    (Flag::ControllerManagerArg, "kube-controller-manager-arg"),
    (Flag::Disable, "disable"),
    (Flag::NodeIp, "node-ip"),
    (Flag::NodeExternalIp, "node-external-ip"),
    (Flag::NodeName, "node-name"),
    (Flag::ResolvConf, "resolv-conf"),
    (Flag::KubeletArg, "kubelet-arg"),
    (Flag::Server, "server"),
];

/// What kubeadm and Kubernetes call the same settings.
const FOREIGN_NAMES: [(Flag, &str); 9] = [
    (Flag::ClusterCidr, "pod-cidr"),
    (Flag::ClusterCidr, "pod-network-cidr"),
    (Flag::ClusterCidr, "pod-subnet"),
    (Flag::ServiceCidr, "service-cluster-ip-range"),
    (Flag::ServiceCidr, "service-subnet"),
    (Flag::ClusterDomain, "dns-domain"),
    (Flag::ClusterDomain, "service-dns-domain"),
    (Flag::TlsSan, "apiserver-cert-extra-sans"),
    (Flag::TlsSan, "cert-sans"),
];

impl Flag {
    pub fn named(name: &str, program: &str) -> Option<Flag> {
        match name {
            "i" => Some(Flag::NodeIp),
            "s" => Some(Flag::Server),
            "kube-controller-arg" if program == K3S => Some(Flag::ControllerManagerArg),
            _ => NAMES.iter().find(|(_, known)| *known == name).map(|(flag, _)| *flag),
        }
    }

    /// The flag that an unknown name was plainly meant as. Other unknown names may well be real.
    pub fn meant_by(name: &str) -> Option<Flag> {
        let known = || NAMES.iter().chain(&FOREIGN_NAMES);
        let meant = names::closest(name, &mut known().map(|(_, name)| *name))?;
        known().find(|(_, name)| *name == meant).map(|(flag, _)| *flag)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn is_for_servers(self) -> bool {
        self <= Flag::Disable
    }

    /// Each item is parsed as an address or a CIDR, even an empty one.
    pub fn lists_addresses(self) -> bool {
        self <= Flag::ClusterDns || matches!(self, Flag::NodeIp | Flag::NodeExternalIp)
    }
}

/// From the one that shows most of the cluster to the one that shows least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum NodeRole {
    FirstServer,
    /// It must repeat the first server's ranges and domain, so its defaults are the cluster's too.
    JoiningServer,
    /// It gets the ranges and the domain from a server.
    Agent,
}

#[derive(Default)]
pub struct Flags {
    /// Blanks included, by `Flag`.
    values: [Vec<Token>; NAMES.len()],
    /// The lists that take the place of those in earlier files, rather than adding to them.
    replaces: [bool; NAMES.len()],
    /// Whether it is an agent, where a subcommand or a key of servers settles that.
    pub is_agent: Option<bool>,
    /// A command line has had its say, so a further one is another node's.
    pub has_command_flags: bool,
    /// More may be set than the input shows.
    pub is_partial: bool,
    /// Where to point for a flag that is not there, and the dashes that it would have.
    pub anchor: Option<(Place, &'static str)>,
}

impl Flags {
    pub fn push(&mut self, flag: Flag, value: Token) {
        self.values[flag as usize].push(value);
    }

    pub fn start_afresh(&mut self, flag: Flag) {
        self.values[flag as usize].clear();
        self.replaces[flag as usize] = true;
    }

    pub fn merge(&mut self, later: Flags) {
        for ((values, more), replaces) in self.values.iter_mut().zip(later.values).zip(later.replaces) {
            if replaces {
                values.clear();
            }
            values.extend(more);
        }
        self.has_command_flags |= later.has_command_flags;
        self.is_partial |= later.is_partial;
        self.is_agent = later.is_agent.or(self.is_agent);
        self.anchor = self.anchor.take().or(later.anchor);
    }

    /// What an agent's file says of the servers' settings is never in force.
    pub fn forget_server_values(&mut self) {
        self.values[..=Flag::Disable as usize].fill(Vec::new());
    }

    /// Only around a whole value, and not around the commas in it.
    pub fn trim_lists(&mut self) {
        for (flag, _) in NAMES.into_iter().filter(|(flag, _)| flag.lists_addresses() || *flag == Flag::TlsSan)
        {
            for value in &mut self.values[flag as usize] {
                let end = value.text.trim_end().len();
                *value = value.part(end - value.text.trim().len()..end);
            }
        }
    }

    pub fn role(&self) -> NodeRole {
        match (self.is_agent, self.values(Flag::Server).is_empty()) {
            (Some(true), _) | (None, false) => NodeRole::Agent,
            (_, true) => NodeRole::FirstServer,
            (_, false) => NodeRole::JoiningServer,
        }
    }

    pub fn values(&self, flag: Flag) -> &[Token] {
        &self.values[flag as usize]
    }

    /// The items of a list, which may also be joined with commas. Spaces are not trimmed.
    pub fn list(&self, flag: Flag) -> Vec<Token> {
        self.values(flag).iter().flat_map(|value| value.split(',')).collect()
    }

    /// The value of a flag that has only one.
    pub fn last(&self, flag: Flag) -> Option<Token> {
        self.values(flag).last().filter(|value| !value.text.is_empty() && !is_blank(&value.text)).cloned()
    }

    /// Known not to be given, so that its default applies.
    pub fn is_unset(&self, flag: Flag) -> bool {
        let comes_from_server = flag.is_for_servers() && self.role() == NodeRole::Agent;
        self.values(flag).is_empty() && !self.is_partial && !comes_from_server
    }

    pub fn place_of_missing(&self, flag: Flag) -> Place {
        let (anchor, dashes) = self.anchor.clone().unwrap_or_default();
        Place::named(anchor.span, &[dashes, flag.name()].concat())
    }
}
