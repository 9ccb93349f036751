//! A Service object, and the refusals that need nothing but the object.

use std::net::IpAddr;

use super::{Service, ports, usual_namespace};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Place, Sourced, Token, Version, names};
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::input::{Piece, Role};
use crate::observed::Context;
use crate::observed::apiserver::{PROGRAM, objects};
use crate::observed::kubectl::Selector;

const HEADLESS: &str = "None";
const FAMILIES: [&str; 2] = ["IPv4", "IPv6"];

pub fn read(piece: &Piece, context: &Context, findings: &mut Findings) -> Option<Service> {
    let object = objects::decode(piece, "Service", context, findings)?;
    findings
        .identify(piece.id, "Service")
        .partial("Its name, type and addresses are checked, and the DNS Service's selector and ports.");
    let version = context.kubernetes.value;
    let zeros = if version.since(1, 36) { LeadingZeros::Refused } else { LeadingZeros::Decimal };
    let validator = &mut Validator::new(PROGRAM, zeros, findings);
    let (name, spec) = (object.at("metadata.name"), object.get("spec"));
    check_name(object, version, validator);
    check_type(spec, validator);

    let cluster_ips = cluster_ips(spec, validator).unwrap_or_default();
    let fault = if is_alias(spec) { None } else { family_fault(spec, &cluster_ips) };
    if let Some((node, why)) = fault {
        validator.invalid_at(node.place(), why);
    }
    let stated = piece.namespace();
    let namespace = stated.as_ref().map_or(usual_namespace(name.str(), context), |stated| &stated.text);
    let needs_ranges = fault.is_none() && !is_alias(spec) && !is_free_of_families(spec);
    // A patch has a kind and a name too, and merges its ports and its selector with the original's.
    let is_whole = !object.tree().is_fragment
        && !piece.from.is_template
        && piece.from.role == Role::Plain
        && spec.get("selector").is_present()
        && spec.get("ports").is_present();
    Some(Service {
        name: name.raw_text().unwrap_or("").to_owned(),
        namespace: namespace.to_owned(),
        place: name.place(),
        cluster_ips: if fault.is_none() { cluster_ips } else { Vec::new() },
        is_headless: spec.get("clusterIP").str() == HEADLESS,
        external_name: if is_alias(spec) { spec.get("externalName").token() } else { None },
        is_live: objects::is_live(piece, object),
        has_dns_port: spec.get("ports").items().any(|port| port.get("port").int() == Some(53)),
        is_namespace_shown: stated.is_some(),
        selector: is_whole.then(|| Selector::of_map(spec.get("selector"))),
        ports: ports::of_manifest(spec.get("ports")),
        shows_all_ports: is_whole,
        required_families: if needs_ranges { required_families(spec) } else { Vec::new() },
    })
}

fn is_alias(spec: Node) -> bool {
    spec.get("type").str() == "ExternalName"
}

/// A headless Service with no selector may name families that the cluster lacks.
fn is_free_of_families(spec: Node) -> bool {
    spec.get("clusterIP").str() == HEADLESS && spec.get("selector").fields().len() == 0
}

fn check_name(object: Node, version: Version, validator: &mut Validator) {
    let name = object.at("metadata.name");
    objects::require_name(object, validator);
    validator.check(object.at("metadata.namespace"), names::label_fault);
    if validator.check(name, names::label_fault) && !version.since(1, 36) {
        validator.check(name, |name| {
            name.starts_with(|first: char| first.is_ascii_digit())
                .then_some("a Service's name starts with a letter")
        });
    }
}

fn check_type(spec: Node, validator: &mut Validator) {
    let (kind, address) = (spec.get("type"), spec.get("clusterIP"));
    validator.one_of(kind, &["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]);
    validator.one_of(spec.get("ipFamilyPolicy"), &["SingleStack", "PreferDualStack", "RequireDualStack"]);
    for family in spec.get("ipFamilies").items() {
        validator.one_of(family, &FAMILIES);
    }
    if is_alias(spec) {
        validator.required(spec.get("externalName"), "it is the name that this Service is an alias of");
        validator.check(spec.get("externalName"), |name| names::subdomain_fault(names::without_root(name)));
        let fields = [address, spec.get("ipFamilies"), spec.get("ipFamilyPolicy")];
        for field in fields.into_iter().filter(|field| field.token().is_some() || field.items().len() > 0) {
            validator.forbidden(field, "an ExternalName Service has no address").help("Remove it.");
        }
    } else if address.str() == HEADLESS && matches!(kind.str(), "NodePort" | "LoadBalancer") {
        validator
            .invalid_at(address.place(), &format!("a {} Service cannot be headless", kind.str()))
            .related(Some(&kind.place()), "The type")
            .help("Remove `clusterIP`, or set `type: ClusterIP`.");
    }
}

/// `None` once one is refused or unknown.
fn cluster_ips(spec: Node, validator: &mut Validator) -> Option<Vec<Sourced<IpAddr>>> {
    let (primary, list) = (spec.get("clusterIP"), spec.get("clusterIPs"));
    let written = written_addresses(primary, list, validator)?;
    if is_alias(spec) {
        return None;
    }
    if primary.str().eq_ignore_ascii_case(HEADLESS) && primary.str() != HEADLESS {
        validator
            .invalid(&primary.token()?, "a headless Service has `None`, and letter case counts")
            .fix("Write `None`", &[primary.set_string(HEADLESS)]);
        return None;
    }
    if written.first()?.text == HEADLESS {
        if written.len() > 1 {
            validator.invalid_at(list.place(), "`None` must be its only item");
        }
        return None;
    }
    written.iter().map(|token| validator.address(token)).collect()
}

/// `clusterIPs` repeats `clusterIP`, and may add one address.
fn written_addresses(primary: Node, list: Node, validator: &mut Validator) -> Option<Vec<Token>> {
    let mut written = list.tokens();
    match (primary.token(), written.first_mut()) {
        (Some(primary), Some(first)) if primary.text != first.text => {
            validator
                .invalid(first, "it must be the same as `clusterIP`")
                .related(Some(&primary.place), "`clusterIP`");
            return None;
        }
        (Some(primary), Some(first)) => *first = primary,
        (Some(primary), None) => written.push(primary),
        (None, Some(_)) if primary.is_unset() => {
            validator
                .forbidden(list, "`clusterIP` is not set")
                .help("Repeat the first address as `clusterIP`.");
            return None;
        }
        (None, _) => {}
    }
    Some(written)
}

fn family_fault<'t>(spec: Node<'t>, addresses: &[Sourced<IpAddr>]) -> Option<(Node<'t>, &'static str)> {
    let families: Vec<&str> = addresses.iter().map(|address| net::family(address.value)).collect();
    let (policy, stated) = (spec.get("ipFamilyPolicy"), spec.get("ipFamilies"));
    let named: Vec<&str> = stated.items().filter_map(Node::text).collect();
    let repeats =
        |families: &[&str]| families.len() > 2 || matches!(families, [first, second] if first == second);
    if repeats(&families) {
        return Some((spec.get("clusterIPs"), "it takes one address, or one of each family"));
    }
    if repeats(&named) {
        return Some((stated, "it names a family twice"));
    }
    let is_single = policy.str() == "SingleStack" || (policy.is_unset() && !is_free_of_families(spec));
    if is_single && families.len().max(named.len()) == 2 {
        return Some((policy, "two families need `PreferDualStack` or `RequireDualStack`"));
    }
    let mut pairs = stated.items().zip(families);
    let (stated, _) =
        pairs.find(|(stated, family)| FAMILIES.contains(&stated.str()) && stated.str() != *family)?;
    Some((stated, "it must be the family of the address at the same position"))
}

fn required_families(spec: Node) -> Vec<(&'static str, Place)> {
    let policy = spec.get("ipFamilyPolicy");
    let demand = |family: &'static str| {
        let named = spec.get("ipFamilies").items().find(|item| item.str() == family);
        let field = if policy.str() == "RequireDualStack" { policy } else { named? };
        Some((family, field.place()))
    };
    FAMILIES.into_iter().filter_map(demand).collect()
}
