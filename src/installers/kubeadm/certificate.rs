//! The names and addresses that kubeadm puts in the API server's certificate.

use std::net::{IpAddr, Ipv4Addr};

use super::config::{Config, Setting};
use super::forms;
use super::rules::MISREAD_ADDRESS;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Findings, Sourced, Token};
use crate::cluster::Cluster;
use crate::cluster::change_policy::Reissue;
use crate::fields::Validator;
use crate::input::is_blank;
use crate::installers::shared::{Value, place_of, token};

const REISSUE_STEPS: &str = "On each control plane node, move `apiserver.crt` and `apiserver.key` out of `/etc/kubernetes/pki`, run \
    `kubeadm init phase certs apiserver --config kubeadm.yaml`, and restart the API server. kubeadm keeps a \
    certificate that is still there, and `kubeadm certs renew` copies the old names.";

/// Adds the SANs, and gives the advertise address where the input settles it.
pub fn derive(config: &Config, cluster: &mut Cluster, validator: &mut Validator) -> Option<Sourced<IpAddr>> {
    cluster.reissue_steps = REISSUE_STEPS;
    cluster.on_change.reissue = Reissue::ByHand;
    cluster.extra_sans_field = "apiServer.certSANs";
    cluster.add_service_name_sans();
    cluster.add_service_address_san();
    node_name(&config.node_name, cluster, validator);
    let advertised =
        config.advertise_address.value().and_then(|value| advertise_address(&token(value), validator));
    match &advertised {
        Some(address) => {
            cluster.add_address_san(address, "The address that the API server advertises.");
            cluster.add_address("the advertise address", address);
        }
        None => cluster.runtime_sans.push("the control plane node's address".into()),
    }
    if let Some(endpoint) = config.control_plane_endpoint.value() {
        control_plane_endpoint(endpoint, cluster, validator);
    }
    for san in config.cert_sans.values().iter().filter(|san| !is_blank(&san.value)) {
        extra_san(san, cluster, validator);
    }
    if matches!(config.cert_sans, Setting::Unknown)
        || matches!(config.control_plane_endpoint, Setting::Unknown)
    {
        cluster.runtime_sans.push("any endpoint or extra SAN that the input does not show".into());
    }
    advertised
}

/// `None` also for `0.0.0.0`, which kubeadm replaces with the address of the default route's interface.
pub fn advertise_address(value: &Token, validator: &mut Validator) -> Option<Sourced<IpAddr>> {
    let address = validator.address(value).filter(|address| !address.value.is_unspecified())?;
    let why = match address.value {
        ip if ip.is_loopback() => "no other machine can reach a loopback address",
        ip if net::is_link_local(ip) => "it is link-local",
        ip if ip.is_multicast() || ip == Ipv4Addr::BROADCAST => "it is not the address of one machine",
        _ => return Some(address),
    };
    validator.invalid(value, why).help("Use an address of this node that the other nodes can reach.");
    None
}

fn node_name(setting: &Setting, cluster: &mut Cluster, validator: &mut Validator) {
    let Some(name) = setting.value() else {
        return cluster.runtime_sans.push("the control plane node's name".into());
    };
    match forms::node_name_fault(&name.value) {
        Some(why) => {
            validator.invalid(&token(name), why);
        }
        None => cluster.add_san(name.with(forms::node_name(&name.value)).because("The node's name.")),
    }
}

fn control_plane_endpoint(endpoint: &Value, cluster: &mut Cluster, validator: &mut Validator) {
    if forms::split_host_port(&endpoint.value).is_some_and(|(host, _)| is_blank(host)) {
        return cluster.runtime_sans.push("the host of the control plane endpoint".into());
    }
    let host = match forms::endpoint_host(&endpoint.value) {
        Ok(host) => host,
        Err(why) => {
            validator.invalid(&token(endpoint), why);
            return;
        }
    };
    warn_if_misread(endpoint, host, validator.findings);
    let san = endpoint.with(host.to_owned()).because("The host of the control plane endpoint.");
    cluster.on_change.endpoint = Some(san.clone());
    cluster.add_host_san(san, LeadingZeros::Decimal);
    if let Some(address) = net::parse_ip(host, LeadingZeros::Decimal) {
        cluster.add_address("the control plane endpoint", &endpoint.with(address));
    }
}

fn extra_san(san: &Value, cluster: &mut Cluster, validator: &mut Validator) {
    let name = san.value.to_ascii_lowercase();
    if let Some(why) = forms::san_fault(&name) {
        validator.invalid(&token(san), why);
        return;
    }
    warn_if_misread(san, &name, validator.findings);
    cluster.add_host_san(san.with(name), LeadingZeros::Decimal);
}

/// A host that passes, but not as what it was plainly meant to be.
fn warn_if_misread(value: &Value, host: &str, findings: &mut Findings) {
    let is_address = net::parse_ip(host, LeadingZeros::Decimal).is_some();
    let is_numeric = host.contains('.') && host.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let (outcome, help) = if is_numeric && !is_address {
        ("is no IP address, so the certificate gets it as a DNS name", "Write four numbers from 0 to 255.")
    } else if is_address && host == value.value && host.ends_with(":6443") {
        (
            "is read as one IPv6 address, with the port as its last group",
            "Write `[address]:6443` for an endpoint.",
        )
    } else {
        return;
    };
    findings.add(&MISREAD_ADDRESS, place_of(value), format!("{} {outcome}.", quote(host))).help(help);
}
