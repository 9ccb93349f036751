//! Whether a client accepts the API server's certificate for each name in the request's `verify`.

use serde::Serialize;

use super::Model;
use crate::base::wording::{join, quote};
use crate::base::{Findings, Index, Sourced};
use crate::cluster::Cluster;
use crate::observed::certificate::{canonical_host, domain_of, host_of, is_address, matching_san};

pub struct Verification {
    pub name: String,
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

impl Model<'_> {
    /// For a canonical name or address that the input itself connects to.
    pub fn verify_host(&self, host: &str) -> (Verdict, String) {
        judge(self, &derived_sans(self), &self.required_sans(), host)
    }
}

fn derived_sans(model: &Model) -> Index {
    let mut derived = Index::new();
    for (position, san) in model.cluster.iter().flat_map(|cluster| &cluster.sans).enumerate() {
        derived.entry(canonical_host(&san.value)).or_insert(position);
    }
    derived
}

fn judge(model: &Model, derived: &Index, required: &[Sourced<String>], host: &str) -> (Verdict, String) {
    by_pasted(model, host, required)
        .or_else(|| by_other(model, host))
        .or_else(|| Some(by_derived(model.cluster.as_ref()?, derived, host)))
        .unwrap_or_else(|| (Verdict::Unknown, format!("Nothing in the input determines it. {SETTLE}")))
}

pub fn verify(model: &Model, findings: &mut Findings) -> Vec<Verification> {
    let derived = derived_sans(model);
    let required = model.required_sans();
    let mut verifications = Vec::new();
    for name in &model.settings.request.verify {
        let host = canonical_host(host_of(name));
        let (verdict, because) = judge(model, &derived, &required, &host);
        let name_in_text = quote(name);
        match verdict {
            Verdict::Verifies => {}
            Verdict::Fails => {
                let what = format!("A client that connects to {name_in_text} refuses the certificate.");
                findings.leave_open(what, because.clone(), None);
            }
            Verdict::Unknown => {
                let what = format!("It is not known whether the certificate covers {name_in_text}.");
                findings.leave_open(what, SETTLE, None);
            }
        }
        verifications.push(Verification { name: name.clone(), verdict, because });
    }
    verifications
}

const SETTLE: &str =
    "Paste the output of `openssl x509 -in apiserver.crt -noout -ext subjectAltName` to know.";

/// Each API server has a certificate of its own, and a client may reach any of them.
fn by_pasted(model: &Model, host: &str, required: &[Sourced<String>]) -> Option<(Verdict, String)> {
    if let Some(lacking) = model.api_certificates().find(|certificate| certificate.is_seen_to_lack(host)) {
        let (near_miss, advice) = (lacking.near_miss(host), model.how_to_cover(host, required));
        return Some((
            Verdict::Fails,
            format!("The pasted certificate does not cover it.{near_miss} {advice}"),
        ));
    }
    let san = model
        .api_certificates()
        .find_map(|certificate| certificate.sans.get(certificate.position_of(host)?))?;
    Some((Verdict::Verifies, format!("The pasted certificate holds {}.", quote(&san.value))))
}

/// With no sign of the API server's own, the question is about the certificate that was pasted.
fn by_other(model: &Model, host: &str) -> Option<(Verdict, String)> {
    let others = &model.observed.other_certificates;
    let first = others.first()?;
    if model.api_certificates().next().is_some() {
        return None;
    }
    const PASTED: &str = "The pasted certificate, which seems to be no API server's,";
    if let Some(san) = others.iter().find_map(|other| other.sans.get(other.position_of(host)?)) {
        return Some((Verdict::Verifies, format!("{PASTED} holds {}.", quote(&san.value))));
    }
    if others.iter().any(|other| other.covers(host).is_none()) {
        return Some((Verdict::Unknown, format!("{PASTED} shows only some of its names. {SETTLE}")));
    }
    let held = match &first.sans[..] {
        [] => "It has no SANs, and clients do not look at its subject.".to_owned(),
        sans => format!("It holds {}.", join(sans.iter().map(|san| quote(&san.value)).collect(), "and")),
    };
    let kind = if is_address(host) { "IP" } else { "DNS" };
    let setting = quote(&format!("subjectAltName={kind}:{host}"));
    let advice = format!("Issue it again with {setting} among its names, and restart its server.");
    Some((Verdict::Fails, format!("{PASTED} does not cover it.{} {held} {advice}", first.near_miss(host))))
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
