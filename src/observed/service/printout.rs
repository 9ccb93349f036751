//! What kubectl prints of one Service short of its whole manifest: a description, a few lines of
//! its YAML, or its address alone. Only the command tells which Service it is.

use super::{Service, usual_namespace};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Sourced, Token};
use crate::input::{Content, Form, Piece};
use crate::observed::Context;
use crate::observed::kubectl::{Kind, Query};

pub fn read(piece: &Piece, context: &Context, findings: &mut Findings) -> Option<Service> {
    let (command, query) = (piece.from.command.as_deref()?, Query::of(piece));
    let (Some(Kind::Service), Some(name)) = (query.only_kind(), query.only_name()) else { return None };
    let is_cluster_ip = command.words.iter().any(|word| word.text.contains("clusterIP"));
    let written = address(piece, is_cluster_ip)?;
    let address = net::parse_ip(&written.text, LeadingZeros::Refused)?;
    findings.identify(piece.id, "part of a Service").partial("Only its address is read.");
    Some(Service {
        name: name.to_owned(),
        namespace: query.namespace().unwrap_or_else(|| usual_namespace(name, context)).to_owned(),
        place: written.place.clone(),
        cluster_ips: vec![Sourced::set(address, written.place)],
        is_live: true,
        ..Service::default()
    })
}

fn address(piece: &Piece, may_stand_alone: bool) -> Option<Token> {
    match &piece.content {
        Content::Document(document) if document.kind().is_empty() => {
            ["spec.clusterIP", "clusterIP", "IP"].iter().find_map(|path| document.root().at(path).token())
        }
        Content::Text(Form::Description | Form::Prose | Form::Unknown, text) => {
            let labelled = text.text().lines().find_map(|line| line.trim().strip_prefix("IP:"));
            Some(text.token(labelled.or(may_stand_alone.then(|| text.text()))?.trim()))
        }
        _ => None,
    }
}
