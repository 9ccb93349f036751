//! Pasted certificates, beside the names that they should have.

use serde::Serialize;

use super::location::Locator;
use super::{Fact, SourceLocation};
use crate::rules::Site;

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

/// The answer to "will it verify?".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Verifies,
    Fails,
    /// It depends on SANs that are known only at run time.
    Unknown,
}

pub(super) fn certificates(_site: &Site, _cluster: Option<usize>, _locator: &Locator) -> Vec<Certificate> {
    Vec::new()
}

pub(super) fn verifications(_site: &Site, _cluster: Option<usize>) -> Vec<Verification> {
    Vec::new()
}
