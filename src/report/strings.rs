//! Reaches every string of a report, for `conceal`. Each type names all its fields here, so a new
//! field does not compile until it is listed.

use super::*;
use crate::input::Mention;

pub(super) enum Part<'r> {
    Text(&'r mut String),
    /// A place whose text may be in the report, with the name of its file.
    Place(&'r str, Mention),
}

pub(super) trait Strings {
    fn strings(&mut self, visit: &mut dyn FnMut(Part));
}

/// The fields before the `;` can hold the user's text. Those after it are numbers, enums, ranges, and
/// names of our own.
macro_rules! fields {
    ($($type:ident { $($text:ident)* ; $($other:ident)* })*) => {$(
        impl Strings for $type {
            fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
                // "Pattern requires `..`" here means that a field is missing from the list below.
                let $type { $($text,)* $($other: _,)* } = self;
                $($text.strings(visit);)*
            }
        }
    )*};
}

fields! {
    Analysis {
        conclusion inputs assumptions next_commands diagnostics clusters pods certificates verifications
        kubernetes_version gaps nodes baseline peerings; schema_version omitted verdict headline
    }
    Conclusion { cause ruled_out; open next }
    Cause { text; certain diagnostic }
    Gap { what to_add location; cluster }
    Node { name settings; cluster }
    NodeSetting { fact; name differs }
    NextCommand { command; settles }
    Diagnostic { message help location related before fix; cluster rule title severity rejected_by from_version consequence }
    Fix { title edits; file safe }
    Edit { text; range }
    Cluster {
        label name stated_name location tool_version kubernetes_version cluster_domain service_cidrs pod_cidrs api_service_ip
        dns_service_ips api_server_sans runtime_sans namespaces left_out capacity address_map upgrade comparison; tool tool_title assumptions
    }
    Namespace { name because; deletable recreated }
    LeftOut { because; fact }
    Capacity { services nodes pods_per_node; }
    AddressBlock { label range; role family first last host_bits inside conflicts }
    Upgrade { changes steps; to blocked }
    Change { before after; fact }
    Comparison { changes other_changes; }
    BaselineSummary { gone_clusters; known_findings }
    GoneCluster { name; tool_title file }
    BaselineLine { text; file range }
    Peering { address_map; clusters }
    UpgradeStep { text command; }
    Pod { name namespace location dns no_dns_because resolv_conf_before lookups; cluster node kind states_namespace dns_policy host_network }
    PodDns { nameservers searches options dropped resolv_conf; }
    DnsWord { value because location; origin from }
    Dropped { word; list }
    Lookup { name steps addresses because differing; resolver status is_answered deciding_step queries }
    LookupStep { query because answered_by hops; outcome assumed }
    Hop { label because location; kind breaks }
    Certificate { location sans refused missing extra unreachable; cluster is_partial }
    Verification { name because; cluster verdict }
}

impl Strings for Input {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        let Input { file, kind, note, cluster, range, other_clusters: _, status: _, read_as: _ } = self;
        let is_quoted = kind.contains('`') || note.as_ref().is_some_and(|note| note.contains('`'));
        if is_quoted || cluster.is_some() {
            visit(Part::Place(file, Mention { line: range.start.line, is_quoted }));
        }
        kind.strings(visit);
        note.strings(visit);
    }
}

impl Strings for SourceLocation {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        let SourceLocation { file, path, range } = self;
        visit(Part::Place(file, Mention { line: range.start.line, is_quoted: true }));
        path.strings(visit);
    }
}

impl Strings for Related {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        let Related { file, path, message, range } = self;
        visit(Part::Place(file, Mention { line: range.start.line, is_quoted: true }));
        path.strings(visit);
        message.strings(visit);
    }
}

impl<T: Strings> Strings for Fact<T> {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        let Fact { value, because, location, origin: _ } = self;
        value.strings(visit);
        because.strings(visit);
        location.strings(visit);
    }
}

impl Strings for PlainValue {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        match self {
            PlainValue::One(value) => value.strings(visit),
            PlainValue::Many(values) => values.strings(visit),
        }
    }
}

impl Strings for String {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        visit(Part::Text(self));
    }
}

impl<T: Strings> Strings for Option<T> {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        if let Some(inner) = self {
            inner.strings(visit);
        }
    }
}

impl<T: Strings> Strings for Vec<T> {
    fn strings(&mut self, visit: &mut dyn FnMut(Part)) {
        for item in self {
            item.strings(visit);
        }
    }
}
