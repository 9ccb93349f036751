//! The Service and the Corefile that CoreDNS's chart makes from its values.

use super::{Chart, Values};
use crate::base::net::LeadingZeros;
use crate::base::{Doubt, Findings, Span};
use crate::fields::Validator;
use crate::input::yaml::{Kind, Node};
use crate::input::{self, Content, Excerpt, Form, Piece, Provenance};
use crate::observed::service::Service;
use crate::observed::{Context, Observed};

pub static CHART: Chart = Chart { names: &["coredns"], title: "CoreDNS", is_shown_by, read };

const CLUSTER_NAMESPACE: &str = "kube-system";

fn is_shown_by(values: Node) -> bool {
    let is_server = |server: Node| server.get("zones").is_present() && server.get("plugins").is_present();
    ["k8sAppLabelOverride", "isClusterService"].iter().any(|key| values.get(key).is_present())
        || values.get("servers").items().any(is_server)
}

/// The chart also installs DNS servers that are not the cluster's, and those are left alone.
fn read(values: &Values, _: &Context, observed: &mut Observed, findings: &mut Findings) {
    let is_elsewhere = values.namespace.as_ref().is_some_and(|name| name.text != CLUSTER_NAMESPACE);
    if is_elsewhere || values.root.get("isClusterService").bool() == Some(false) {
        return;
    }
    observed.services.extend(service(values.root, findings));
    if let Some(text) = corefile_text(values.root) {
        let Piece { id, span, from, .. } = values.piece;
        let from = Provenance { path: Some("Corefile".to_owned()), ..from.clone() };
        let content = Content::Text(Form::Corefile, text);
        observed.rendered_corefiles.push(Piece { id: *id, span: *span, from, content });
        findings.doubt(values.root.get("servers").extent().span, Doubt::Rendered);
    }
}

fn service(values: Node, findings: &mut Findings) -> Option<Service> {
    let settings = values.get("service");
    let mut written = settings.get("clusterIPs").tokens();
    if written.is_empty() {
        written.extend(settings.get("clusterIP").token());
    }
    let place = written.first()?.place.clone();
    let mut validator = Validator { findings, program: None, zeros: LeadingZeros::Decimal };
    let name = [settings.get("name"), values.get("fullnameOverride")].into_iter().find_map(Node::token);
    Some(Service {
        name: name.map_or_else(|| "coredns".to_owned(), |name| name.text),
        namespace: CLUSTER_NAMESPACE.to_owned(),
        place,
        cluster_ips: written.iter().map(|address| validator.address(address)).collect::<Option<_>>()?,
        has_dns_port: true,
        ..Service::default()
    })
}

/// `None` where the values leave the servers to the chart, or compute what they are made of.
fn corefile_text(values: Node) -> Option<Excerpt> {
    let servers = values.get("servers");
    if servers.items().len() == 0 || values.at("deployment.skipConfig").is_true() {
        return None;
    }
    let mut text = Writer::default();
    for extra in values.get("extraConfig").fields() {
        text.excerpt.push_text(extra.key(), extra.key_place().span);
        text.field(" ", extra.get("parameters"))?;
        text.mark("\n");
    }
    for server in servers.items() {
        text.server(server)?;
    }
    Some(text.excerpt)
}

/// Writes the Corefile so that each word keeps its place in the values.
#[derive(Default)]
struct Writer {
    excerpt: Excerpt,
    /// Where the last value ended, which is the place of the marks that follow it.
    end: usize,
}

impl Writer {
    fn server(&mut self, server: Node) -> Option<()> {
        self.end = server.key_place().span.start;
        let zones = server.get("zones");
        if zones.items().len() == 0 {
            self.mark(".");
        }
        for zone in zones.items() {
            self.mark(" ");
            self.field("", zone.get("scheme"))?;
            self.field("", zone.get("zone"))?;
            if !zone.get("zone").is_set() {
                self.mark(".");
            }
        }
        self.field(":", server.get("port"))?;
        self.mark(" {\n");
        for plugin in server.get("plugins").items() {
            self.field("", plugin.get("name").is_set().then(|| plugin.get("name"))?)?;
            self.field(" ", plugin.get("parameters"))?;
            if plugin.get("configBlock").is_set() {
                self.field(" {\n", plugin.get("configBlock"))?;
                self.mark("\n}");
            }
            self.mark("\n");
        }
        self.mark("}\n");
        Some(())
    }

    /// Writes a field that is set, after `prefix`. `None` if it is no text.
    fn field(&mut self, prefix: &str, field: Node) -> Option<()> {
        if !field.is_set() {
            return Some(());
        }
        // The `template` plugin has braces of its own, which make a blank of a single line.
        if field.kind() == Kind::Blank && field.key() != "configBlock" {
            return None;
        }
        let value = input::embedded(field)?;
        if input::has_variable(value.text()) {
            return None;
        }
        self.mark(prefix);
        self.excerpt.push_slice(&value, 0..value.text().len());
        self.end = value.whole().end;
        Some(())
    }

    fn mark(&mut self, text: &str) {
        self.excerpt.push_text(text, Span { start: self.end, end: self.end });
    }
}
