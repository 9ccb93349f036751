use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity, Suspect};
use crate::cluster::Kubelet;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "kubelet/no-cluster-dns",
    title: "Pods get no cluster DNS",
    severity: Severity::Warning,
    summary: "The kubelet lacks `clusterDNS` or `clusterDomain`, so pods cannot find Services.",
    explanation: indoc! {"
        Neither has a default. Without `clusterDNS`, every pod gets the node's DNS settings, and the
        kubelet logs `MissingClusterDNS`. Without `clusterDomain`, pods get none of the cluster's
        search domains, so only full Service names resolve.

        Installers fill both in. If this file is meant for one, paste the installer's input with it.
    "},
    faulty: Example::of(
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n\
         clusterDomain: cluster.local\n",
    ),
    sound: Example::of(
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n\
         clusterDomain: cluster.local\nclusterDNS: [10.96.0.10]\n",
    ),
    suspect: Some(Suspect::Nameserver),
    depends_on_use: true,
    upstream: "kubelet: `GetPodDNS` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for node in model.nodes.iter().filter(|node| !node.has_unknown_key) {
        check(&node.kubelet, findings);
    }
}

fn check(kubelet: &Kubelet, findings: &mut Findings) {
    let Kubelet { cluster_dns, cluster_domain, place: Some(place), .. } = kubelet else { return };
    let (place, message, help) = match (cluster_dns, cluster_domain) {
        (Some(servers), _) if servers.is_empty() => (
            place,
            "The kubelet has no `clusterDNS`, so pods get the node's DNS and cannot find Services.",
            "Set `clusterDNS` (or `--cluster-dns`) to the DNS Service's address, unless an \
             installer or a flag does.",
        ),
        (_, Some(domain)) if domain.value.is_empty() => (
            domain.place.as_ref().unwrap_or(place),
            "The kubelet has no `clusterDomain`, so pods do not search the cluster's domains and \
             short Service names fail.",
            "Set `clusterDomain` (or `--cluster-domain`), usually to `cluster.local`, unless an \
             installer or a flag does.",
        ),
        _ => return,
    };
    findings.add(&RULE, place.clone(), message).help(help);
}
