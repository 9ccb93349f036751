//! The control plane's URL.

use super::config::{self, Config};
use crate::base::Sourced;
use crate::base::net::{self, LeadingZeros};
use crate::base::url::Url;
use crate::cluster::Cluster;
use crate::fields::{REQUIRED, Validator, subject};
use crate::input::is_blank;

enum Fault {
    Refused(&'static str),
    /// talosctl passes `https://fd00::1`, since `fd00:` is no address.
    ReadAsPort,
}

/// Gives its host, where that is known.
pub fn read(config: &Config, cluster: &mut Cluster, validator: &mut Validator) -> Option<Sourced<String>> {
    let endpoint = config.get(config::ENDPOINT);
    if config.is_unset(config::ENDPOINT) {
        let place = endpoint.place();
        let message = format!("{} is missing: nodes reach the API server there.", subject(&place));
        validator
            .refuse(&REQUIRED, place, message)
            .help("Set it to a URL such as `https://192.168.10.5:6443`.");
    }
    let url = endpoint.text().filter(|url| !url.is_empty() && !url.contains(['<', '*']))?;
    let host = match host_of(url) {
        Ok(host) if is_blank(host) => return None,
        Ok(host) => host,
        Err(fault) => {
            let why = match fault {
                Fault::Refused(why) => why,
                Fault::ReadAsPort => "without brackets, the end of an IPv6 address is read as the port",
            };
            // A URL may hold a password, so it is not shown.
            let finding = validator.invalid_at(endpoint.place(), why);
            finding.help("Write it as `https://HOST:6443`, with an IPv6 address in brackets.");
            if let Fault::ReadAsPort = fault {
                finding.rejected_by = None;
            }
            let mended = ["https://", url].concat();
            if !url.contains(['/', '@']) && host_of(&mended).is_ok() {
                finding.fix("Add `https://`", &[endpoint.set_string(&mended)]);
            }
            return None;
        }
    };
    if let Some(address) = net::parse_ip(host, LeadingZeros::Refused) {
        cluster.add_address("the endpoint", &Sourced::set(address, endpoint.place()));
    }
    Some(Sourced::set(host.to_owned(), endpoint.place()).because("The host of the control plane's endpoint."))
}

/// Any scheme will do, and the port is optional.
fn host_of(url: &str) -> Result<&str, Fault> {
    let (host, port) =
        Url::split(url).ok_or(Fault::Refused("it has no scheme, so it is no URL"))?.host_and_port();
    if !port.is_empty() && !port.parse::<u16>().is_ok_and(|port| port > 0) {
        return Err(Fault::Refused("its port must be a number from 1 to 65535"));
    }
    match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) if address.contains(':') => Ok(address),
        Some(_) => Err(Fault::Refused("only an IPv6 address may be in brackets")),
        None if host.contains(':') => Err(match net::parse_ip(host, LeadingZeros::Refused) {
            Some(_) => Fault::Refused("an IPv6 address must be in brackets"),
            None => Fault::ReadAsPort,
        }),
        None if host.is_empty() => Err(Fault::Refused("it has no host")),
        None if host.contains([' ', '{', '}', '\\', '[']) => {
            Err(Fault::Refused("its host is neither a name nor an address"))
        }
        None => Ok(host),
    }
}
