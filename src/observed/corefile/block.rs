//! One server block, with each plugin in its own field, since their written order does not matter.

use std::collections::BTreeMap;
use std::net::IpAddr;

use super::loader::Loader;
use super::options::{self, Line};
use super::plugin_names;
use super::plugins::{Acl, Forward, Hosts, Kubernetes, Rewrite, Template, ZoneFile};
use super::rules::{DUPLICATE, INVALID_SETTING, MISREAD, SYNTAX};
use super::values::seconds;
use super::zones::{Zones, split_port};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Place, Token, among, sorted_by};
use crate::input::corefile::plugins::{self, Releases};
use crate::input::corefile::{Directive, is_placeholder};

/// A query meets no more plugins than this in one block, nor lines in one plugin.
pub const MOST_RULES: usize = 1_000;

const ONCE_TO_A_BLOCK: &str =
    "kubernetes hosts cache errors ready loop prometheus dnssec grpc nsid pprof tsig view";
/// These take no part in answering, so a block with nothing else refuses its names.
const BESIDE_THE_CHAIN: &str = "root bind debug health ready reload pprof timeouts tls multisocket on";
/// These answer their zones from data that the input cannot show.
const BACKENDS: &str = "route53 azure clouddns k8s_external auto secondary etcd nomad";
/// These may change any reply.
const UNMODELLED: &str = "dns64 view erratic whoami";

#[derive(Default)]
pub struct Block {
    pub zones: Zones,
    /// The addresses that `bind` names. `None` stands for a placeholder or a network interface.
    pub binds: Vec<Option<IpAddr>>,
    pub has_handlers: bool,
    /// Its plugins were pasted without it, and it is taken to be the root block.
    pub is_loose: bool,
    pub acls: Vec<Acl>,
    pub rewrites: Vec<Rewrite>,
    pub autopath: Option<(Place, Zones)>,
    pub templates: Vec<Template>,
    pub hosts: Option<Hosts>,
    pub kubernetes: Option<Kubernetes>,
    pub files: Vec<ZoneFile>,
    /// Plugins that answer these zones from outside data.
    pub backends: Vec<(Token, Zones)>,
    /// `grpc` comes after every `forward`.
    pub forwards: Vec<Forward>,
    /// The first plugin whose effect on a reply is not modelled.
    pub unmodelled: Option<Token>,
    pub has_view: bool,
    /// The `loop` plugin.
    pub loop_check: Option<Place>,
    /// The ports of `health`, `ready` and `prometheus`. `None` where a placeholder stands.
    pub http_ports: Vec<Option<u16>>,
}

impl Block {
    pub fn read(directives: &[Directive], zones: Zones, loader: &mut Loader) -> Block {
        let mut block = Block { zones, ..Block::default() };
        let mut first_uses = BTreeMap::new();
        for directive in directives {
            if !plugin_names::check(directive, loader) || !check_stray(directive, loader) {
                continue;
            }
            let name = directive.name.text();
            match first_uses.get(name) {
                Some(first) if !loader.is_cut => check_repeat(first, directive, loader),
                Some(_) => {}
                None => {
                    first_uses.insert(name, directive.line());
                }
            }
            let lines = options::read(directive, loader);
            block.has_handlers |= !among(BESIDE_THE_CHAIN, name);
            block.add(directive, &lines, loader);
            if lines.len() > MOST_RULES && name != "hosts" {
                block.unmodelled.get_or_insert_with(|| directive.name.token.clone());
            }
        }
        if let Some(extra) = directives.get(MOST_RULES) {
            block.unmodelled.get_or_insert_with(|| extra.name.token.clone());
        }
        block.forwards = sorted_by(block.forwards, |a, b| a.is_grpc.cmp(&b.is_grpc));
        block
    }

    fn add(&mut self, directive: &Directive, lines: &[Line], loader: &mut Loader) {
        let (name, arguments, zones) = (directive.name.text(), &directive.arguments[..], &self.zones);
        match name {
            "acl" => self.acls.push(Acl::read(directive, lines, zones, loader)),
            "rewrite" => self.rewrites.extend(Rewrite::read(directive, loader)),
            "template" => self.templates.extend(Template::read(directive, lines, zones, loader)),
            "hosts" => self.hosts = Some(Hosts::read(directive, lines, zones, loader)),
            "kubernetes" => self.kubernetes = Some(Kubernetes::read(directive, lines, zones)),
            "file" => self.files.extend(ZoneFile::read(directive, lines, zones, loader)),
            "forward" | "proxy" | "grpc" => self.forwards.extend(Forward::read(directive, lines, loader)),
            "autopath" => match arguments.split_last() {
                Some((source, own)) if source.is("@kubernetes") => {
                    self.autopath = Some((directive.line(), Zones::of(own, zones)));
                }
                _ => self.unmodelled = Some(directive.name.token.clone()),
            },
            "bind" => {
                self.binds
                    .extend(arguments.iter().map(|word| net::parse_ip(word.text(), LeadingZeros::Refused)));
            }
            "cache" => check_cache(directive, loader),
            "loop" => self.loop_check = Some(directive.line()),
            "health" | "ready" | "prometheus" => self.http_ports.push(match (arguments.first(), name) {
                (Some(address), _) if is_placeholder(address.text()) => None,
                (Some(address), _) => Some(split_port(address.text()).1),
                (None, "health") => Some(8080),
                (None, "ready") => Some(8181),
                (None, _) => Some(9153),
            }),
            _ if among(BACKENDS, name) && lines.iter().all(|line| !line.name.is("fallthrough")) => {
                let mut own = arguments.to_vec();
                for word in &mut own {
                    // The clouds' plugins write a zone with its account, parted by colons.
                    let mut parts = word.text().split(':');
                    word.token.text = parts.find(|part| part.contains('.')).unwrap_or("").to_owned();
                }
                self.backends.push((directive.name.token.clone(), Zones::of(&own, zones)));
            }
            _ if among(BACKENDS, name) || among(UNMODELLED, name) || plugins::releases(name).is_none() => {
                self.has_view |= name == "view";
                self.unmodelled.get_or_insert_with(|| directive.name.token.clone());
            }
            _ => {}
        }
    }
}

fn check_repeat(first: &Place, directive: &Directive, loader: &mut Loader) {
    let name = directive.name.text();
    if among(ONCE_TO_A_BLOCK, name) {
        let fault = format!("This block has `{name}` twice");
        loader.refuse_twice(first, &directive.line(), &fault).help(match name {
            "hosts" => "Merge their entries, or give the new ones a server block for their own zone.",
            "kubernetes" => "Name both domains on one `kubernetes` line.",
            _ => "Keep one of them.",
        });
    } else if name == "forward" {
        loader.check_release(
            &DUPLICATE,
            directive.line(),
            "A second `forward` in a block",
            Releases::Since(9, 4),
        );
    }
}

/// CoreDNS takes such a word for another use of the same plugin. Tells whether there is none.
fn check_stray(directive: &Directive, loader: &mut Loader) -> bool {
    let Some(stray) = &directive.stray else { return true };
    let name = quote(directive.name.text());
    let (fault, help) = if stray.is("{") {
        (format!("This brace is not on the line of {name}"), "Move it to the end of that line.")
    } else {
        (format!("{} follows the closing brace of {name}", quote(stray.text())), "Give it a line of its own.")
    };
    let takes_any_words = among("log acl reload", directive.name.text())
        || (directive.name.is("health") && !stray.is("{"))
        || plugins::releases(directive.name.text()).is_none();
    if takes_any_words {
        loader
            .findings
            .add(&MISREAD, stray.place(), format!("{fault}, so what it starts is ignored."))
            .help(help);
    } else if !loader.is_cut {
        loader.refuse(&SYNTAX, stray.place(), &fault).help(help);
    }
    takes_any_words || loader.is_cut
}

/// Its first argument is a number of seconds, or else a zone.
fn check_cache(directive: &Directive, loader: &mut Loader) {
    let Some(first) = directive.arguments.first() else { return };
    if first.text().parse::<i64>().is_ok_and(|ttl| ttl <= 0) {
        loader
            .refuse(&INVALID_SETTING, first.place(), "`cache` takes 1 second or more")
            .help("To turn the cache off, remove the plugin.");
    } else if let Some(seconds) = seconds(first.text()).filter(|&seconds| seconds > 0) {
        let message = format!("`cache` takes {} for a zone, so nothing is cached.", quote(first.text()));
        loader
            .misread(first, message)
            .suggest(&seconds.to_string(), first.token.replace(&seconds.to_string()));
    }
}
