//! What cluster DNS answers under the cluster domain, as far as the input shows.

use std::net::IpAddr;

use super::{COMMON_TLDS, Outcome, Reply};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Index, Set, Sourced, Version, names};
use crate::cluster::{Cluster, namespaces};
use crate::dns::Pod;
use crate::observed::Observed;
use crate::observed::service::Service;

pub struct Records {
    /// The zone that cluster DNS serves, which need not be the one that pods search.
    domain: String,
    namespaces: Set,
    /// From `name.namespace` to a position in `replies`.
    services: Index,
    replies: Vec<Reply>,
}

impl Records {
    pub fn new(
        cluster: Option<&Cluster>,
        domain: &str,
        observed: &Observed,
        pods: &[Pod],
        kubernetes: Version,
    ) -> Records {
        let mut records = Records {
            domain: domain.to_owned(),
            namespaces: Set::default(),
            services: Index::new(),
            replies: Vec::new(),
        };
        let system = namespaces::system_namespaces(kubernetes);
        let system = system.iter().map(|namespace| namespace.name);
        let declared =
            observed.namespaces.iter().filter(|used| used.exists()).map(|namespace| &*namespace.name.text);
        for namespace in system.chain(declared).chain(pods.iter().map(|pod| &*pod.namespace)) {
            records.namespaces.insert(namespace.to_owned());
        }
        let api_address = cluster.and_then(Cluster::api_service_ip);
        records.add("kubernetes", "default", answer("The API server's Service.", api_address.as_slice()));
        if let Some(cluster) = cluster.filter(|cluster| !cluster.dns_service_ips.is_empty()) {
            records.add(
                cluster.dns_service_name,
                "kube-system",
                answer("The DNS Service.", &cluster.dns_service_ips),
            );
        }
        for service in &observed.services {
            records.add(&service.name, &service.namespace, reply_of(service));
        }
        records
    }

    fn add(&mut self, name: &str, namespace: &str, reply: Reply) {
        self.namespaces.insert(namespace.to_owned());
        self.services.insert(format!("{name}.{namespace}"), self.replies.len());
        self.replies.push(reply);
    }

    /// `None` for a name that has nothing to do with the cluster.
    pub fn reply(&self, name: &str, asks_cluster: bool, searched: &str) -> Option<Reply> {
        let Some(below) = name.strip_suffix(&self.domain).filter(|_| names::is_within(name, &self.domain))
        else {
            return self.reply_outside(name, asks_cluster, searched);
        };
        if !asks_cluster {
            return Some(Reply::assumed(Outcome::Nxdomain, "This pod does not ask cluster DNS."));
        }
        let labels: Vec<&str> = below.split_terminator('.').collect();
        Some(match labels[..] {
            [.., namespace, "svc" | "pod"] if labels.len() <= 4 && !self.namespaces.contains(namespace) => {
                Reply::assumed(
                    Outcome::Nxdomain,
                    format!("The input shows no namespace {}.", quote(namespace)),
                )
            }
            [] | ["svc" | "pod"] | [_, "svc" | "pod"] => {
                Reply::known(Outcome::Nodata, "It exists in the cluster, but has no address.")
            }
            [service, namespace, "svc"] => self.service(service, namespace).cloned().unwrap_or_else(|| {
                Reply::assumed(
                    Outcome::Nxdomain,
                    format!("The input shows no Service {} in {}.", quote(service), quote(namespace)),
                )
            }),
            [_, service, namespace, "svc"] if self.service(service, namespace).is_some() => {
                Reply::assumed(Outcome::Answer, "It is taken to be one of the Service's pods.")
            }
            [dashed, _, "pod"] => spelt_address(dashed).map_or_else(no_such_name, |address| {
                Reply::known(Outcome::Answer, "Cluster DNS reads the address from the name.")
                    .with(vec![address.to_string()])
            }),
            _ => no_such_name(),
        })
    }

    /// For a name outside the cluster domain that is nevertheless meant for the cluster.
    fn reply_outside(&self, name: &str, asks_cluster: bool, searched: &str) -> Option<Reply> {
        let is_public = COMMON_TLDS.iter().any(|domain| names::is_within(name, domain));
        let because = if self.services.contains_key(name) && !is_public {
            "A Service's short name is assumed not to exist as it is written.".to_owned()
        } else if asks_cluster && !searched.is_empty() && names::is_within(name, searched) {
            format!("Cluster DNS serves {}, not this domain.", quote(&self.domain))
        } else {
            return None;
        };
        Some(Reply::assumed(Outcome::Nxdomain, because))
    }

    fn service(&self, name: &str, namespace: &str) -> Option<&Reply> {
        self.replies.get(*self.services.get(&format!("{name}.{namespace}"))?)
    }
}

fn reply_of(service: &Service) -> Reply {
    match &service.external_name {
        Some(target) => Reply::assumed(
            Outcome::Answer,
            format!("A Service that stands for {}, which is assumed to exist.", quote(&target.text)),
        ),
        None if service.is_headless => Reply::assumed(
            Outcome::Answer,
            "A headless Service: the addresses of its ready pods, if it has any.",
        ),
        None => answer("A Service of the input.", &service.cluster_ips),
    }
}

fn answer(what: &'static str, addresses: &[Sourced<IpAddr>]) -> Reply {
    if addresses.is_empty() {
        return Reply::known(Outcome::Answer, format!("{what} The input does not show its address."));
    }
    Reply::known(Outcome::Answer, what)
        .with(addresses.iter().map(|address| address.value.to_string()).collect())
}

fn no_such_name() -> Reply {
    Reply::known(Outcome::Nxdomain, "No such name in the cluster.")
}

fn spelt_address(label: &str) -> Option<IpAddr> {
    [".", ":"]
        .into_iter()
        .find_map(|separator| net::parse_ip(&label.replace('-', separator), LeadingZeros::Refused))
}
