use indoc::indoc;

use crate::base::{Example, Findings, Rule, Severity};
use crate::observed::symptom::Error;
use crate::rules::{Check, Site};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/known-error",
    severity: Severity::Warning,
    summary: "A log line or event has a known cause in the cluster's ranges or DNS settings.",
    explanation: indoc! {"
        CoreDNS, the kubelet, the controller manager, the API server and the network plugins each have a
        few messages that nearly always mean the same thing. The finding says what that is. To have the
        cause confirmed, paste the file that it names together with the line.
    "},
    faulty: Example::of("Warning  MissingClusterDNS  4s  kubelet  pod: \"web\"\n"),
    sound: Example::of("Warning  BackOff  4s  kubelet  pod: \"web\"\n"),
};

/// Each error's meaning, and the next step.
const MEANINGS: &[(Error, &str, &str)] = &[
    (
        Error::NoUpstream,
        "CoreDNS has no server to forward to, so it exits. The resolv.conf that the kubelet reads has no \
         `nameserver` line.",
        "Add a nameserver to that file, then recreate the CoreDNS pods.",
    ),
    (
        Error::UpstreamSilent,
        "CoreDNS got no usable reply from an upstream server, so outside names fail.",
        "Check that the node's nameservers can be reached from pods, and that neither the pod nor the \
         service range covers them.",
    ),
    (
        Error::NameserversCut,
        "The node has more than three nameservers, and pods get only the first three. Pods still run, so \
         an outage seldom comes from this.",
        "Keep three in the resolv.conf that the kubelet reads.",
    ),
    (
        Error::SearchesCut,
        "The node's search domains do not all fit after the cluster's three, and the last are dropped. \
         Pods still run, so an outage seldom comes from this.",
        "Shorten the `search` line of the resolv.conf that the kubelet reads.",
    ),
    (
        Error::NoClusterDns,
        "The kubelet has no usable `clusterDNS`, so pods get the node's nameservers and cannot resolve \
         Service names.",
        "Set `clusterDNS` to the DNS Service's address, restart the kubelet and recreate the pods.",
    ),
    (
        Error::NoPodBlock,
        "A node got no block of the pod range, so it runs no pods. The cluster has no pod range, or every \
         block is taken.",
        "Give the cluster a pod range that has a block, by default a /24, for every node.",
    ),
    (
        Error::BlockOutsideCni,
        "Flannel was given another range than the cluster's pod range, so it does not start.",
        "Set `Network` in flannel's `net-conf.json` to the cluster's pod range.",
    ),
    (
        Error::StaleBridge,
        "The node's bridge still has an address from an earlier pod block, so no pod gets a network.",
        "Drain the node and delete the bridge device; the plugin makes it again.",
    ),
    (
        Error::NodeBlockFull,
        "Every address of this node's pod block is taken or was never given back, so no new pod starts \
         there.",
        "Lower the kubelet's `maxPods`, or give nodes larger blocks.",
    ),
    (
        Error::ServiceOutsideRange,
        "A Service's address lies outside the service range. After a change of range this is usually \
         `kube-dns` or `kubernetes`.",
        "Recreate the Service with an address in the range, and make the kubelet's `clusterDNS` match.",
    ),
    (
        Error::ServiceRangeFull,
        "Every address of the service range is taken, so no Service can be created.",
        "Delete Services that are not used, or add a ServiceCIDR.",
    ),
    (
        Error::NamespaceProtected,
        "Something tried to delete `default`, `kube-system` or `kube-public`, which the API server never \
         allows.",
        "Take the namespace out of the script or bundle, and delete only what was put into it.",
    ),
    (
        Error::NamespaceExists,
        "Something tried to create a namespace that the API server makes itself.",
        "Take that step out of the script or bundle.",
    ),
];

fn run(site: &Site, findings: &mut Findings) {
    for &(error, meaning, help) in MEANINGS {
        if let Some(place) = site.observed.symptoms.place_of(error) {
            findings.add(&RULE, place.clone(), meaning).help(help);
        }
    }
}
