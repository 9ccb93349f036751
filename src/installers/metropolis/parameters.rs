//! NodeParameters, or the cluster configuration from inside them, in protobuf text form.

use super::shape::{self, BOOTSTRAP, CONFIGURATION, PARAMETERS};
use super::{METROCTL, NODE, identity};
use crate::base::Findings;
use crate::base::net::LeadingZeros;
use crate::base::wording::list;
use crate::cluster::Cluster;
use crate::fields::{FORBIDDEN, REQUIRED, Validator, subject};
use crate::input::prototext::{self, Field, Parsed, Value};
use crate::input::{Form, Piece};
use crate::installers::shared::{PARTLY_CHECKED, node};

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
    findings.identify(piece.id, "Metropolis node parameters").partial(PARTLY_CHECKED);
    let is_whole = fault.is_none() && !is_elided;
    let validator = &mut Validator::new(METROCTL, LeadingZeros::Refused, findings);
    if let Some(fault) = fault.filter(|fault| !fault.is_at_end || piece.from.in_whole_file) {
        validator
            .refuse(&shape::SYNTAX, fault.span.into(), format!("Expected {} here.", fault.expected))
            .help("Fix this first: what follows was not read.");
    }

    let (holder, configuration) = match root.fields().first().map(|first| first.name.text.as_str()) {
        Some(CONFIGURATION) => (BOOTSTRAP, root.get(CONFIGURATION)),
        Some(first) if prototext::is_configuration_field(first) => (CONFIGURATION, Some(&root)),
        _ => (PARAMETERS, root.get(BOOTSTRAP).and_then(|bootstrap| bootstrap.get(CONFIGURATION))),
    };
    shape::check(&root, holder, validator);
    if let Some((_, register)) = root.get(BOOTSTRAP).zip(root.get("cluster_register")) {
        let message = "`cluster_register` cannot be used with `cluster_bootstrap`: a node does only one.";
        validator.refuse(&FORBIDDEN, register.name.place.clone(), message).help("Keep one of the two.");
    }

    validator.program = Some(NODE);
    match configuration {
        _ if flags_win => {}
        Some(configuration) => read_configuration(configuration, is_whole, cluster, validator),
        None if is_whole && root.get(BOOTSTRAP).is_some() => {
            cluster.name = Some("cluster.internal".to_owned())
        }
        None => {}
    }

    // The node boots with these, and only then finds that it cannot set its network up.
    validator.program = None;
    for network in root.all("network_config") {
        network.all("interface").for_each(|interface| read_interface(interface, cluster, validator));
        for server in network.all("nameserver").filter_map(|server| server.get("ip")?.string()) {
            node::add_nameserver(server, cluster, validator.findings);
        }
    }
}

fn read_configuration(
    configuration: &Field,
    is_whole: bool,
    cluster: &mut Cluster,
    validator: &mut Validator,
) {
    for name in ["cluster_domain", "tpm_mode", "storage_security_policy"] {
        if is_whole && matches!(configuration.value, Value::Message(_)) && configuration.get(name).is_none() {
            let place = configuration.place_of_missing(name);
            let message = format!("{} is missing: a cluster configuration has no defaults.", subject(&place));
            validator.refuse(&REQUIRED, place, message).help("Set it, or leave the whole configuration out.");
        }
    }
    if let Some(domain) = configuration.get("cluster_domain").and_then(Field::string) {
        identity::read(domain, cluster, validator);
    }
    for (name, members) in ENUMERATIONS {
        let Some(Field { value: Value::Word(word), .. }) = configuration.get(name) else { continue };
        let is_numbered = word.text.parse().is_ok_and(|number: usize| (1..=members.len()).contains(&number));
        if !is_numbered && !members.contains(&word.text.as_str()) {
            validator.invalid(word, &format!("it must be {}", list(members, "or")));
        }
    }
}

fn read_interface(interface: &Field, cluster: &mut Cluster, validator: &mut Validator) {
    for address in interface.all("address").filter_map(Field::string) {
        if let Some(link) = node::address_or_range(address, validator) {
            node::add_link(link, cluster);
        }
    }
    for route in interface.all("route") {
        let addresses = route.all("gateway_ip").chain(route.all("source_ip")).filter_map(Field::string);
        addresses.filter(|address| !address.text.is_empty()).for_each(|address| {
            validator.address(address);
        });
    }
}
