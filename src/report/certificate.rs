//! Pasted certificates, beside the names that they should have.

use serde::Serialize;

use super::location::Locator;
use super::{Fact, SourceLocation};
use crate::base::wording::{join, quote};
use crate::base::{Index, Sourced};
use crate::cluster::Cluster;
use crate::input::certificate::San;
use crate::observed::certificate::{self as observed, canonical_host, domain_of, matching_san};
use crate::rules::Model;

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
            missing: certificate.lacking(&required).into_iter().map(|san| locator.fact(san)).collect(),
            extra: extra.map(|(san, _)| san.value.clone()).collect(),
            unreachable: unreachable
                .iter()
                .map(|&position| certificate.sans[position].value.clone())
                .collect(),
        }
    };
    model.api_certificates().map(describe).collect()
}

pub(super) fn verifications(model: &Model, cluster: Option<usize>) -> Vec<Verification> {
    let mut derived = Index::new();
    for (position, san) in model.cluster.iter().flat_map(|cluster| &cluster.sans).enumerate() {
        derived.entry(canonical_host(&san.value)).or_insert(position);
    }
    let verify = |name: &String| {
        let host = canonical_host(observed::host_of(name));
        let (verdict, because) = by_pasted(model, &host)
            .or_else(|| Some(by_derived(model.cluster.as_ref()?, &derived, &host)))
            .unwrap_or_else(|| (Verdict::Unknown, format!("Nothing in the input settles it. {SETTLE}")));
        Verification { name: name.clone(), cluster, verdict, because }
    };
    model.settings.request.verify.iter().map(verify).collect()
}

const SETTLE: &str =
    "Paste the output of `openssl x509 -in apiserver.crt -noout -ext subjectAltName` to know.";

/// Each API server has a certificate of its own, and a client may reach any of them.
fn by_pasted(model: &Model, host: &str) -> Option<(Verdict, String)> {
    if let Some(lacking) =
        model.api_certificates().find(|certificate| certificate.covers(host) == Some(false))
    {
        return Some((
            Verdict::Fails,
            format!("The pasted certificate does not cover it.{}", lacking.near_miss(host)),
        ));
    }
    let san = model
        .api_certificates()
        .find_map(|certificate| certificate.sans.get(certificate.position_of(host)?))?;
    Some((Verdict::Verifies, format!("The pasted certificate holds {}.", quote(&san.value))))
}

fn by_derived(cluster: &Cluster, derived: &Index, host: &str) -> (Verdict, String) {
    let san = matching_san(derived, host).map(|position| &cluster.sans[position]);
    if let Some(san) = san.filter(|san| !san.is_assumed() && cluster.has_installer) {
        return (
            Verdict::Verifies,
            format!("The certificate will hold {}. {}", quote(&san.value), san.because),
        );
    }
    if san.is_some() || !cluster.lists_its_sans() {
        return (
            Verdict::Unknown,
            format!("The input does not show which names the certificate has. {SETTLE}"),
        );
    }
    // What is added at run time names a machine or a load balancer, which these never do.
    let is_of_no_machine = domain_of(host).is_some() || ["localhost", "127.0.0.1", "::1"].contains(&host);
    if cluster.runtime_sans.is_empty() || is_of_no_machine {
        return (
            Verdict::Fails,
            format!("The certificate will not cover it. {}", cluster.how_to_add_san(host)),
        );
    }
    let later = join(cluster.runtime_sans.iter().map(|san| san.to_string()).collect(), "or");
    (
        Verdict::Unknown,
        format!("It is not among the derived names, so it verifies only if it is {later}. {SETTLE}"),
    )
}
