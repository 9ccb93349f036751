//! What the certificate has to cover, and how to get one that does.

use super::Model;
use crate::base::wording::quote;
use crate::base::{Set, Sourced};
use crate::cluster::DEFAULT_DOMAIN;
use crate::cluster::sans::{SERVICE_NAME, full_service_name};
use crate::input::is_blank;
use crate::observed::certificate::{Certificate, canonical_host, domain_of};

const REISSUE_BY_HAND: &str = "Have the cluster's CA issue the certificate again with the right names, and restart \
    the API server. Renewing it is not enough, since that copies the old names.";

const OTHER_WAYS: &str = "A client can instead connect by a name that it covers, or set `tls-server-name: kubernetes` \
    in its kubeconfig.";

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
        sans.extend(self.effective.domains.stated.as_ref().map(full_service_name));
        sans.extend(self.effective.api_address.clone());
        let mut seen = Set::default();
        sans.iter_mut().for_each(|san| san.value = canonical_host(&san.value));
        sans.retain(|san| !san.is_assumed() && seen.insert(san.value.clone()));
        sans
    }

    /// The setting to change and the steps to reissue, for a name that the API server's certificate lacks.
    pub fn how_to_cover(&self, wanted: &str, required: &[Sourced<String>]) -> String {
        let host = canonical_host(wanted);
        let first_step = match &self.cluster {
            _ if required.iter().any(|san| san.value == host) => {
                "The rest of the input calls for it, so the certificate is out of date.".to_owned()
            }
            Some(cluster) if !cluster.extra_sans_field.is_empty() => cluster.how_to_add_san(&host),
            Some(cluster) if cluster.has_installer => OTHER_WAYS.to_owned(),
            _ => return format!("{} {OTHER_WAYS}", self.how_to_add(wanted)),
        };
        format!("{first_step} {}", self.reissue_steps())
    }

    /// Without the installer's input, its name in the text is all there is to go by.
    fn how_to_add(&self, host: &str) -> String {
        let host = if is_blank(host) { "it".to_owned() } else { quote(host) };
        let setting = match &self.observed.platform {
            Some(platform) if !platform.extra_sans_field.is_empty() => {
                format!("{}'s `{}`", platform.title, platform.extra_sans_field)
            }
            _ => "the installer's extra SANs, such as kubeadm's `apiServer.certSANs` or `tls-san` of k3s and RKE2"
                .to_owned(),
        };
        format!("Add {host} to {setting}, and have the certificate issued again.")
    }

    pub fn reissue_steps(&self) -> &'static str {
        self.cluster
            .as_ref()
            .map(|cluster| cluster.reissue_steps)
            .filter(|steps| !steps.is_empty())
            .unwrap_or(REISSUE_BY_HAND)
    }

    /// Forms of the API Service's name that no search path leads to, as positions in its `sans`.
    pub fn unreachable_sans(&self, certificate: &Certificate) -> Vec<usize> {
        let stated = self.effective.domains.stated.as_ref().map(|domain| domain.value.as_str());
        let issued_for =
            certificate.domains().into_iter().map(|(domain, _)| domain).max_by_key(|domain| domain.len());
        let domain = stated.or(issued_for).unwrap_or(DEFAULT_DOMAIN);
        (0..certificate.sans.len())
            .filter(|&at| is_unreachable(&certificate.sans[at].value, domain))
            .collect()
    }
}

fn is_unreachable(name: &str, domain: &str) -> bool {
    if let Some(tail) = domain_of(name) {
        let is_cut_off = domain.strip_prefix(tail).is_some_and(|rest| rest.starts_with('.'));
        return is_cut_off || (tail == "cluster" && domain != tail);
    }
    let skips_a_label = ["kubernetes.svc.", "kubernetes.default."]
        .iter()
        .any(|start| name.strip_prefix(start) == Some(domain));
    skips_a_label || name == "kubernetes.svc"
}
