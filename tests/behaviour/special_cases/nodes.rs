//! A node's own files and output: the kubelet, systemd-resolved, addresses and routes.

use super::*;

const KUBELET: &str = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";
const DEFAULT_POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {dnsPolicy: Default}\n";

#[test]
fn a_drop_in_wins_over_the_configuration_and_what_is_served_over_both() {
    let with = |server| format!("{KUBELET}clusterDNS: [{server}]\nclusterDomain: cluster.local\n");
    let (config, drop_in) = (with("10.96.0.10"), with("10.96.0.11"));
    let served = r#"{"kubeletconfig": {"clusterDNS": ["10.96.0.12"], "clusterDomain": "cluster.local"}}"#;
    let files = [("a.json", served), ("kubelet.conf.d/10-dns.conf", &drop_in), ("z.yaml", &config)];
    assert_eq!(nameservers(&report_with("{}", &files[1..])), ["10.96.0.11"]);
    let all = report_with("{}", &files);
    assert_eq!((nameservers(&all), all.nodes.len()), (vec!["10.96.0.12".to_owned()], 1));
}

#[test]
fn with_no_resolv_conf_the_loopback_has_the_nodes_family() {
    table(&[("192.0.2.10", &["127.0.0.1"]), ("2001:db8::10,192.0.2.10", &["::1"])], |address| {
        nameservers(&report(&format!("{DEFAULT_POD}$ kubelet --resolv-conf= --node-ip={address}\n")))
    });
}

#[test]
fn resolved_uses_its_fallbacks_only_with_no_other_server_and_the_file_comes_first() {
    let pod = format!("{DEFAULT_POD}$ kubelet --resolv-conf=/run/systemd/resolve/resolv.conf\n");
    let status = "$ resolvectl status\nGlobal\n       Protocols: -LLMNR -mDNS\nresolv.conf mode: stub\nFallback DNS Servers: 192.0.2.99\n";
    table(
        &[
            ("", &["192.0.2.99"]),
            (
                "\nLink 2 (eth0)\n    Current Scopes: DNS\n         Protocols: +DefaultRoute\n       DNS Servers: 192.0.2.53\n",
                &["192.0.2.53"],
            ),
            ("$ cat /run/systemd/resolve/resolv.conf\nnameserver 192.0.2.54\n", &["192.0.2.54"]),
        ],
        |more| nameservers(&report(&format!("{pod}{status}{more}"))),
    );
}

#[test]
fn one_address_or_one_route_of_the_node_may_lie_in_the_service_cidr() {
    for (output, words) in [
        ("$ ip -br addr\neth0   UP   10.96.4.7/32\n", "the node's address on `eth0`"),
        ("$ ip route\n10.96.4.7 via 192.0.2.1 dev eth0\n", "the node's route on `eth0`"),
    ] {
        let report = report(&format!("$ kubeadm init\n{output}"));
        let [overlap] = &report.diagnostics[..] else { panic!("{:?}", findings(&report)) };
        assert!(overlap.message.contains(words), "{}", overlap.message);
    }
}

#[test]
fn calicos_installation_has_its_pools() {
    table(
        &[("10.244.0.0/16", &[]), ("192.168.0.0/16", &["network/cni-range-differs 192.168.0.0/16"])],
        |pool| {
            marks(&format!(
                "apiVersion: operator.tigera.io/v1\nkind: Installation\nmetadata: {{name: default}}\n\
                 spec: {{calicoNetwork: {{ipPools: [{{cidr: {pool}}}]}}}}\n$ kubeadm init --pod-network-cidr=10.244.0.0/16\n"
            ))
        },
    );
}
