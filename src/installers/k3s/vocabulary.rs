//! What has to be known of the flags whose values are not read: which take none, and which an agent lacks.

use super::K3S;
use super::flags::Flag;
use crate::base::among;

/// Besides those that start with `disable-`.
const SWITCHES: &str = "alsologtostderr cluster-init cluster-reset debug docker embedded-registry enable-pprof \
    enable-servicelb etcd-disable-snapshots etcd-expose-metrics etcd-s3 etcd-s3-insecure etcd-s3-skip-ssl-verify \
    etcd-snapshot-compress flannel-external-ip flannel-ipv6-masq kine-tls no-flannel nonroot-devices \
    node-name-from-cloud-provider-metadata prefer-bundled-bin prime protect-kernel-defaults rootless \
    secrets-encryption selinux supervisor-metrics tls-san-security with-node-id";

/// How the names of k3s's server flags start. RKE2's agent has some that start alike.
const SERVER_PREFIXES: &str = "advertise- agent-token apiserver- cluster-init cluster-reset datastore- \
    default-local-storage-path disable-agent disable-cloud-controller disable-controller-manager disable-etcd \
    disable-helm-controller disable-kube-proxy disable-network-policy disable-scheduler egress-selector-mode \
    embedded-registry etcd- flannel-backend flannel-external-ip flannel-ipv6-masq helm- https-listen-port \
    kube-cloud-controller- kube-scheduler-arg secrets-encryption service-node-port-range servicelb-namespace \
    supervisor- system-default-registry tls-san-security write-kubeconfig";

pub fn is_switch(name: &str) -> bool {
    name.starts_with("disable-") || among(SWITCHES, name)
}

pub fn is_for_servers(name: &str, program: &str) -> bool {
    if let Some(flag) = Flag::named(name, program) {
        return flag.is_for_servers();
    }
    let has_prefix = SERVER_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix));
    // An agent has `disable-apiserver-lb`.
    program == K3S && (has_prefix || name == "disable-apiserver")
}
