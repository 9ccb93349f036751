//! The Corefiles that stand in where the input shows none: what installers write, less what no lookup meets.

use std::net::IpAddr;

use super::zones::endpoint;
use crate::base::{Span, Token, names};
use crate::cluster::{CoreDns, StubDomain};
use crate::input::Excerpt;

/// Built-in words have no place. The user's values among them keep theirs.
#[derive(Default)]
struct Draft(Excerpt);

impl Draft {
    fn add(&mut self, text: &str) -> &mut Self {
        self.0.push_text(text, Span::default());
        self
    }

    fn add_value(&mut self, value: &Token) -> &mut Self {
        self.add(" ").0.push_text(&value.text, value.place.span);
        self
    }

    /// Whoever read these values has reported those that are no addresses.
    fn add_forward(&mut self, servers: &[Token], otherwise: &str) -> &mut Self {
        self.add("forward .");
        let is_plain =
            |server: &&Token| endpoint(&server.text).is_some() && !server.text.contains(char::is_whitespace);
        let plain: Vec<_> = servers.iter().filter(is_plain).take(15).collect();
        for server in &plain {
            self.add_value(server);
        }
        match (plain.is_empty(), servers.is_empty()) {
            (true, true) => self.add(" ").add(otherwise),
            (true, false) => self.add(" <upstream>"),
            (false, _) => self,
        }
        .add("\n")
    }

    fn add_hosts(&mut self, entries: Option<&Excerpt>) {
        let Some(entries) = entries else { return };
        self.add("hosts {\n");
        for line in entries.text().lines() {
            let words = line.split_whitespace().take_while(|word| word.chars().all(is_entry_character));
            let words: Vec<&str> = words.collect();
            if words.first().is_some_and(|address| endpoint(address).is_some()) {
                for word in words {
                    self.add_value(&entries.token(word));
                }
                self.add("\n");
            }
        }
        self.add("fallthrough\n}\n");
    }

    fn add_stubs(&mut self, stubs: &[StubDomain], lines: &str) {
        for stub in stubs.iter().filter(|stub| stub.domain.text.chars().all(names::is_host_character)) {
            self.add_value(&stub.domain)
                .add(" {\n")
                .add(lines)
                .add_forward(&stub.servers, "<upstream>")
                .add("}\n");
        }
    }
}

fn is_entry_character(character: char) -> bool {
    names::is_host_character(character) || character == ':'
}

/// With `coredns-custom` in the input, the installer is taken to be one that imports it.
pub fn cluster_dns(
    installed: &CoreDns,
    domain: &str,
    forwards_to_node: bool,
    imports_custom: bool,
) -> Excerpt {
    let mut draft = Draft::default();
    draft.add(". {\nerrors\nhealth\nready\nprometheus\ncache\nloop\n");
    draft.add(
        "kubernetes <domain> in-addr.arpa ip6.arpa {\npods insecure\nfallthrough in-addr.arpa ip6.arpa\n}\n",
    );
    let is_name = |name: &str| name.chars().all(names::is_host_character);
    for old in installed.old_domains.iter().filter(|old| is_name(&old.text) && is_name(domain)) {
        draft.add("rewrite name suffix").add_value(old).add(" ").add(domain).add(" answer auto\n");
    }
    draft.add_hosts(installed.hosts.as_ref());
    if installed.has_node_hosts {
        draft.add("hosts /etc/coredns/NodeHosts {\nfallthrough\n}\n");
    }
    let import = if imports_custom { "import custom/*.override\n" } else { "" };
    let (above, below) = if installed.imports_below_forward { ("", import) } else { (import, "") };
    let otherwise = if forwards_to_node { "/etc/resolv.conf" } else { "<upstream>" };
    draft.add(above).add_forward(&installed.upstreams, otherwise).add(below);
    draft.add(if imports_custom { "}\nimport custom/*.server\n" } else { "}\n" });
    draft.add_stubs(&installed.stub_domains, "");
    draft.0
}

pub fn node_cache(installed: &CoreDns) -> Excerpt {
    let mut draft = Draft::default();
    draft.add("<cluster-domain> in-addr.arpa ip6.arpa {\nforward . __PILLAR__CLUSTER__DNS__\n}\n. {\n");
    if installed.cache_forwards_all {
        draft.add_forward(&[], "__PILLAR__CLUSTER__DNS__");
    } else {
        draft.add_forward(&installed.cache_upstreams, "__PILLAR__UPSTREAM__SERVERS__");
    }
    draft.add_hosts(installed.hosts.as_ref());
    draft.add("}\n");
    draft.add_stubs(&installed.cache_stub_domains, "");
    draft.0
}

/// What the cache appends to its Corefile for the `kube-dns` ConfigMap's stub domains.
pub fn cache_stubs(stubs: &[StubDomain], bound: &[IpAddr]) -> Excerpt {
    let binds: String = bound.iter().map(|address| format!("bind {address}\n")).collect();
    let mut draft = Draft::default();
    draft.add_stubs(stubs, &binds);
    draft.0
}
