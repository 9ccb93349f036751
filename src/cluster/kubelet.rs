//! The kubelet's settings that shape a pod's DNS.

use std::net::IpAddr;

use crate::base::{Place, Sourced, Text};

/// The file in which systemd-resolved lists the real servers.
pub const UPLINK_PATH: &str = "/run/systemd/resolve/resolv.conf";

/// `None` is "not known". A setting that is known to be unset is `Some`, and empty.
#[derive(Clone, Debug, Default)]
pub struct Kubelet {
    /// Which nodes it runs on, where that matters: "the control plane's kubelet".
    pub label: Option<Text>,
    /// Its document or command line.
    pub place: Option<Place>,
    /// As written. The kubelet skips an entry that is no address.
    pub cluster_dns: Option<Vec<Sourced<String>>>,
    pub cluster_domain: Option<Sourced<String>>,
    pub resolv_conf: Option<ResolvSource>,
    /// Stands in for the search line of the node's file.
    pub search_override: Option<Sourced<Vec<String>>>,
    /// Loopback servers in the node's file are swapped for an address that pods can reach.
    pub replaces_loopback: bool,
    /// The `ExpandedDNSConfig` feature gate.
    pub expanded_dns_config: Option<bool>,
    pub node_ip: Option<Sourced<IpAddr>>,
}

/// Where the kubelet gets the node's DNS settings.
#[derive(Clone, Debug, PartialEq)]
pub enum ResolvSource {
    /// The file at this path. The empty path means that none is read.
    Path(Sourced<String>),
    /// A file that the installer writes, whatever the host's own says.
    Written(ResolvLists),
    /// The first of these files that has servers, all of them global unicast or `tolerated`.
    FirstRoutable { paths: &'static [&'static str], tolerated: Vec<IpAddr>, fallback: ResolvLists },
}

/// The three lists of a resolv.conf.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResolvLists {
    pub nameservers: Vec<Sourced<String>>,
    pub searches: Vec<Sourced<String>>,
    pub options: Vec<Sourced<String>>,
}

impl Kubelet {
    /// The usual wiring: pods are sent to these addresses, and search this domain.
    pub fn pointing_at(addresses: &[Sourced<IpAddr>], domain: &Sourced<String>) -> Kubelet {
        let server = |address: &Sourced<IpAddr>| {
            address.derive(
                address.value.to_string(),
                format!("The installer gives the kubelet this as `clusterDNS`. {}", address.because),
            )
        };
        Kubelet {
            cluster_dns: (!addresses.is_empty()).then(|| addresses.iter().map(server).collect()),
            cluster_domain: Some(domain.clone()),
            ..Kubelet::default()
        }
    }

    /// Only the settings that it does not have from `base`.
    pub fn difference_from(&self, base: &Kubelet) -> Kubelet {
        fn own<T: Clone + PartialEq>(setting: &Option<T>, base: &Option<T>) -> Option<T> {
            if setting == base { None } else { setting.clone() }
        }
        Kubelet {
            cluster_dns: own(&self.cluster_dns, &base.cluster_dns),
            cluster_domain: own(&self.cluster_domain, &base.cluster_domain),
            resolv_conf: own(&self.resolv_conf, &base.resolv_conf),
            ..self.clone()
        }
    }

    /// Takes over every setting that `later` states.
    pub fn overlay(&mut self, later: &Kubelet) {
        fn take<T: Clone>(setting: &mut Option<T>, later: &Option<T>) {
            if later.is_some() {
                setting.clone_from(later);
            }
        }
        take(&mut self.place, &later.place);
        take(&mut self.cluster_dns, &later.cluster_dns);
        take(&mut self.cluster_domain, &later.cluster_domain);
        take(&mut self.resolv_conf, &later.resolv_conf);
        take(&mut self.search_override, &later.search_override);
        take(&mut self.expanded_dns_config, &later.expanded_dns_config);
        take(&mut self.node_ip, &later.node_ip);
        self.replaces_loopback |= later.replaces_loopback;
    }
}
