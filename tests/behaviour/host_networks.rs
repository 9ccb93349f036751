//! A node's routes and addresses, and the range that its network plugin was given.

use kubeplumb::report::Severity;

use crate::marks::check;
use crate::support::*;

#[test]
fn a_nodes_networks_are_read_from_any_listing() {
    let init = "$ kubeadm init --pod-network-cidr=172.17.0.0/16\n$ show\n";
    let rules = |listing: &str| -> Vec<String> {
        report(&format!("{init}{listing}"))
            .diagnostics
            .into_iter()
            .filter(|found| found.severity != Severity::Info)
            .map(|found| found.rule)
            .collect()
    };
    for overlapping in [
        "172.16.0.0/12 via 10.8.0.1 dev tun0\n",
        "3: docker0: <UP> mtu 1500\n    inet 172.17.0.1/16 scope global docker0\n",
        "docker0 DOWN 172.17.0.1/16\n",
        "docker0: flags=4099<UP>\n  inet 172.17.0.1  netmask 255.255.0.0\n",
        "172.16.0.0  0.0.0.0  255.240.0.0  U  0 0 0 eth1\n",
        "cp1  Ready  control-plane  4d  v1.34.1  172.17.3.4  <none>\n",
        "{\"bip\": \"172.17.0.1/16\"}\n",
    ] {
        assert_eq!(rules(overlapping), ["network/overlaps-outside"], "{overlapping}");
    }
    for clear in [
        "172.17.0.0/24 dev cni0 scope link\n172.17.1.0/24 via 192.168.1.11 dev eth0\n",
        "blackhole 172.17.4.0/26 proto bird\n172.17.8.0/26 via 192.168.1.11 dev eth0 proto bird\n",
        "4: flannel.1: <UP> mtu 1450\n    inet 172.17.0.0/32 scope global flannel.1\n",
        "$ kubectl exec web -- ip route\n172.17.1.0/24 dev eth0 scope link\n",
        "3: eth0@if7: <UP> mtu 1450\n    inet 172.17.1.7/24 scope global eth0\n",
        "0.0.0.0/1 via 10.8.0.1 dev tun0\n128.0.0.0/1 via 10.8.0.1 dev tun0\n",
    ] {
        assert_eq!(rules(clear), [""; 0], "{clear}");
    }
}

#[test]
fn the_controller_managers_flag_shows_the_pod_range() {
    let text = "root 7 kube-controller-manager --cluster-cidr=172.17.0.0/16\n172.17.0.0/16 dev docker0\n";
    check(text, &["network/overlaps-outside 172.17.0.0/16"]);
    let with_services = "kube-apiserver --service-cluster-ip-range=10.96.0.0/12 ...\n\
        kube-controller-manager --cluster-cidr=10.100.0.0/16\n";
    check(with_services, &["network/pods-overlap-services 10.100.0.0/16"]);
}

#[test]
fn a_plugins_range_is_read_wherever_it_is_set() {
    for setting in [
        "FLANNEL_NETWORK=10.244.0.0/16\n",
        "kind: ConfigMap\ndata:\n  net-conf.json: |\n    {\"Network\": \"10.244.0.0/16\"}\n",
        "- name: CALICO_IPV4POOL_CIDR\n  value: \"10.244.0.0/16\"\n",
        "apiVersion: projectcalico.org/v3\nkind: IPPool\nspec:\n  cidr: 10.244.0.0/16\n",
    ] {
        let report = report(&format!("$ kubeadm init --pod-network-cidr=10.50.0.0/16\n\n{setting}"));
        let rules: Vec<_> =
            problems(&report).iter().map(|found| found.starts_with("network/cni-range-differs")).collect();
        assert_eq!(rules, [true], "{setting}");
    }
}
