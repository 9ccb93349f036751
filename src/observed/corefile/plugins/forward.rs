//! `forward ZONE UPSTREAMS...`, and `grpc`, which has the same form.

use std::net::IpAddr;

use super::{has, values};
use crate::base::wording::quote;
use crate::base::{Origin, Place, Token, Version, names};
use crate::input::corefile::{Directive, Word, is_placeholder};
use crate::observed::corefile::loader::Loader;
use crate::observed::corefile::options::Line;
use crate::observed::corefile::rules::{INVALID_SETTING, NO_UPSTREAM};
use crate::observed::corefile::zones::{Zones, endpoint, split_port};

const RESOLV_CONF: &str = "/etc/resolv.conf";
const MOST_UPSTREAMS: usize = 15;
pub const FORWARD_HELP: &str = "Use `forward . /etc/resolv.conf` for the node's nameservers, or list addresses, with spaces between them.";

pub struct Forward {
    pub place: Place,
    pub is_grpc: bool,
    pub is_imported: bool,
    /// It holds one.
    pub zone: Zones,
    pub except: Zones,
    pub upstreams: Vec<Upstream>,
    /// Otherwise any upstream may be asked first.
    pub is_sequential: bool,
    /// The replies, such as `NXDOMAIN`, that are handed to the next `forward`.
    pub next: Vec<String>,
    /// The replies after which its next upstream is asked.
    pub failover: Vec<String>,
}

#[derive(Clone)]
pub struct Upstream {
    pub word: Token,
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Address(IpAddr, u16),
    /// Those of the node's resolv.conf.
    NodeServers,
    /// The node-local cache's placeholder for the way to CoreDNS.
    ClusterDns,
    Unknown,
}

impl Forward {
    pub fn read(directive: &Directive, lines: &[Line], loader: &mut Loader) -> Option<Forward> {
        let (from, to) = directive.arguments.split_at(directive.arguments.len().min(1));
        let lacks_zone = from.iter().any(|word| endpoint(word.text()).is_some() || word.is(RESOLV_CONF));
        let add_zone = [directive.name.append(" .")];
        if to.is_empty() {
            if lacks_zone {
                let fault = "`forward` takes a zone first, and then its upstreams";
                loader.refuse(&NO_UPSTREAM, directive.line(), fault).fix("Forward all names", &add_zone);
            } else if !loader.is_cut && from.iter().all(|word| !is_placeholder(word.text())) {
                loader
                    .refuse(&NO_UPSTREAM, directive.line(), "This `forward` names no upstream")
                    .help(FORWARD_HELP);
            }
            return None;
        }
        if lacks_zone {
            let message =
                format!("`forward` takes {} for its zone, so no name is forwarded.", quote(from[0].text()));
            loader.misread(&from[0], message).fix("Forward all names", &add_zone);
        }
        if let Some(extra) = to.get(MOST_UPSTREAMS) {
            loader.refuse(&INVALID_SETTING, extra.place(), "`forward` takes at most 15 upstreams");
        }
        let codes = |option| {
            values(lines, option).iter().take(32).map(|code| code.text().to_ascii_uppercase()).collect()
        };
        let mut next: Vec<String> = codes("next");
        if has(lines, "next_on_nodata") {
            next.push("NODATA".to_owned());
        }
        let except: Vec<Word> = values(lines, "except").into_iter().cloned().collect();
        Some(Forward {
            place: directive.line(),
            is_grpc: directive.name.is("grpc"),
            is_imported: directive.name.is_imported(),
            zone: Zones::of(from, &Zones::root()),
            except: Zones::of(&except, &Zones::default()),
            upstreams: to.iter().take(MOST_UPSTREAMS).map(|word| upstream(word, loader)).collect(),
            is_sequential: values(lines, "policy").last().is_some_and(|policy| policy.is("sequential")),
            next,
            failover: codes("failover"),
        })
    }

    /// In canonical form. `""` stands for every name of its block.
    pub fn zone_name(&self) -> &str {
        self.zone.iter().next().map_or("", |(zone, _)| zone)
    }

    pub fn takes(&self, name: &str, cluster_domain: &str) -> bool {
        self.zone.find(name, cluster_domain).is_some() && self.except.find(name, cluster_domain).is_none()
    }
}

fn upstream(word: &Word, loader: &mut Loader) -> Upstream {
    let target = match (word.text(), endpoint(word.text())) {
        (_, Some((address, port))) => Target::Address(address, port),
        (RESOLV_CONF | "__PILLAR__UPSTREAM__SERVERS__", _) => Target::NodeServers,
        ("__PILLAR__CLUSTER__DNS__", _) => Target::ClusterDns,
        (text, _) if is_placeholder(text) => Target::Unknown,
        _ => {
            check_named(word, loader);
            Target::Unknown
        }
    };
    Upstream { word: word.token.clone(), target }
}

/// A path, a host name, or neither.
fn check_named(word: &Word, loader: &mut Loader) {
    let text = word.text();
    let fault = format!("The upstream {} is neither an address nor a file", quote(text));
    if names::closest(text, &mut [RESOLV_CONF].into_iter()).is_some() {
        loader
            .refuse(&NO_UPSTREAM, word.place(), &fault)
            .suggest(RESOLV_CONF, word.token.replace(RESOLV_CONF));
        return;
    }
    if text.starts_with(['/', '.']) || text.ends_with(".conf") || text.starts_with("unix://") {
        return;
    }
    let (host, _) = split_port(text);
    let is_host_name =
        host.chars().all(names::is_host_character) && host.bytes().any(|byte| byte.is_ascii_alphabetic());
    let looks_names_up = loader.release() >= Version::new(1, 14, 4);
    if !is_host_name || (!looks_names_up && loader.build.release.origin != Origin::Assumed) {
        loader.refuse(&NO_UPSTREAM, word.place(), &fault).help(FORWARD_HELP);
    } else if !looks_names_up {
        let message = format!("{fault}, so CoreDNS does not start unless it is 1.14.4 or later.");
        loader.findings.add(&NO_UPSTREAM, word.place(), message).help(FORWARD_HELP);
    }
}
