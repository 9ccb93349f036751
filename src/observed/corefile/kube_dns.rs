//! The `kube-dns` ConfigMap, whose stub domains and upstreams the node-local cache also takes.

use super::mounts::{data, name_of};
use super::rules::{INVALID_SETTING, NO_UPSTREAM};
use super::zones::endpoint;
use crate::base::wording::quote;
use crate::base::{Findings, Severity, Token};
use crate::cluster::StubDomain;
use crate::input::corefile::is_placeholder;
use crate::input::yaml::{self, Kind, Node, Tree};
use crate::input::{Piece, embedded};

#[derive(Default)]
pub struct KubeDns {
    pub stub_domains: Vec<StubDomain>,
    pub upstreams: Vec<Token>,
}

impl KubeDns {
    pub fn read(&mut self, piece: &Piece, findings: &mut Findings) {
        let Some(document) = piece.document() else { return };
        if document.kind() != "ConfigMap" || name_of(document) != "kube-dns" {
            return;
        }
        findings.identify(piece.id, "kube-dns ConfigMap");
        if let Some(stubs) = json(data(document).get("stubDomains"), Kind::Map, findings) {
            for stub in stubs.root().fields() {
                let domain = Token::new(stub.key(), stub.key_place().span.into());
                self.stub_domains.push(StubDomain { domain, servers: servers(stub, findings) });
            }
        }
        if let Some(list) = json(data(document).get("upstreamNameservers"), Kind::List, findings) {
            self.upstreams = servers(list.root(), findings);
        }
    }
}

fn json(value: Node, kind: Kind, findings: &mut Findings) -> Option<Tree> {
    let text = embedded(value).filter(|text| !text.text().trim().is_empty())?;
    let is_json = text.text().trim_start().starts_with(['{', '[']) && !text.text().contains('\'');
    let tree = yaml::parse(&text).ok().filter(|tree| is_json && tree.root().kind() == kind);
    if tree.is_none() && value.text().is_some() {
        let example =
            if kind == Kind::Map { r#"{"corp.example": ["192.0.2.53"]}"# } else { r#"["192.0.2.53"]"# };
        findings
            .add(
                &INVALID_SETTING,
                value.key_place(),
                format!("`{}` is not the JSON that it takes, so it is ignored.", value.key()),
            )
            .severity(Severity::Warning)
            .help(format!("Write it as in `{example}`."));
    }
    tree
}

fn servers(list: Node, findings: &mut Findings) -> Vec<Token> {
    let mut servers = list.tokens();
    for server in &mut servers {
        server.place.path = None;
        if endpoint(&server.text).is_none() && !is_placeholder(&server.text) {
            let message = format!(
                "The server {} is no address. The node-local cache refuses that, and so does an older kube-dns.",
                quote(&server.text)
            );
            findings
                .add(&NO_UPSTREAM, server.place.clone(), message)
                .help("Write its address, such as a Service's `clusterIP`.");
        }
    }
    servers
}
