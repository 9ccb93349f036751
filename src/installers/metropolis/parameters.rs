//! NodeParameters, or the cluster configuration from inside them, in protobuf text form.

use indoc::indoc;

use super::shape::{self, BOOTSTRAP, CONFIGURATION, PARAMETERS};
use super::{METROCTL, NODE, identity};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Rule, Severity, Sourced};
use crate::cluster::{Cluster, Network, NetworkRole};
use crate::fields::{FORBIDDEN, Judge, REQUIRED, subject};
use crate::input::prototext::{self, Field, Parsed, Value};
use crate::input::{Form, Piece};

pub static NAMESERVER_SKIPPED: Rule = Rule {
    id: "metropolis/nameserver-skipped",
    severity: Severity::Warning,
    summary: "A node's nameserver is not a bare address, so it is skipped.",
    explanation: indoc! {"
        The node's DNS server forwards outside names to each `nameserver.ip`, always on port 53. A host
        name, a port or a prefix length makes it log the entry and go on without it. If no entry is
        left and DHCP gives none, outside names do not resolve on the node or in its pods.
    "},
    faulty: Example::of("network_config {\n  nameserver { ip: \"192.168.40.2:53\" }\n}\n"),
    sound: Example::of("network_config {\n  nameserver { ip: \"192.168.40.2\" }\n}\n"),
};

/// The members of each enumeration, in the order of their numbers from 1.
const ENUMERATIONS: [(&str, &[&str]); 2] = [
    ("tpm_mode", &["TPM_MODE_REQUIRED", "TPM_MODE_BEST_EFFORT", "TPM_MODE_DISABLED"]),
    (
        "storage_security_policy",
        &[
            "STORAGE_SECURITY_POLICY_PERMISSIVE",
            "STORAGE_SECURITY_POLICY_NEEDS_ENCRYPTION",
            "STORAGE_SECURITY_POLICY_NEEDS_ENCRYPTION_AND_AUTHENTICATION",
            "STORAGE_SECURITY_POLICY_NEEDS_INSECURE",
        ],
    ),
];

/// With `flags_win`, the file goes to metroctl, which keeps only its network settings.
pub fn read(piece: &Piece, flags_win: bool, cluster: &mut Cluster, findings: &mut Findings) {
    let Some(text) = piece.text_of(Form::ProtoText) else { return };
    let Parsed { root, fault, is_elided } = prototext::parse(text, shape::REPEATED);
    findings.took(piece.id, "Metropolis node parameters").partial(
        "The cluster's domain, addresses and nameservers are checked; devices, keys and labels are not.",
    );
    let is_whole = fault.is_none() && !is_elided;
    let judge = &mut Judge::new(METROCTL, LeadingZeros::Refused, findings);
    if let Some(fault) = fault.filter(|fault| !fault.is_at_end || piece.from.in_whole_file) {
        judge
            .refuse(&shape::SYNTAX, fault.span.into(), format!("Expected {} here.", fault.expected))
            .help("Mend this first: what follows was not read.");
    }

    let (holder, configuration) = match root.fields().first().map(|first| first.name.text.as_str()) {
        Some(CONFIGURATION) => (BOOTSTRAP, root.get(CONFIGURATION)),
        Some(first) if prototext::is_configuration_field(first) => (CONFIGURATION, Some(&root)),
        _ => (PARAMETERS, root.get(BOOTSTRAP).and_then(|bootstrap| bootstrap.get(CONFIGURATION))),
    };
    shape::check(&root, holder, judge);
    if let Some((_, register)) = root.get(BOOTSTRAP).zip(root.get("cluster_register")) {
        let message = "`cluster_register` cannot stand beside `cluster_bootstrap`: a node does only one.";
        judge.refuse(&FORBIDDEN, register.name.place.clone(), message).help("Keep one of the two.");
    }

    judge.program = Some(NODE);
    match configuration {
        _ if flags_win => {}
        Some(configuration) => read_configuration(configuration, is_whole, cluster, judge),
        None if is_whole && root.get(BOOTSTRAP).is_some() => {
            cluster.name = Some("cluster.internal".to_owned())
        }
        None => {}
    }

    // The node boots with these, and only then finds that it cannot set its network up.
    judge.program = None;
    for network in root.all("network_config") {
        network.all("interface").for_each(|interface| read_interface(interface, cluster, judge));
        network.all("nameserver").for_each(|server| read_nameserver(server, cluster, judge.findings));
    }
}

fn read_configuration(configuration: &Field, is_whole: bool, cluster: &mut Cluster, judge: &mut Judge) {
    for name in ["cluster_domain", "tpm_mode", "storage_security_policy"] {
        if is_whole && matches!(configuration.value, Value::Message(_)) && configuration.get(name).is_none() {
            let place = configuration.place_of_missing(name);
            let message = format!("{} is missing: a cluster configuration has no defaults.", subject(&place));
            judge.refuse(&REQUIRED, place, message).help("Set it, or leave the whole configuration out.");
        }
    }
    if let Some(domain) = configuration.get("cluster_domain").and_then(Field::string) {
        identity::read(domain, cluster, judge);
    }
    for (name, members) in ENUMERATIONS {
        let Some(Field { value: Value::Word(word), .. }) = configuration.get(name) else { continue };
        let is_numbered = word.text.parse().is_ok_and(|number: usize| (1..=members.len()).contains(&number));
        if !is_numbered && !members.contains(&word.text.as_str()) {
            judge.invalid(word, &format!("it must be {}", list(members, "or")));
        }
    }
}

fn read_interface(interface: &Field, cluster: &mut Cluster, judge: &mut Judge) {
    for address in interface.all("address").filter_map(Field::string) {
        cluster.networks.extend(if address.text.contains('/') {
            judge.cidr(address).map(|range| Network::new(NetworkRole::Network, "the node's network", range))
        } else {
            judge.address(address).map(|address| Network::address("the node's address", &address))
        });
    }
    for route in interface.all("route") {
        let addresses = route.all("gateway_ip").chain(route.all("source_ip")).filter_map(Field::string);
        addresses.filter(|address| !address.text.is_empty()).for_each(|address| _ = judge.address(address));
    }
}

fn read_nameserver(server: &Field, cluster: &mut Cluster, findings: &mut Findings) {
    let Some(ip) = server.get("ip").and_then(Field::string) else { return };
    if let Some(address) = net::parse_ip(&ip.text, LeadingZeros::Refused) {
        let address = Sourced::set(address, ip.place.clone());
        cluster.networks.push(Network::address("the node's nameserver", &address));
        return;
    }
    let message = format!("{} is not a bare IP address, so the node skips this nameserver.", quote(&ip.text));
    let finding = findings.add(&NAMESERVER_SKIPPED, ip.place.clone(), message);
    finding.help("Write the address alone. The port is always 53.");
    let host = ip.text.strip_suffix(":53").unwrap_or("").trim_matches(['[', ']']);
    if net::parse_ip(host, LeadingZeros::Refused).is_some() {
        finding.fix("Remove the port", &[ip.replace(host)]);
    }
}
