//! A NetworkPolicy as YAML or JSON, and what the API server refuses in one.

use indoc::indoc;

use super::{Direction, NOTE, Peer, Policy, PolicyRule, PortRule};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Version};
use crate::fields::{Decoder, Schema, Validator};
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};
use crate::observed::apiserver::PROGRAM;
use crate::observed::kubectl::{Metadata, Selector};

/// A key that is indented one step too few would otherwise read as a rule that allows everything.
static SCHEMA: Schema = Schema::new(indoc! {"
    NetworkPolicy
      apiVersion kind
      metadata status: any
      spec: Spec
    Spec
      podSelector: Selector
      policyTypes: []string
      ingress: []IngressRule
      egress: []EgressRule
    IngressRule
      from: []Peer
      ports: []Port
    EgressRule
      to: []Peer
      ports: []Port
    Peer
      podSelector namespaceSelector: Selector
      ipBlock: Block
    Block
      cidr
      except: []string
    Port
      protocol
      port: int-or-string
      endPort: int
    Selector
      matchLabels: {}string
      matchExpressions: []Expression
    Expression
      key operator
      values: []string
"});

pub fn read(piece: &Piece, metadata: Metadata, root: Node, findings: &mut Findings) -> Policy {
    findings.identify(piece.id, "NetworkPolicy").partial(NOTE);
    if root.get("kind").is_set() {
        let decoder = Decoder::new(&SCHEMA, PROGRAM, Version::NEWEST_KUBERNETES, "v1");
        Decoder { refuses_unknown_keys: true, ..decoder }.check(root, "NetworkPolicy", findings);
    }
    let validator = &mut Validator::new(PROGRAM, LeadingZeros::Decimal, findings);
    let spec = if root.get("podSelector").is_present() { root } else { root.get("spec") };
    let types = spec.get("policyTypes");
    for item in types.items() {
        validator.one_of(item, &["Ingress", "Egress"]);
    }
    let mut direction = |name: &str, list: &str, peers: &str, is_default: bool| {
        let list = spec.get(list);
        let rules = list.items().map(|rule| read_rule(rule, peers, validator)).collect();
        let place = match types.items().find(|item| item.str() == name) {
            Some(item) => item.place(),
            None if is_default && !types.is_filled() => list.place(),
            None => return None,
        };
        let has_blank = list.kind() == Kind::Blank || list.items().any(|rule| rule.kind() == Kind::Blank);
        Some(Direction { place, rules, is_partial: has_blank || piece.from.is_cut })
    };
    Policy {
        metadata,
        pods: Selector::of_manifest(spec.get("podSelector")),
        ingress: direction("Ingress", "ingress", "from", !root.tree().is_fragment),
        egress: direction("Egress", "egress", "to", spec.get("egress").items().len() > 0),
        is_found: piece.from.is_found,
    }
}

fn read_rule(rule: Node, peers: &str, validator: &mut Validator) -> PolicyRule {
    PolicyRule {
        place: rule.place(),
        peers: rule.get(peers).items().map(|peer| read_peer(peer, validator)).collect(),
        ports: rule.get("ports").items().map(|port| read_port(port, validator)).collect(),
    }
}

/// A selector that is null is dropped, while `{}` selects all.
fn read_peer(node: Node, validator: &mut Validator) -> Peer {
    let selector =
        |key: &str| Some(node.get(key)).filter(|node| node.is_present()).map(Selector::of_manifest);
    let mut peer = Peer {
        place: node.place(),
        namespaces: selector("namespaceSelector"),
        pods: selector("podSelector"),
        ..Peer::default()
    };
    let (block, has_selector) = (node.get("ipBlock"), peer.namespaces.is_some() || peer.pods.is_some());
    if !block.is_present() {
        peer.is_unknown = !has_selector;
        if !has_selector && block.is_unset() {
            validator
                .invalid_at(node.place(), "a peer needs `podSelector`, `namespaceSelector` or `ipBlock`")
                .help("To select everything, write `{}` after the selector's key.");
        }
        return peer;
    }
    if has_selector {
        validator
            .forbidden(block, "a peer has either selectors or an `ipBlock`")
            .help("Start a peer of its own for it, with a `-`.");
    }
    let mut cidr = |node: Node| Some(validator.cidr(&node.token()?)?.value);
    peer.exceptions = block.get("except").items().filter_map(&mut cidr).collect();
    peer.block = cidr(block.get("cidr"));
    peer.is_unknown =
        has_selector || peer.block.is_none() || peer.exceptions.len() < block.get("except").items().len();
    peer
}

fn read_port(node: Node, validator: &mut Validator) -> PortRule {
    let (protocol, port) = (node.get("protocol"), node.get("port"));
    validator.one_of(protocol, &["TCP", "UDP", "SCTP"]);
    let number = |node: Node| u16::try_from(node.int()?).ok();
    let name = if port.int().is_some() { None } else { port.text() };
    let is_quoted_number = name.is_some_and(|name| name.parse::<u16>().is_ok());
    if is_quoted_number {
        validator
            .invalid_at(port.place(), "in quotes it is the name of a port, and a name needs a letter")
            .help("Remove the quotes.");
    }
    let is_misspelt = protocol.is_set() && !matches!(protocol.str(), "TCP" | "UDP" | "SCTP");
    PortRule {
        place: if port.is_present() { port.place() } else { protocol.place() },
        is_udp: protocol.str() == "UDP",
        is_tcp_by_default: !protocol.is_set(),
        numbers: number(port).map(|first| (first, number(node.get("endPort")).unwrap_or(first))),
        name: name.map(str::to_owned),
        is_unknown: is_quoted_number
            || is_misspelt
            || [node, port].iter().any(|node| node.kind() == Kind::Blank),
    }
}
