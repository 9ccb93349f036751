//! What the certificate has to cover, and how to get one that does.

use crate::base::{Set, Sourced};
use crate::cluster::sans::{SERVICE_ADDRESS_REASON, SERVICE_NAME, full_service_name};
use crate::observed::certificate::{Certificate, canonical_host};
use crate::rules::Model;

const REISSUE_BY_HAND: &str = "Have the cluster's CA issue the certificate anew with the right names, and restart \
    the API server. Renewing it is not enough, since that copies the old names.";

impl Model<'_> {
    pub fn api_certificates(&self) -> impl Iterator<Item = &Certificate> {
        self.observed.certificates.iter().filter(|certificate| certificate.is_api_servers)
    }

    /// Canonical, each once, and without what is only assumed. Empty if no certificate was pasted.
    pub fn required_sans(&self) -> Vec<Sourced<String>> {
        if self.observed.certificates.is_empty() {
            return Vec::new();
        }
        let mut sans = self.cluster.as_ref().map(|cluster| cluster.sans.clone()).unwrap_or_default();
        for name in ["kubernetes", "kubernetes.default", SERVICE_NAME] {
            sans.push(Sourced::default(name.to_owned(), "One of the names by which pods reach the API."));
        }
        sans.extend(self.stated_domain().as_ref().map(full_service_name));
        sans.extend(self.api_address());
        let mut seen = Set::default();
        sans.iter_mut().for_each(|san| san.value = canonical_host(&san.value));
        sans.retain(|san| !san.is_assumed() && seen.insert(san.value.clone()));
        sans
    }

    /// The API Service's address: as it was seen, or else as it follows from the service range.
    pub(super) fn api_address(&self) -> Option<Sourced<String>> {
        let seen = self.observed.services.iter().find(|service| service.is_api());
        let address = seen.and_then(|service| service.cluster_ips.first().cloned());
        let address = address.or_else(|| self.cluster.as_ref()?.api_service_ip())?;
        Some(address.derive(address.value.to_string(), SERVICE_ADDRESS_REASON))
    }

    pub fn reissue_steps(&self) -> &'static str {
        self.cluster
            .as_ref()
            .map(|cluster| cluster.reissue_steps)
            .filter(|steps| !steps.is_empty())
            .unwrap_or(REISSUE_BY_HAND)
    }
}
