//! What had to be supposed in order to make the pods' files.

use super::Synthesis;
use crate::base::Findings;
use crate::base::wording::quote;
use crate::dns::{Pod, PodOrigin};
use crate::observed::Observed;
use crate::request::DnsPolicy;

impl Synthesis {
    /// Says what was supposed, as far as it shows in one of these pods.
    pub fn state_assumptions(&self, pods: &[&Pod], observed: &Observed, findings: &mut Findings) {
        const KUBELET: Option<&str> = Some("kubectl get --raw /api/v1/nodes/NODE/proxy/configz");
        let derived = || pods.iter().copied().filter(|pod| !matches!(pod.origin, PodOrigin::File(_)));
        if derived().any(Pod::asks_for_cluster_dns) {
            if let Some(server) = self.servers.first().filter(|server| server.is_assumed()) {
                findings.assume(
                    format!("The kubelet's `clusterDNS` is assumed to be {}.", quote(&server.value)),
                    KUBELET,
                );
            }
            if self.domain.is_assumed() && !self.servers.is_empty() {
                findings.assume(
                    format!("The kubelet's `clusterDomain` is assumed to be {}.", quote(&self.domain.value)),
                    KUBELET,
                );
            }
        }
        if self.is_file_guessed {
            findings.assume("The kubelet is assumed to read the pasted resolv.conf.", KUBELET);
        }
        if derived()
            .any(|pod| pod.policy.is_none() && pod.workload(observed).is_some_and(|own| !own.is_refused))
        {
            let command = "kubectl get pods --all-namespaces -o yaml";
            findings.assume(
                "Where a fragment does not show `dnsPolicy`, it is assumed to be `ClusterFirst`.",
                Some(command),
            );
        }
        if derived().any(|pod| pod.policy != Some(DnsPolicy::None))
            && let Some(text) = self.host_assumption
        {
            findings.assume(
                text,
                Some("kubectl run resolv -i --rm --restart=Never --image=busybox -- cat /etc/resolv.conf"),
            );
        }
    }
}
