//! The faults that several installers report.

use indoc::indoc;

use crate::base::{Example, Rule, Severity};

pub static RULES: &[&Rule] = &[
    &RANGE_SIZE,
    &HOST_BITS,
    &ADDRESS_FAMILY,
    &NODE_MASK,
    &SKIPPED_NAMESERVER,
    &super::overlap::REFUSED_OVERLAP,
    &super::overlap::RESERVED_RANGE,
];

pub static RANGE_SIZE: Rule = Rule {
    id: "network/range-size",
    title: "CIDR is too small or too large",
    severity: Severity::Error,
    summary: "A service or pod CIDR is too small or too large for the installer.",
    explanation: indoc! {"
        kubeadm, and Talos from 1.14, want a service CIDR from /12 to /28, or from /108 to /124 for
        IPv6. The upper limit stays even where the API server could take more. A pod CIDR must be /28
        or /124 at the smallest. k3s and earlier Talos need only a tenth address, for the DNS Service.
    "},
    faulty: Example::of("kubeadm init --service-cidr fd00:96::/64\n"),
    sound: Example::of("kubeadm init --service-cidr fd00:96::/112\n"),
    upstream: "kubeadm: `ValidateIPNetFromString` in `cmd/kubeadm/app/apis/kubeadm/validation`",
    ..Rule::usual()
};

pub static HOST_BITS: Rule = Rule {
    id: "network/host-bits",
    title: "CIDR has host bits set",
    severity: Severity::Warning,
    summary: "A CIDR has bits set past its prefix, so it starts at a lower address than the one written.",
    explanation: indoc! {"
        Kubernetes masks off the bits past the prefix without a word: `10.100.0.0/12` is
        `10.96.0.0/12`. The API and DNS Services get their addresses from the real start, and the
        CIDR may take in networks that it was meant to avoid. Kubespray and Talos's
        `KubeNetworkConfig` refuse such a CIDR.
    "},
    faulty: Example::of("kubeadm init --service-cidr 10.100.0.0/12\n"),
    sound: Example::of("kubeadm init --service-cidr 10.100.0.0/16\n"),
    has_fix: true,
    upstream: "Kubernetes: `ParseCIDRSloppy` in `k8s.io/utils/net`",
    ..Rule::usual()
};

pub static ADDRESS_FAMILY: Rule = Rule {
    id: "network/address-family",
    title: "IPv4 and IPv6 do not match",
    severity: Severity::Error,
    summary: "IPv4 and IPv6 are mixed in a way that the cluster cannot work with.",
    explanation: indoc! {"
        Services and pods each have one CIDR, or one of each family. The first service CIDR sets
        the family of the API and DNS Services. The API server exits unless it advertises an address
        of that family, and pods need one to reach either Service. kubeadm checks only the count, while
        k3s wants the same families in the same order.
    "},
    faulty: Example::of("kubeadm init --apiserver-advertise-address 2001:db8::10\n"),
    sound: Example::of(
        "kubeadm init --apiserver-advertise-address 2001:db8::10 --service-cidr fd00:96::/112\n",
    ),
    upstream: "kubeadm: `ValidateIPNetFromString` in `cmd/kubeadm/app/apis/kubeadm/validation`",
    ..Rule::usual()
};

pub static NODE_MASK: Rule = Rule {
    id: "network/node-mask",
    title: "Node mask and pod CIDR clash",
    severity: Severity::Error,
    summary: "The pod CIDR cannot be cut into a block for each node.",
    explanation: indoc! {"
        Each node gets a /24 of the pod CIDR, or a /64 for IPv6. The CIDR must hold from one to
        65,536 such blocks. To change their size under kubeadm, put `node-cidr-mask-size-ipv4` or
        `node-cidr-mask-size-ipv6` in the controller manager's `extraArgs`.

        The plain `node-cidr-mask-size` is a trap: kubeadm's check does not read it, and the
        controller manager exits on it in a dual-stack cluster.
    "},
    faulty: Example::of("kubeadm init --pod-network-cidr 10.244.0.0/26\n"),
    sound: Example::of("kubeadm init --pod-network-cidr 10.244.0.0/16\n"),
    upstream: "kubeadm: `ValidatePodSubnetNodeMask` in `cmd/kubeadm/app/apis/kubeadm/validation`",
    ..Rule::usual()
};

pub static SKIPPED_NAMESERVER: Rule = Rule {
    id: "network/skipped-nameserver",
    title: "Nameserver is skipped",
    severity: Severity::Warning,
    summary: "A node's nameserver is not a bare address, so the node goes on without it.",
    explanation: indoc! {"
        Talos and Metropolis install a node with any text for a nameserver, and then leave out a host
        name, or an address with a port or a prefix length. With no entry left the node uses the servers
        from DHCP. Failing those, Talos asks 1.1.1.1 and 8.8.8.8, which know none of your private names,
        and Metropolis resolves no outside name.
    "},
    faulty: Example::of("machine:\n  network:\n    nameservers: [192.168.10.1:53]\n"),
    sound: Example::of("machine:\n  network:\n    nameservers: [192.168.10.1]\n"),
    has_fix: true,
    upstream: "Metropolis: `runStaticConfig` in `metropolis/node/core/network`",
    ..Rule::usual()
};
