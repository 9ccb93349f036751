//! Pasted certificates, beside the names that they should have.

use serde::Serialize;

use super::location::Locator;
use super::{Fact, SourceLocation};
use crate::base::{Sourced, sorted_by};
use crate::cluster::Cluster;
use crate::input::certificate::San;
pub use crate::model::Verdict;
use crate::model::{self, Model};
use crate::observed::certificate as observed;

/// An API server certificate that was really issued.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Certificate {
    pub location: SourceLocation,
    /// Index into `clusters`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    /// All that it holds.
    pub sans: Vec<Fact<String>>,
    /// Set where the input shows only some of them, as an error line does.
    pub is_partial: bool,
    /// The name or address that a client refused it for, where it is known from that client's error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
    /// Required by the rest of the input, and not covered.
    pub missing: Vec<Fact<String>>,
    /// Held, and not required. These are harmless.
    pub extra: Vec<String>,
    /// Forms of the API Service's name that no search path leads to.
    pub unreachable: Vec<String>,
}

/// Whether a client that connects to a name or address accepts the API server's certificate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub name: String,
    /// Index into `clusters`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    pub verdict: Verdict,
    pub because: String,
}

pub(super) fn certificates(model: &Model, cluster: Option<usize>, locator: &Locator) -> Vec<Certificate> {
    let required = model.required_sans();
    // Against a list that is itself only a part, nothing is extra.
    let knows_all = model.cluster.as_ref().is_some_and(Cluster::lists_its_sans);
    let describe = |certificate: &observed::Certificate| {
        let unreachable = model.unreachable_sans(certificate);
        let mut is_extra = vec![knows_all; certificate.sans.len()];
        let needed = required.iter().filter_map(|san| certificate.position_of(&san.value));
        needed.chain(unreachable.iter().copied()).for_each(|position| is_extra[position] = false);
        let fact = |san: &San| {
            locator.fact(&Sourced::set(&san.value, san.span.into()).because("In the certificate."))
        };
        let extra = certificate.sans.iter().zip(is_extra).filter(|&(_, is_extra)| is_extra);
        Certificate {
            location: locator.location(&certificate.place),
            cluster,
            sans: certificate.sans.iter().map(fact).collect(),
            is_partial: certificate.hides_names || certificate.hides_addresses,
            refused: certificate.refused.as_ref().map(|wanted| wanted.text.clone()),
            missing: certificate.lacking(&required).into_iter().map(|san| locator.fact(san)).collect(),
            extra: extra.map(|(san, _)| san.value.clone()).collect(),
            unreachable: unreachable
                .iter()
                .map(|&position| certificate.sans[position].value.clone())
                .collect(),
        }
    };
    let in_order = sorted_by(model.api_certificates().collect(), |a, b| a.place.span.cmp(&b.place.span));
    in_order.into_iter().map(describe).collect()
}

pub(super) fn verifications(model: &Model, cluster: Option<usize>) -> Vec<Verification> {
    let describe = |found: &model::Verification| Verification {
        name: found.name.clone(),
        cluster,
        verdict: found.verdict,
        because: found.because.clone(),
    };
    model.verifications.iter().map(describe).collect()
}
