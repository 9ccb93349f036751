//! The kubelet's settings, put together from every piece that shows some.

use crate::base::Sourced;
use crate::cluster::{Cluster, DEFAULT_DOMAIN, Kubelet, ResolvSource, address_in};
use crate::observed::Observed;
use crate::observed::kubelet::overlaid;

/// What the input states or implies. What it leaves open stays `None`.
pub fn settings(cluster: Option<&Cluster>, observed: &Observed) -> Kubelet {
    let installed = cluster.map(|cluster| &cluster.kubelet);
    let mut kubelet = overlaid(installed, &observed.kubelets);
    if let Some(mut shown) = observed.resolv_files.iter().find_map(|file| file.shown_kubelet()) {
        shown.overlay(&kubelet);
        kubelet = Kubelet { label: kubelet.label, ..shown };
    }
    if cluster.is_none_or(|cluster| !cluster.has_installer) {
        apply_defaults(&mut kubelet, observed);
    }
    kubelet
}

/// With no installer to fill them in, what a whole configuration omits is unset.
fn apply_defaults(kubelet: &mut Kubelet, observed: &Observed) {
    let Some(whole) = observed.kubelets.iter().find(|seen| seen.is_whole) else { return };
    let [lacks_servers, lacks_domain, lacks_path] =
        std::array::from_fn(|setting| observed.kubelets.iter().all(|seen| !seen.mentions[setting]));
    let default = |value: &str, because: &'static str| Sourced {
        place: whole.settings.place.clone(),
        ..Sourced::default(value.to_owned(), because)
    };
    if lacks_servers {
        kubelet.cluster_dns.get_or_insert_default();
    }
    if lacks_domain {
        kubelet
            .cluster_domain
            .get_or_insert(default("", "The kubelet has no cluster domain unless it is given one."));
    }
    if lacks_path {
        let path = default("/etc/resolv.conf", "The kubelet's default, as `resolvConf` is not set.");
        kubelet.resolv_conf.get_or_insert(ResolvSource::Path(path));
    }
}

/// `clusterDNS` and `clusterDomain`, with the likeliest values standing in for unknown ones.
pub struct Wiring {
    pub servers: Vec<Sourced<String>>,
    pub domain: Sourced<String>,
}

pub fn wiring(kubelet: &Kubelet, cluster: Option<&Cluster>, observed: &Observed) -> Wiring {
    let domain = || {
        let domain = cluster.map_or(DEFAULT_DOMAIN, |cluster| &cluster.domain.value);
        Sourced::assumed(domain.to_owned(), "The input does not show the kubelet's `clusterDomain`.")
    };
    Wiring {
        servers: kubelet.cluster_dns.clone().unwrap_or_else(|| vec![likely_server(cluster, observed)]),
        domain: kubelet.cluster_domain.clone().unwrap_or_else(domain),
    }
}

fn likely_server(cluster: Option<&Cluster>, observed: &Observed) -> Sourced<String> {
    let pasted = observed.dns_services().next();
    let pasted = pasted.and_then(|service| service.cluster_ips.first());
    let derived = cluster.and_then(|cluster| {
        cluster.dns_service_ips.first().cloned().or_else(|| address_in(cluster.service_ranges.first()?, 10))
    });
    let (address, because) = match (pasted.or(derived.as_ref()), cluster) {
        (Some(address), _) => {
            (address.value.to_string(), "The kubelet is assumed to point at the DNS Service.")
        }
        (None, Some(_)) => {
            ("<cluster-dns>".to_owned(), "It stands for the DNS Service's address, which is not known.")
        }
        (None, None) => (
            "10.96.0.10".to_owned(),
            "The input does not show the kubelet's `clusterDNS`; this is the usual one.",
        ),
    };
    Sourced::assumed(address, because)
}
