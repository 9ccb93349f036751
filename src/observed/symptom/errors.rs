//! The error lines that have one cause, each known by a few of its words.

use super::{Symptoms, says};
use crate::base::Place;
use crate::input::Excerpt;

pub struct KnownError {
    phrases: &'static [&'static str],
    pub meaning: &'static str,
    pub help: &'static str,
}

/// Its meaning depends on the rest of the paste, so it has a rule of its own.
const FORWARDING_LOOP: &[&str] = &["plugin/loop Loop", "plugin/loop Seen", "detected for zone"];

static KNOWN: &[KnownError] = &[
    KnownError {
        phrases: &["no nameservers found"],
        meaning: "CoreDNS has no server to forward to, so it exits. The resolv.conf that the kubelet reads has no \
            `nameserver` line.",
        help: "Add a nameserver to that file, then recreate the CoreDNS pods.",
    },
    KnownError {
        phrases: &["unreachable backend", "plugin/errors 2"],
        meaning: "CoreDNS got no usable reply from an upstream server, so outside names fail.",
        help: "Check that the node's nameservers can be reached from pods, and that neither the pod nor the \
            service range covers them.",
    },
    KnownError {
        phrases: &["nameserver limits exceeded", "nameserver limits were"],
        meaning: "The node has more than three nameservers, and pods get only the first three. Pods still run, so \
            an outage seldom comes from this.",
        help: "Keep three in the resolv.conf that the kubelet reads.",
    },
    KnownError {
        phrases: &["search line limits"],
        meaning: "The node's search domains do not all fit after the cluster's three, and the last are dropped. \
            Pods still run, so an outage seldom comes from this.",
        help: "Shorten the `search` line of the resolv.conf that the kubelet reads.",
    },
    KnownError {
        phrases: &["MissingClusterDNS", "have ClusterDNS IP configured"],
        meaning: "The kubelet has no usable `clusterDNS`, so pods get the node's nameservers and cannot resolve \
            Service names.",
        help: "Set `clusterDNS` to the DNS Service's address, restart the kubelet and recreate the pods.",
    },
    KnownError {
        phrases: &["CIDRNotAvailable", "no remaining CIDRs", "pod cidr not assigned"],
        meaning: "A node got no block of the pod range, so it runs no pods. The cluster has no pod range, or every \
            block is taken.",
        help: "Give the cluster a pod range that has a block, by default a /24, for every node.",
    },
    KnownError {
        phrases: &["flannel net config doesn't contain"],
        meaning: "Flannel was given another range than the cluster's pod range, so it does not start.",
        help: "Set `Network` in flannel's `net-conf.json` to the cluster's pod range.",
    },
    KnownError {
        phrases: &["an IP address different from"],
        meaning: "The node's bridge still has an address from an earlier pod block, so no pod gets a network.",
        help: "Drain the node and delete the bridge device; the plugin makes it again.",
    },
    KnownError {
        phrases: &["no IP addresses available in range"],
        meaning: "Every address of this node's pod block is taken or was never given back, so no new pod starts \
            there.",
        help: "Lower the kubelet's `maxPods`, or give nodes larger blocks.",
    },
    KnownError {
        phrases: &[
            "IP is not in the valid range",
            "not within the service CIDR",
            "not within any service CIDR",
        ],
        meaning: "A Service's address lies outside the service range. After a change of range this is usually \
            `kube-dns` or `kubernetes`.",
        help: "Recreate the Service with an address in the range, and make the kubelet's `clusterDNS` match.",
    },
    KnownError {
        phrases: &["serviceIP range is full"],
        meaning: "Every address of the service range is taken, so no Service can be created.",
        help: "Delete Services that are not used, or add a ServiceCIDR.",
    },
    KnownError {
        phrases: &["namespace may not be deleted"],
        meaning: "Something tried to delete `default`, `kube-system` or `kube-public`, which the API server never \
            allows.",
        help: "Take the namespace out of the script or bundle, and delete only what was put into it.",
    },
    KnownError {
        phrases: &[
            "namespaces kube-system already exists",
            "namespaces kube-public already exists",
            "namespaces kube-node-lease already exists",
            "namespaces default already exists",
        ],
        meaning: "Something tried to create a namespace that the API server makes itself.",
        help: "Take that step out of the script or bundle.",
    },
    KnownError {
        phrases: &[
            "no alternative certificate subject",
            "match certificate's altnames",
            "doesn't match either of",
        ],
        meaning: "A server's certificate lacks the name or address that the client used.",
        help: "If it is the API server, add that name to its extra SANs and reissue the certificate.",
    },
];

/// Tells whether the text has any.
pub fn read(text: &Excerpt, words: &[&str], symptoms: &mut Symptoms) -> bool {
    let forwarding_loop = find(text, words, FORWARDING_LOOP);
    let mut has_any = forwarding_loop.is_some();
    symptoms.forwarding_loop = symptoms.forwarding_loop.take().or(forwarding_loop);
    for error in KNOWN {
        let Some(place) = find(text, words, error.phrases) else { continue };
        has_any = true;
        if symptoms.errors.iter().all(|(seen, _)| seen.meaning != error.meaning) {
            symptoms.errors.push((error, place));
        }
    }
    has_any
}

fn find(text: &Excerpt, words: &[&str], phrases: &[&str]) -> Option<Place> {
    (0..words.len()).find_map(|start| {
        let phrase = phrases.iter().find(|phrase| says(&words[start..], phrase))?;
        let last = words[start + phrase.matches(' ').count()];
        Some(text.span(text.range_of(words[start]).start..text.range_of(last).end).into())
    })
}
