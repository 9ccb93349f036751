//! A fixed Service address that another Service has.

use std::collections::BTreeMap;
use std::net::IpAddr;

use indoc::indoc;

use super::with_service;
use crate::base::wording::quote;
use crate::base::{Findings, Place, Rule, Severity};
use crate::observed::apiserver::PROGRAM;
use crate::observed::service::Service;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "service/address-taken",
    title: "Service IP is taken",
    severity: Severity::Error,
    summary: "A Service asks for an address that another one has.",
    explanation: indoc! {"
        Each address belongs to one Service. The first of the primary CIDR is always the API
        Service's, and the installer gives one to the DNS Service. Whichever Service is created
        second is refused. `kubectl apply --dry-run=server` does not notice this.
    "},
    faulty: with_service!("clusterIP: 10.96.0.10"),
    sound: with_service!("clusterIP: 10.96.0.80"),
    upstream: "kube-apiserver: `allocIPs` in `pkg/registry/core/service/storage`",
    ..Rule::usual()
};

const API: &str = "the API Service";
const DNS: &str = "the DNS Service";

/// Who has each address so far.
#[derive(Default)]
struct Holders {
    by_address: BTreeMap<IpAddr, usize>,
    list: Vec<(String, Option<Place>)>,
}

fn run(model: &Model, findings: &mut Findings) {
    let mut holders = Holders::default();
    let api = model
        .cluster
        .as_ref()
        .and_then(|cluster| cluster.api_service_ip())
        .filter(|address| !address.is_assumed());
    if let Some(api) = api {
        holders.claim(api.value, API, &api.place);
    }
    let services = &model.observed.services;
    for service in services.iter().filter(|service| service.is_live) {
        service.cluster_ips.iter().for_each(|ip| {
            holders.claim(ip.value, &title(service), &ip.place);
        });
    }
    if !model.effective.is_dns_service_pasted {
        check_dns_service(model, &mut holders, findings);
    }
    for service in services.iter().filter(|service| !service.is_live) {
        check_new_service(service, &mut holders, findings);
    }
}

/// The one that the installer will create.
fn check_dns_service(model: &Model, holders: &mut Holders, findings: &mut Findings) {
    for address in &model.effective.dns_addresses {
        let is_apis =
            holders.claim(address.value, DNS, &address.place).is_some_and(|(holder, _)| holder == API);
        if is_apis {
            let message = format!(
                "The DNS Service cannot be created at `{}`, which {API} has. The cluster will have no DNS.",
                address.value
            );
            findings
                .add(&RULE, address.place.clone().unwrap_or_default(), message)
                .unless_refused_here()
                .help("Choose another address, such as the CIDR's tenth.");
        }
    }
}

fn check_new_service(service: &Service, holders: &mut Holders, findings: &mut Findings) {
    for address in &service.cluster_ips {
        let Some((holder, place)) = holders.claim(address.value, &title(service), &address.place) else {
            continue;
        };
        let message = format!(
            "The Service {} cannot have `{}`, because {holder} has it.",
            quote(&service.name),
            address.value
        );
        findings
            .add(&RULE, address.place.clone().unwrap_or_default(), message)
            .rejected_by(PROGRAM)
            .unless_refused_here()
            .related(place.as_ref(), format!("The address of {holder}"))
            .help("Choose a free address, or leave it to the API server.");
    }
}

impl Holders {
    /// Gives the earlier holder, if that is someone else.
    fn claim(
        &mut self,
        address: IpAddr,
        title: &str,
        place: &Option<Place>,
    ) -> Option<&(String, Option<Place>)> {
        let position = *self.by_address.entry(address).or_insert(self.list.len());
        if position == self.list.len() {
            self.list.push((title.to_owned(), place.clone()));
        }
        self.list.get(position).filter(|(holder, _)| holder != title)
    }
}

/// The same Service has the same title, so that a manifest does not clash with what it created.
fn title(service: &Service) -> String {
    match service {
        _ if service.is_api() => API.to_owned(),
        _ if service.is_cluster_dns() => DNS.to_owned(),
        _ => format!("the Service {}", quote(&service.full_name())),
    }
}
