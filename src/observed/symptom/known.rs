//! The error lines that have one cause, each known by a few of its words.

use crate::base::Suspect;

pub struct KnownError {
    pub fault: Fault,
    pub(super) phrases: &'static [&'static str],
    /// Both are empty where the rule works them out from the rest of the input.
    pub meaning: &'static str,
    pub help: &'static str,
}

/// Decides which rule reports a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    ForwardingLoop,
    NoUpstream,
    SilentUpstream,
    ApiUnreachable,
    NoPodNetwork,
    UntranslatedReply,
    MissingResolvConf,
    UnusablePodCidr,
    UnusableServiceCidr,
    /// One with no rule of its own.
    Other(Option<Suspect>),
}

/// It is known by the address that it names, and not by its words alone.
pub(super) static API_UNREACHABLE: KnownError = KnownError {
    fault: Fault::ApiUnreachable,
    phrases: &["dial tcp"],
    meaning: "",
    help: "Check kube-proxy on that node, the node's firewall, and that the pod CIDR is clear of the nodes' network.",
};

pub(super) static KNOWN: &[KnownError] = &[
    KnownError {
        fault: Fault::NoUpstream,
        phrases: &["no nameservers found"],
        meaning: "CoreDNS has no server to forward to, so it exits. The resolv.conf that the kubelet reads has no \
            `nameserver` line.",
        help: "Add a nameserver to that file, then recreate the CoreDNS pods.",
    },
    KnownError {
        fault: Fault::SilentUpstream,
        phrases: &["unreachable backend", "plugin/errors 2"],
        meaning: "CoreDNS got no usable reply from an upstream server, so outside names fail.",
        help: "Check that the node's nameservers can be reached from pods, and that neither the pod nor the \
            service CIDR covers them.",
    },
    KnownError {
        fault: Fault::Other(None),
        phrases: &["nameserver limits exceeded", "nameserver limits were"],
        meaning: "The node has more than three nameservers, and pods get only the first three. Pods still run, so \
            an outage seldom comes from this.",
        help: "Keep three in the resolv.conf that the kubelet reads.",
    },
    KnownError {
        fault: Fault::Other(None),
        phrases: &["search line limits"],
        meaning: "The node's search domains do not all fit after the cluster's three, and the last are dropped. \
            Pods still run, so an outage seldom comes from this.",
        help: "Shorten the `search` line of the resolv.conf that the kubelet reads.",
    },
    KnownError {
        fault: Fault::Other(Some(Suspect::Nameserver)),
        phrases: &["MissingClusterDNS", "have ClusterDNS IP configured"],
        meaning: "The kubelet has no usable `clusterDNS`, so pods get the node's nameservers and cannot resolve \
            Service names.",
        help: "Set `clusterDNS` to the DNS Service's address, restart the kubelet and recreate the pods.",
    },
    KnownError {
        fault: Fault::Other(Some(Suspect::PodCidr)),
        phrases: &["CIDRNotAvailable", "no remaining CIDRs", "pod cidr not assigned"],
        meaning: "A node got no block of the pod CIDR, so it runs no pods. The cluster has no pod CIDR, or every \
            block is taken.",
        help: "Give the cluster a pod CIDR that has a block, by default a /24, for every node.",
    },
    KnownError {
        fault: Fault::Other(Some(Suspect::PodCidr)),
        phrases: &["flannel net config doesn't contain"],
        meaning: "Flannel was given another CIDR than the cluster's pod CIDR, so it does not start.",
        help: "Set `Network` in flannel's `net-conf.json` to the cluster's pod CIDR.",
    },
    KnownError {
        fault: Fault::Other(Some(Suspect::PodCidr)),
        phrases: &["an IP address different from"],
        meaning: "The node's bridge still has an address from an earlier pod block, so no pod gets a network.",
        help: "Drain the node and delete the bridge device; the plugin makes it again.",
    },
    KnownError {
        fault: Fault::Other(Some(Suspect::PodCidr)),
        phrases: &["no IP addresses available in range"],
        meaning: "Every address of this node's pod block is taken or was never given back, so no new pod starts \
            there.",
        help: "Lower the kubelet's `maxPods`, or give nodes larger blocks.",
    },
    KnownError {
        fault: Fault::Other(Some(Suspect::ServiceCidr)),
        phrases: &[
            "IP is not in the valid range",
            "not within the service CIDR",
            "not within any service CIDR",
        ],
        meaning: "A Service's address lies outside the service CIDR. After a change of CIDR this is usually \
            `kube-dns` or `kubernetes`.",
        help: "Recreate the Service with an address in the CIDR, and make the kubelet's `clusterDNS` match.",
    },
    KnownError {
        fault: Fault::Other(Some(Suspect::ServiceCidr)),
        phrases: &["serviceIP range is full"],
        meaning: "Every address of the service CIDR is taken, so no Service can be created.",
        help: "Delete Services that are not used, or add a ServiceCIDR.",
    },
    KnownError {
        fault: Fault::Other(None),
        phrases: &["namespace may not be deleted"],
        meaning: "Something tried to delete `default`, `kube-system` or `kube-public`, which the API server never \
            allows.",
        help: "Take the namespace out of the script or bundle, and delete only what was put into it.",
    },
    KnownError {
        fault: Fault::Other(None),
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
        fault: Fault::Other(Some(Suspect::Certificate)),
        phrases: &[
            "no alternative certificate subject",
            "match certificate's altnames",
            "doesn't match either of",
            "no subject alternative names matching",
            "no subject alternative DNS name",
            "mismatch certificate is not valid for",
        ],
        meaning: "A server's certificate lacks the name or address that the client used.",
        help: "If it is the API server, add that name to its extra SANs and reissue the certificate.",
    },
    KnownError {
        fault: Fault::ForwardingLoop,
        phrases: &["plugin/loop Loop", "plugin/loop Seen", "detected for zone"],
        meaning: "",
        help: "",
    },
    KnownError {
        fault: Fault::NoPodNetwork,
        phrases: &["cni plugin not initialized", "cni config uninitialized", "no CNI configuration file in"],
        meaning: "The node has no network plugin, so it is not ready and CoreDNS stays pending.",
        help: "Install a network plugin. If there is one, read the log of its pod on this node.",
    },
    KnownError {
        fault: Fault::NoPodNetwork,
        phrases: &["open /run/flannel/subnet.env"],
        meaning: "Flannel has not started on this node, so no pod gets a network. Most often the cluster was \
            made with no pod CIDR, or with another than Flannel's `10.244.0.0/16`.",
        help: "Read the log of Flannel's pod. If Flannel was removed, delete its file in `/etc/cni/net.d`.",
    },
    KnownError {
        fault: Fault::NoPodNetwork,
        phrases: &[
            "stat /var/lib/calico/nodename",
            "unable to connect to Cilium",
            "failed to find plugin * in path",
        ],
        meaning: "The node's CNI configuration names a plugin that is not running there or not installed, so no pod \
            gets a network.",
        help: "Read the log of that plugin's pod. If the plugin was removed, delete its file in `/etc/cni/net.d`.",
    },
    KnownError {
        fault: Fault::MissingResolvConf,
        phrases: &["open *resolv.conf no such file"],
        meaning: "The resolv.conf that the kubelet is told to read does not exist on the node, so no pod starts there.",
        help: "Set the kubelet's `resolvConf` to a file that this node has, or restore the file. \
            `/run/systemd/resolve/resolv.conf` exists only while systemd-resolved runs.",
    },
    KnownError {
        fault: Fault::UntranslatedReply,
        phrases: &["reply from unexpected source"],
        meaning: "The reply came from a DNS pod's own address, not the Service's, so the resolver dropped it. \
            Traffic across the node's bridge does not pass iptables.",
        help: "On every node, load `br_netfilter` and set `net.bridge.bridge-nf-call-iptables` to 1.",
    },
    KnownError {
        fault: Fault::UnusablePodCidr,
        phrases: &[
            "mask size of cluster CIDR",
            "Invalid --cluster-cidr",
            "New CIDR set failed",
            "node CIDR size is too big",
        ],
        meaning: "The controller manager cannot cut the pod CIDR into blocks for nodes, and exits.",
        help: "The pod CIDR must be larger than a node's block, by at most 16 bits. A block is a /24, or a /64 \
            for IPv6, unless `--node-cidr-mask-size` says otherwise.",
    },
    KnownError {
        fault: Fault::UnusablePodCidr,
        phrases: &["out the range of cluster cidr", "as occupied for node"],
        meaning: "A Node still has a block of an earlier pod CIDR, so the controller manager exits.",
        help: "Put the earlier pod CIDR back, or delete each such Node and let it join again.",
    },
    KnownError {
        fault: Fault::UnusableServiceCidr,
        phrases: &[
            "service-cluster-ip-range is too large",
            "--service-cluster-ip-range is too large",
            "--service-cluster-ip-range[1] is too large",
            "--secondary-service-cluster-ip-range is too large",
        ],
        meaning: "The service CIDR is too large for this API server, which exits.",
        help: "Use at most a /12 for IPv4 and a /108 for IPv6.",
    },
    KnownError {
        fault: Fault::UnusableServiceCidr,
        phrases: &["must match public address family"],
        meaning: "The first service CIDR is of another address family than the API server's own address, so it exits.",
        help: "Put the CIDR of that address's family first, or advertise an address of the other family.",
    },
];
