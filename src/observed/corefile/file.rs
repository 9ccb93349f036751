//! One loaded Corefile.

use super::block::Block;
use super::deployment::Build;
use super::listeners::Listeners;
use super::loader::Loader;
use super::mounts::Mounts;
use super::plugins::Target;
use super::rules::MISREAD;
use super::zones::{self, DNS_PORT};
use crate::base::{Findings, Place, Token, Version, names, net, set_of, sorted_by};
use crate::input::corefile::{Fault, Syntax};

#[derive(Default)]
pub struct Corefile {
    /// Its first line.
    pub place: Place,
    pub role: CorefileRole,
    /// It is in the ConfigMap that installers give to cluster DNS.
    pub is_installed: bool,
    pub blocks: Vec<Block>,
    pub listeners: Listeners,
    pub release: Option<Version>,
    /// Where CoreDNS gives up loading it.
    pub refusal: Option<Place>,
    /// All that it holds was read, its imports too, and it is no addition to another Corefile.
    pub is_whole: bool,
    /// Lines may be missing from the text itself.
    pub is_cut: bool,
    pub is_template: bool,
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
    has_root_forward: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CorefileRole {
    #[default]
    ClusterDns,
    NodeCache,
    /// Server blocks that are meant for cluster DNS, without the rest of its Corefile.
    Addition,
    /// That of some other DNS server.
    Other,
}

impl Corefile {
    pub fn load(syntax: &Syntax, place: Place, build: &Build, mounts: &mut Mounts) -> (Corefile, Findings) {
        let mut loader = Loader { findings: Findings::default(), build, mounts, is_cut: syntax.is_cut };
        let mut corefile = Corefile {
            place,
            release: Some(build.release.value),
            is_cut: syntax.is_cut,
            is_template: syntax.is_template,
            ..Corefile::default()
        };
        for (position, written) in syntax.blocks.iter().enumerate() {
            corefile.blocks.push(corefile.listeners.read_block(written, position, &mut loader));
        }
        match &syntax.fault {
            // The line that follows a missing brace shows better where it belongs.
            Some(Fault::Unclosed(_)) if loader.refusal().is_some() => {}
            Some(fault) => loader.report_fault(fault),
            None => {}
        }
        corefile.note_other_ports(&mut loader);
        if syntax.is_template {
            loader.findings = Findings::default();
        }
        corefile.refusal = loader.refusal();
        corefile.is_whole = !syntax.is_cut && !syntax.has_unseen_imports && corefile.refusal.is_none();
        corefile.summarise(syntax);
        (corefile, loader.findings)
    }

    /// People write a stub server's port on the block, where it is the one that CoreDNS listens at.
    fn note_other_ports(&self, loader: &mut Loader) {
        let own_port = self.port();
        let upstreams =
            self.blocks.iter().flat_map(|block| &block.forwards).flat_map(|forward| &forward.upstreams);
        let mut reached = set_of([own_port, 443, 853]);
        for upstream in upstreams {
            if let Target::Address(address, port) = upstream.target
                && net::is_own_machine(address)
            {
                reached.insert(port);
            }
        }
        for (zone, port, position, place) in self.listeners.iter() {
            let block = &self.blocks[position];
            let is_stub = !zone.is_empty() && !block.forwards.is_empty() && block.binds.is_empty();
            let on_own_port = self.listeners.find(zone, (None, own_port), "");
            if is_stub && !reached.contains(&port) && on_own_port.is_some_and(|(_, found, _)| found != zone) {
                let message = format!(
                    "This block listens at port {port}, and pods ask at {own_port}, so they never reach it."
                );
                loader.findings.add(&MISREAD, place.clone(), message).help(format!(
                    "The port of the zone's own server goes after its address: `forward . ADDRESS:{port}`."
                ));
            }
        }
    }

    pub fn has_root_forward(&self) -> bool {
        self.has_root_forward
    }

    /// The port at which pods reach it. A Service may map port 53 to another.
    pub fn port(&self) -> u16 {
        if self.listeners.has_port(DNS_PORT) {
            return DNS_PORT;
        }
        self.listeners.iter().next().map_or(DNS_PORT, |(_, port, ..)| port)
    }

    /// A node-local cache sends the cluster domain where it sends the reverse zones.
    pub fn cached_domain(&self) -> Option<Token> {
        let upstream =
            |block: usize| Some(&self.blocks[block].forwards.first()?.upstreams.first()?.word.text);
        let (reverse, "in-addr.arpa", _) = self.listeners.find("in-addr.arpa", (None, DNS_PORT), ".")? else {
            return None;
        };
        let is_domain = |zone: &str| !zone.is_empty() && !zones::is_reverse(zone) && !zones::is_unknown(zone);
        let mut alike = self
            .listeners
            .iter()
            .filter(|&(zone, _, block, _)| is_domain(zone) && upstream(block) == upstream(reverse));
        let (Some((zone, .., place)), None) = (alike.next(), alike.next()) else { return None };
        Some(Token::new(zone, place.clone()))
    }

    /// Takes over the blocks of another.
    pub fn absorb(&mut self, other: &mut Corefile) {
        self.listeners.append(std::mem::take(&mut other.listeners), self.blocks.len());
        self.blocks.append(&mut other.blocks);
        self.refusal = self.refusal.take().or(other.refusal.clone());
    }

    /// Stands in for what may have been cut out with the root block of the default Corefile.
    pub fn complete_from(&mut self, mut default: Corefile) {
        let Some((root, ..)) = self.listeners.find("", (None, self.port()), "") else {
            return self.absorb(&mut default);
        };
        let Some(usual) = default.blocks.first_mut() else { return };
        if self.kubernetes.is_none() {
            self.blocks[root].kubernetes = usual.kubernetes.take();
        }
        if !self.has_root_forward {
            self.blocks[root].forwards.append(&mut usual.forwards);
        }
        self.blocks[root].has_handlers = true;
    }

    fn summarise(&mut self, syntax: &Syntax) {
        for block in &self.blocks {
            let is_root = block.zones.find("", ".").is_some();
            for forward in &block.forwards {
                let is_for_all = is_root && forward.zone_name().is_empty();
                self.has_root_forward |= is_for_all;
                if is_for_all
                    && forward.upstreams.iter().any(|upstream| upstream.target == Target::NodeServers)
                {
                    self.forwards_to_resolv_conf.get_or_insert_with(|| forward.place.clone());
                }
                self.other_zones.push(forward.zone_name().to_owned());
            }
            let Some(kubernetes) = &block.kubernetes else {
                self.other_zones.extend(block.zones.iter().map(|(zone, _)| zone.to_owned()));
                continue;
            };
            self.kubernetes.get_or_insert_with(|| kubernetes.place.clone());
            for (zone, place) in kubernetes.zones.iter() {
                if zones::is_unknown(zone) || (zone.is_empty() && self.is_cut) {
                    self.has_unknown_zones = true;
                } else if !zones::is_reverse(zone) {
                    self.cluster_zones.push(Token::new(zone, place.clone()));
                }
            }
        }
        self.cluster_zones =
            sorted_by(std::mem::take(&mut self.cluster_zones), |a, b| a.place.span.cmp(&b.place.span));
        let directives = syntax.blocks.iter().flat_map(|block| &block.directives);
        for rewrite in directives.filter(|directive| directive.name.is("rewrite")) {
            let words = rewrite.arguments.iter().chain(&rewrite.body);
            self.other_zones.extend(words.filter_map(|word| rewritten_domain(word.text())));
        }
        self.other_zones.retain(|zone| !zone.is_empty());
    }
}

/// The domain that an argument of `rewrite` ends in, be it a suffix or a pattern.
fn rewritten_domain(argument: &str) -> Option<String> {
    let plain = argument.replace('\\', "");
    let tail =
        plain.trim_end_matches(['$', '?', '.']).rsplit([')', '}', '*']).next()?.trim_start_matches('.');
    let domain = tail.rsplit("svc.").next()?;
    domain.contains('.').then(|| names::canonical(domain))
}
