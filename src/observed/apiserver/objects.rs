//! What the API server checks of a Service or a Namespace before it looks at their values.

use indoc::indoc;

use super::PROGRAM;
use crate::base::Findings;
use crate::fields::{Decoder, Schema, Validator};
use crate::input::yaml::Node;
use crate::input::{CommandLine, Piece};
use crate::observed::Context;

static SCHEMA: Schema = Schema::new(indoc! {"
    Object
      apiVersion kind
      metadata: Metadata
      status: any
    Metadata
      name generateName namespace selfLink uid resourceVersion
      labels annotations: {}string
      finalizers: []string
      generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds: any
      ownerReferences managedFields: any
    Namespace
      +Object
      spec: NamespaceSpec
    NamespaceSpec
      finalizers: []string
    Service
      +Object
      spec: ServiceSpec
    ServiceSpec
      type clusterIP externalName ipFamilyPolicy loadBalancerIP loadBalancerClass
      sessionAffinity externalTrafficPolicy internalTrafficPolicy trafficDistribution
      clusterIPs ipFamilies externalIPs loadBalancerSourceRanges: []string
      selector: {}string
      publishNotReadyAddresses allocateLoadBalancerNodePorts: bool
      healthCheckNodePort: int
      ports sessionAffinityConfig: any
"});

/// The object, if the piece is one of this core kind. Its types and keys are checked on the way.
pub fn decode<'p>(
    piece: &'p Piece,
    kind: &'static str,
    context: &Context,
    findings: &mut Findings,
) -> Option<Node<'p>> {
    let document = piece.document().filter(|document| document.kind() == kind)?;
    if !document.group_and_version().0.is_empty() {
        return None;
    }
    // kubectl asks for strict decoding.
    let decoder = Decoder::new(&SCHEMA, PROGRAM, context.kubernetes.value, "v1");
    Decoder { refuses_unknown_keys: true, ..decoder }.check(document.root(), kind, findings);
    Some(document.root())
}

pub fn require_name(object: Node, validator: &mut Validator) {
    if object.at("metadata.generateName").is_unset() {
        validator.required(object.at("metadata.name"), "every object needs one");
    }
}

/// It was read back from a cluster, so nobody is about to create it.
pub fn is_live(piece: &Piece, object: Node) -> bool {
    let was_fetched = |command: &CommandLine| command.words.iter().any(|word| word.text == "get");
    object.at("metadata.uid").is_present()
        || object.at("metadata.resourceVersion").is_set()
        || piece.from.command.as_deref().is_some_and(was_fetched)
}
