//! What a Corefile serves and where it forwards.

use std::net::IpAddr;

use super::{Context, Observed, Reader};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Place, Token, names};
use crate::input::corefile::{self, Block, Plugin};
use crate::input::{Form, Piece, is_blank};

pub static READER: Reader = Reader { read, rules: &[] };

pub const DNS_PORT: u16 = 53;

#[derive(Default)]
pub struct Corefile {
    pub place: Place,
    /// The `forward` that sends outside names to the servers in CoreDNS's own resolv.conf, if any.
    pub forwards_to_resolv_conf: Option<Place>,
    /// The first line of the `kubernetes` plugin.
    pub kubernetes: Option<Place>,
    /// The zones that have Service names, in canonical form. The root zone is `""`.
    pub cluster_zones: Vec<Token>,
    /// A placeholder stands among those zones.
    pub has_unknown_zones: bool,
    /// Further domains that are answered in some way: rewritten, or forwarded on their own.
    pub other_zones: Vec<String>,
    pub forwards: Vec<Forward>,
    /// It listens on chosen addresses only, as a cache on the node's own network does.
    pub binds_addresses: bool,
    /// Nothing is cut out of it, and it is no addition to another Corefile.
    pub is_whole: bool,
}

pub struct Forward {
    pub place: Place,
    /// In canonical form. `""` stands for every name that nothing else answers.
    pub zone: String,
    pub upstreams: Vec<Token>,
}

impl Corefile {
    pub fn has_root_forward(&self) -> bool {
        self.forwards.iter().any(|forward| forward.zone.is_empty())
    }

    fn add_block(&mut self, block: &Block) {
        let mut zones = Vec::new();
        for key in &block.keys {
            let (host, _) = split_port(key.text.trim_end_matches(','));
            zones.push(Token::new(&names::canonical(host), key.place.clone()));
        }
        // A block's plugins see only the block's own zones. The first stands for them in messages.
        let scope = if zones.iter().any(|zone| zone.text.is_empty()) { None } else { zones.first() };
        let scope = scope.map_or(String::new(), |zone| zone.text.clone());
        for plugin in &block.plugins {
            match plugin.name.text.as_str() {
                "kubernetes" => self.add_kubernetes(plugin, &mut zones),
                "forward" | "proxy" => self.add_forward(plugin, &scope),
                "rewrite" => self.other_zones.extend(plugin.arguments.iter().filter_map(rewritten_domain)),
                "bind" => self.binds_addresses = true,
                "import" => self.is_whole = false,
                _ => {}
            }
        }
        self.other_zones.extend(zones.into_iter().map(|zone| zone.text).filter(|zone| !zone.is_empty()));
    }

    /// With no zones of its own the plugin takes those of its block.
    fn add_kubernetes(&mut self, plugin: &Plugin, block_zones: &mut Vec<Token>) {
        self.kubernetes.get_or_insert_with(|| plugin.name.place.clone());
        let inherited = std::mem::take(block_zones);
        let zones = if plugin.arguments.is_empty() { &inherited } else { &plugin.arguments };
        self.has_unknown_zones |= zones.is_empty() || zones.iter().any(|zone| is_placeholder(&zone.text));
        for zone in zones.iter().filter(|zone| !is_placeholder(&zone.text)) {
            let name = names::canonical(&zone.text);
            if !name.ends_with(".arpa") && !name.contains('/') {
                self.cluster_zones.push(Token::new(&name, zone.place.clone()));
            }
        }
    }

    fn add_forward(&mut self, plugin: &Plugin, scope: &str) {
        let Some((from, upstreams)) = plugin.arguments.split_first() else { return };
        let zone = if from.text == "." { scope.to_owned() } else { names::canonical(&from.text) };
        let place = Place::from(plugin.name.place.span.to(upstreams.last().unwrap_or(from).place.span));
        if zone.is_empty() && upstreams.iter().any(|upstream| upstream.text == "/etc/resolv.conf") {
            self.forwards_to_resolv_conf.get_or_insert_with(|| place.clone());
        }
        self.forwards.push(Forward { place, zone, upstreams: upstreams.to_vec() });
    }
}

/// The address and port of an upstream such as `192.0.2.1`, `[::1]:5353` or `tls://9.9.9.9`.
pub fn endpoint(upstream: &str) -> Option<(IpAddr, u16)> {
    let (host, port) = split_port(upstream);
    Some((net::parse_ip(host.trim_matches(['[', ']']), LeadingZeros::Refused)?, port))
}

/// A blank, a variable, or a word in capitals that an installer's script replaces.
pub fn is_placeholder(word: &str) -> bool {
    is_blank(word)
        || word.contains(['{', '}', '$', '%'])
        || (word.bytes().any(|byte| byte.is_ascii_uppercase()) && !word.contains(['.', ':']))
}

fn read(piece: &Piece, _: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some(text) = piece.text_of(Form::Corefile) else { return };
    let syntax = corefile::parse(text);
    let first_line =
        text.text().lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let mut corefile = Corefile {
        place: first_line.map_or_else(|| piece.span.into(), |line| text.token(line).place),
        is_whole: !syntax.is_partial
            && !piece.from.is_cut
            && piece.from.config_map_key.as_deref().is_none_or(|key| key == "Corefile"),
        ..Corefile::default()
    };
    syntax.blocks.iter().for_each(|block| corefile.add_block(block));
    findings
        .identify(piece.id, "Corefile")
        .partial("Its zones and upstreams are checked, but not its other plugins.");
    observed.corefiles.push(corefile);
}

fn split_port(text: &str) -> (&str, u16) {
    let (scheme, rest) = text.split_once("://").unwrap_or(("dns", text));
    let usual = if scheme == "tls" { 853 } else { DNS_PORT };
    net::split_port(rest).map_or((rest, usual), |(host, port)| (host, port.parse().unwrap_or(usual)))
}

/// The domain that an argument of `rewrite` ends in, be it a suffix or a pattern.
fn rewritten_domain(argument: &Token) -> Option<String> {
    let plain = argument.text.replace('\\', "");
    let tail =
        plain.trim_end_matches(['$', '?', '.']).rsplit([')', '}', '*']).next()?.trim_start_matches('.');
    let domain = tail.rsplit("svc.").next()?;
    domain.contains('.').then(|| names::canonical(domain))
}
