//! Gathers the pieces that configure DNS servers, and settles which Corefile each server has.

use super::deployment::{self, Build};
use super::file::{Corefile, CorefileRole};
use super::kube_dns::KubeDns;
use super::mounts::{self, Mounts};
use super::plugins::{Target, Upstream};
use super::rules::NOT_LOADED;
use super::zones::endpoint;
use super::{Servers, defaults};
use crate::base::wording::quote;
use crate::base::{Findings, Place, Token, names, net, set_of};
use crate::cluster::{CoreDns, DEFAULT_DOMAIN};
use crate::input::corefile::{self, Syntax, plugins};
use crate::input::{Excerpt, Form, Piece};
use crate::observed::{Context, Observed};

struct Reader<'p> {
    build: Build,
    mounts: Mounts<'p>,
}

pub fn read(pieces: &[&Piece], context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let mut reader = Reader { build: Build::of_cluster_dns(pieces, context), mounts: Mounts::new() };
    let mut kube_dns = KubeDns::default();
    for &piece in pieces {
        kube_dns.read(piece, findings);
        if deployment::lone_image(piece).is_some() {
            findings.identify(piece.id, "CoreDNS's image");
        }
        if let Some(document) = piece.document().filter(|document| mounts::is_custom(document)) {
            findings.identify(piece.id, "coredns-custom ConfigMap");
            reader.mounts.add_custom(document);
        }
    }
    let mut corefiles = Vec::new();
    for &piece in pieces {
        if let Some(text) = piece.text_of(Form::Corefile) {
            corefiles.push(reader.read_piece(piece, text, context, findings));
        }
    }
    reader.mounts.enter(None);
    let mut installed = context.cluster.map(|cluster| cluster.coredns.clone()).unwrap_or_default();
    if let Some(text) = &installed.corefile {
        let syntax = corefile::parse(text, false, &mut reader.mounts);
        let (own, found) = Corefile::load(&syntax, first_line(text), &reader.build, &mut reader.mounts);
        findings.append(found);
        corefiles.push(own);
    }
    let mut servers = Servers {
        cluster_dns: choose(&corefiles, CorefileRole::ClusterDns),
        node_cache: choose(&corefiles, CorefileRole::NodeCache),
        unserved_probes: super::probes::unserved(pieces, &corefiles),
        ..Servers::default()
    };
    if !reader.build.release.is_assumed() {
        servers.release = Some(reader.build.release.value);
    }
    reader.settle_cache(&mut servers, &mut corefiles, &installed, &kube_dns);
    match servers.cluster_dns.map(|position| &corefiles[position]) {
        Some(shown) if servers.node_cache.is_none() => note_ignored_stubs(&kube_dns, shown, findings),
        Some(_) => {}
        // The server may be kube-dns itself, which answers much as this Corefile would.
        None => {
            installed.stub_domains.append(&mut kube_dns.stub_domains);
            installed.upstreams.append(&mut kube_dns.upstreams);
        }
    }
    reader.settle_cluster_dns(&mut servers, &mut corefiles, &installed, context, findings);
    observed.corefiles = corefiles;
    observed.dns_servers = servers;
}

impl<'p> Reader<'p> {
    fn read_piece(
        &mut self,
        piece: &'p Piece,
        text: &Excerpt,
        context: &Context,
        findings: &mut Findings,
    ) -> Corefile {
        let from = &piece.from;
        let config_map = from.config_map.as_ref();
        self.mounts.enter(config_map.filter(|document| !document.tree.is_fragment));
        let is_named = config_map.is_some()
            || from.path.as_deref().unwrap_or(&context.sources.files[from.file].name).ends_with("Corefile");
        let place = first_line(text);
        let first_word = corefile::lex(text).words.into_iter().next();
        let starts_inside = first_word.is_some_and(|word| plugins::is_plain_name(word.text()));
        let mut syntax = corefile::parse(text, from.is_cut || (starts_inside && !is_named), &mut self.mounts);
        // Amid other text, a block that just stops was more likely copied in part than written so.
        let may_stop_short = !is_named && from.command.is_none() && !text.text().trim_end().ends_with('}');
        if may_stop_short && matches!(syntax.fault, Some(corefile::Fault::Unclosed(_))) {
            syntax = corefile::parse(text, true, &mut self.mounts);
        }

        let name = config_map.map_or("", mounts::name_of);
        let is_usual_cache = name.replace('-', "").contains("nodelocal");
        let role = role_of(&syntax, name, is_named, is_usual_cache);
        let cache_build = self.build.of_node_cache(is_usual_cache);
        let build = if role == CorefileRole::NodeCache { &cache_build } else { &self.build };
        let (mut corefile, found) = Corefile::load(&syntax, place, build, &mut self.mounts);
        findings.append(found);
        corefile.role = role;
        corefile.is_installed = name == "coredns"
            && config_map
                .is_some_and(|document| document.root().at("metadata.namespace").str() == "kube-system");
        corefile.is_whole &= role != CorefileRole::Addition;

        let reading = findings.identify(piece.id, "Corefile");
        if corefile.is_template {
            reading.partial("It is a template, so it is not checked for what CoreDNS refuses.");
            findings.leave_open(
                "This Corefile is a template, so it is not known whether CoreDNS starts with it.",
                "Add it as the cluster has it: `kubectl -n kube-system get configmap coredns -o yaml`.",
                Some(corefile.place.clone()),
            );
        } else if corefile.is_cut {
            reading.partial("Lines are missing from it, so its braces and missing plugins are not checked.");
        } else if syntax.is_over_limit {
            reading.partial("Its imports come to more than 16 MiB, and the rest were not read.");
            findings.leave_open(
                "The imports of this Corefile come to more than 16 MiB, so not all of it was read.",
                "Look for snippets that import each other many times.",
                Some(corefile.place.clone()),
            );
        } else if let Some(plugin) = corefile.blocks.iter().find_map(|block| block.unmodelled.as_ref()) {
            reading.partial(format!("The settings of {} are not checked.", quote(&plugin.text)));
            findings.leave_open(
                format!("What {} does to queries is not modelled.", quote(&plugin.text)),
                "Start CoreDNS with this Corefile, and ask it for the names that matter.",
                Some(plugin.place.clone()),
            );
        }
        corefile
    }

    /// Its faults are only of interest where it imports the user's text.
    fn load_built_in(&mut self, text: &Excerpt) -> (Corefile, Findings) {
        let syntax = corefile::parse(text, false, &mut self.mounts);
        Corefile::load(&syntax, Place::default(), &self.build, &mut self.mounts)
    }

    fn settle_cluster_dns(
        &mut self,
        servers: &mut Servers,
        corefiles: &mut [Corefile],
        installed: &CoreDns,
        context: &Context,
        findings: &mut Findings,
    ) {
        let shown = servers.cluster_dns.map(|position| &corefiles[position]);
        let is_main_shown = shown.is_some_and(|shown| !shown.is_cut);
        let imports_custom = self.mounts.has_custom() && !is_main_shown && !self.mounts.is_custom_read();
        let is_read_to_end = shown.is_none_or(|shown| shown.refusal.is_none());
        let forwards_to_node = context.cluster.is_none_or(|cluster| cluster.forwards_to_node_dns);
        let domain = context.cluster.map_or(DEFAULT_DOMAIN, |cluster| &cluster.domain.value);
        let (default, found) =
            self.load_built_in(&defaults::cluster_dns(installed, domain, forwards_to_node, imports_custom));
        if imports_custom {
            for finding in found.into_iter().filter(|finding| corefile::written(&finding.place).is_some()) {
                findings.push(finding);
            }
        }
        if is_read_to_end && (is_main_shown || default.refusal.is_none()) {
            self.mounts.report_unread(is_main_shown, findings);
        }
        let mut main = match servers.cluster_dns {
            Some(position) => {
                let mut shown = std::mem::take(&mut corefiles[position]);
                if shown.is_cut {
                    shown.complete_from(default);
                }
                shown
            }
            None => default,
        };
        // Beside a whole Corefile, further blocks may be an attempt that was never applied.
        for addition in
            corefiles.iter_mut().filter(|file| file.role == CorefileRole::Addition && !is_main_shown)
        {
            main.absorb(addition);
        }
        match servers.cluster_dns {
            Some(position) => corefiles[position] = main,
            None => servers.default_cluster_dns = main,
        }
    }

    fn settle_cache(
        &mut self,
        servers: &mut Servers,
        corefiles: &mut [Corefile],
        installed: &CoreDns,
        kube_dns: &KubeDns,
    ) {
        let cache = match servers.node_cache {
            Some(position) => &mut corefiles[position],
            None => {
                servers.default_node_cache = self.load_built_in(&defaults::node_cache(installed)).0;
                servers.default_node_cache.role = CorefileRole::NodeCache;
                &mut servers.default_node_cache
            }
        };
        let upstream = |word: &Token| Upstream {
            target: endpoint(&word.text)
                .map_or(Target::Unknown, |(address, port)| Target::Address(address, port)),
            word: word.clone(),
        };
        for forward in cache.blocks.iter_mut().flat_map(|block| &mut block.forwards) {
            let is_open =
                forward.upstreams.iter().any(|own| own.word.text == "__PILLAR__UPSTREAM__SERVERS__");
            if is_open && !kube_dns.upstreams.is_empty() {
                forward.upstreams = kube_dns.upstreams.iter().take(3).map(upstream).collect();
                cache.forwards_to_resolv_conf = None;
            }
        }
        if !kube_dns.stub_domains.is_empty() {
            let bound: Vec<_> = cache
                .blocks
                .iter()
                .take(1)
                .flat_map(|block| block.binds.iter().take(4))
                .flatten()
                .copied()
                .collect();
            let mut stubs = self.load_built_in(&defaults::cache_stubs(&kube_dns.stub_domains, &bound)).0;
            cache.absorb(&mut stubs);
        }
    }
}

fn role_of(syntax: &Syntax, config_map: &str, is_named: bool, is_usual_cache: bool) -> CorefileRole {
    let directives = || syntax.blocks.iter().flat_map(|block| &block.directives);
    let has = |name| directives().any(|directive| directive.name.is(name));
    let mut bound =
        directives().filter(|directive| directive.name.is("bind")).flat_map(|bind| &bind.arguments);
    let binds_on_node = bound.any(|word| {
        word.text().contains("LOCAL__DNS")
            || endpoint(word.text()).is_some_and(|(address, _)| net::is_link_local(address))
    });
    let mut keys = syntax.blocks.iter().flat_map(|block| &block.keys);
    let has_root = keys.any(|key| key.is(".") || key.text().starts_with(".:"))
        || syntax.blocks.iter().any(|block| block.keys.is_empty());
    if is_usual_cache || (binds_on_node && !has("kubernetes")) {
        CorefileRole::NodeCache
    } else if has("kubernetes") || config_map == "coredns" {
        CorefileRole::ClusterDns
    } else if has("bind") || !config_map.is_empty() {
        CorefileRole::Other
    } else if has_root || is_named {
        CorefileRole::ClusterDns
    } else {
        CorefileRole::Addition
    }
}

/// Of several, the one that shows the most.
fn choose(corefiles: &[Corefile], role: CorefileRole) -> Option<usize> {
    let positions = (0..corefiles.len()).filter(|&position| corefiles[position].role == role);
    positions.min_by_key(|&position| (corefiles[position].is_cut, corefiles[position].kubernetes.is_none()))
}

fn note_ignored_stubs(kube_dns: &KubeDns, shown: &Corefile, findings: &mut Findings) {
    let served = set_of(&shown.other_zones);
    let is_ignored = |domain: &str| shown.is_whole && !served.contains(&names::canonical(domain));
    for stub in kube_dns.stub_domains.iter().filter(|stub| is_ignored(&stub.domain.text)) {
        let message = format!(
            "CoreDNS does not read the `kube-dns` ConfigMap, and its Corefile has no block for {}.",
            quote(&stub.domain.text)
        );
        findings
            .add(&NOT_LOADED, stub.domain.place.clone(), message)
            .related(Some(&shown.place), "The Corefile")
            .help("Add a server block that forwards this zone. Only kube-dns and the node-local cache read `stubDomains`.");
    }
}

fn first_line(text: &Excerpt) -> Place {
    let mut lines = text.text().lines().map(str::trim);
    lines
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .map_or(text.whole().into(), |line| text.token(line).place)
}
