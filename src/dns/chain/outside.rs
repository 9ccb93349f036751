//! What is assumed of names outside the cluster, where the request does not say what their server answers.

use super::{Outcome, Records, Reply};
use crate::base::net::{self, LeadingZeros};
use crate::base::{among, names};

/// Public domains that answer for any name below them: with an address spelt in it, or with loopback.
const WILDCARD_SERVICES: [&str; 6] = ["nip.io", "sslip.io", "xip.io", "traefik.me", "localtest.me", "lvh.me"];

/// The top-level domains that most outside names end in.
pub const COMMON_TLDS: [&str; 6] = ["com", "net", "org", "io", "edu", "gov"];

/// With the countries' two letters, the endings that are likelier a domain's than a namespace's.
const OTHER_TLDS: &str = "ai arpa biz cloud corp example google goog home info int internal invalid lan localhost \
    mil online site tech test xyz";

/// Whether a name reads as `service.namespace`, or as a pod's name before that.
pub fn is_short_service_name(name: &str, records: &Records) -> bool {
    let Some((_, last)) = name.rsplit_once('.') else { return false };
    match name.matches('.').count() {
        _ if COMMON_TLDS.contains(&last) => false,
        1 | 2 if records.has_namespace(last) => true,
        1 => last.len() != 2 && !among(OTHER_TLDS, last),
        _ => false,
    }
}

/// `suffix` is the search domain that made this name, if one did. `is_stub` says that the server was
/// chosen for the name's own domain, so that it need not be a public one.
pub fn reply(name: &str, suffix: Option<&str>, is_stub: bool) -> Reply {
    if names::is_within(name, "localhost") {
        let caveat = "That depends on the upstream resolver. Those that follow RFC 6761, such as Unbound \
                      and systemd-resolved, answer every name under `localhost` with loopback. dnsmasq \
                      does not, and then the search goes on.";
        let reply = Reply::assumed(Outcome::Answer, "Assumed to be answered with loopback.");
        return Reply { caveat: Some(caveat), ..reply.with(loopback()) };
    }
    if let Some(service) = wildcard_service(name) {
        let because = format!("`{service}` is a public service that answers for any name below it.");
        return Reply::assumed(Outcome::Answer, because).with(spelt_address(name).into_iter().collect());
    }
    let is_public = name.contains('.') && !name.ends_with(".svc") && !name.ends_with(".local");
    match suffix {
        Some(suffix) if suffix != "." => Reply::assumed(Outcome::Nxdomain, "Assumed not to exist upstream."),
        _ if is_public || is_stub => Reply::assumed(Outcome::Answer, "Assumed to exist outside the cluster."),
        _ => Reply::assumed(Outcome::Nxdomain, "Assumed not to exist outside the cluster."),
    }
}

pub fn wildcard_service(name: &str) -> Option<&'static str> {
    WILDCARD_SERVICES.into_iter().find(|service| names::is_within(name, service))
}

/// In the order in which all three resolvers hand them out.
pub fn loopback() -> Vec<String> {
    vec!["::1".to_owned(), "127.0.0.1".to_owned()]
}

fn spelt_address(name: &str) -> Option<String> {
    let parts: Vec<&str> = name.split(['.', '-']).collect();
    parts
        .windows(4)
        .rev()
        .map(|four| four.join("."))
        .find(|text| net::parse_ip(text, LeadingZeros::Refused).is_some())
}
