//! Overlaps, the address map and capacities.

use kubeplumb::report::BlockRole;

use crate::support::{diagnostic, problems, report, report_with};

fn kubeadm(networking: &str) -> String {
    format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking: {{{networking}}}\n")
}

#[test]
fn an_overlap_with_a_default_points_at_the_side_that_is_written() {
    let report = report(&kubeadm("podSubnet: 10.100.0.0/16"));
    assert_eq!(problems(&report), ["network/pods-overlap-services at networking.podSubnet"]);
    assert!(
        diagnostic(&report, "network/pods-overlap-services").message.contains("`10.96.0.0/12` by default")
    );
}

#[test]
fn ranges_that_touch_do_not_overlap() {
    assert_eq!(problems(&report(&kubeadm("podSubnet: 10.112.0.0/16"))), [""; 0]);
}

#[test]
fn a_range_gets_one_finding_for_all_that_it_covers() {
    let options =
        r#"{"networks": [{"name": "VPN", "cidr": "10.244.8.0/24"}, {"name": "lab", "cidr": "10.0.0.0/24"}]}"#;
    let files =
        [("a.yaml", &*kubeadm("podSubnet: 10.244.0.0/16")), ("resolv.conf", "nameserver 10.244.0.2\n")];
    let report = report_with(options, &files);
    assert_eq!(problems(&report), ["network/overlaps-outside at networking.podSubnet"]);
    let found = diagnostic(&report, "network/overlaps-outside");
    assert!(found.message.contains("`VPN`") && !found.message.contains("`lab`"));
    assert_eq!(found.related.iter().map(|side| side.file.as_str()).collect::<Vec<_>>(), ["resolv.conf"]);
}

#[test]
fn the_map_nests_addresses_in_their_ranges_and_marks_conflicts() {
    let report = report(&kubeadm("podSubnet: 10.100.0.0/16"));
    let map = &report.clusters[0].address_map;
    let rows: Vec<_> =
        map.iter().map(|b| (b.role, b.range.value.as_str(), b.inside, b.conflicts.clone())).collect();
    let expected = [
        (BlockRole::Services, "10.96.0.0/12", None, vec![3]),
        (BlockRole::Api, "10.96.0.1", Some(0), vec![]),
        (BlockRole::Dns, "10.96.0.10", Some(0), vec![]),
        (BlockRole::Pods, "10.100.0.0/16", Some(0), vec![0]),
    ];
    assert_eq!(rows, expected);
    assert_eq!([&map[0].first, &map[0].last], ["0xa600000", "0xa6fffff"]);
}

#[test]
fn capacities_follow_from_the_ranges_and_the_node_mask() {
    let report = report(&kubeadm("serviceSubnet: 10.96.0.0/24, podSubnet: 10.244.0.0/16"));
    let capacity = &report.clusters[0].capacity;
    let counts = [&capacity.services, &capacity.nodes, &capacity.pods_per_node];
    assert_eq!(counts.map(|count| count.as_ref().unwrap().value.as_str()), ["254", "256", "254"]);
}

/// Each block that conflicts with any, with those that it does.
fn conflicts(networks: &[(&str, &str)], text: &str) -> Vec<String> {
    let networks: Vec<_> =
        networks.iter().map(|(name, cidr)| serde_json::json!({ "name": name, "cidr": cidr })).collect();
    let report = report_with(&serde_json::json!({ "networks": networks }).to_string(), &[("paste", text)]);
    let map = &report.clusters[0].address_map;
    let mut pairs = Vec::new();
    for (index, block) in map.iter().enumerate() {
        for &other in block.conflicts.iter().filter(|&&other| other > index) {
            pairs.push(format!("{} / {}", block.label, map[other].label));
        }
    }
    assert_eq!(pairs.is_empty(), problems(&report).is_empty(), "{:?}", problems(&report));
    pairs
}

#[test]
fn a_narrower_network_does_not_hide_a_wider_ones_overlap() {
    let spec = kubeadm("podSubnet: 10.244.0.0/16, serviceSubnet: 172.16.0.0/16");
    assert_eq!(
        conflicts(&[("corp", "10.0.0.0/8"), ("vpn", "10.244.0.0/15")], &spec),
        ["your network `corp` / the pod CIDR", "your network `vpn` / the pod CIDR"]
    );
}

#[test]
fn a_network_inside_the_vpc_or_a_nodes_subnet_is_marked() {
    let kops = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n  ...\n  networkCIDR: 172.20.0.0/16\n  \
                subnets:\n  - {name: a, zone: eu-west-1a, type: Public, cidr: 172.20.0.0/19}\n";
    let link = format!(
        "{}\n$ ip route\n192.168.1.0/24 dev eth0 scope link\n192.168.64.0/18 via 192.168.1.1 dev eth0\n",
        kubeadm("")
    );
    for (name, cidr, text, expected) in [
        ("vpn", "172.20.200.0/24", kops, 1),
        ("vpn", "172.20.8.0/24", kops, 2),
        ("vpn", "172.20.0.0/16", kops, 1),
        ("corp", "172.16.0.0/12", kops, 0),
        ("prod-vpc", "172.20.0.0/16", kops, 0),
        ("vpn", "192.168.1.128/25", &link, 1),
        ("lan", "192.168.1.0/24", &link, 0),
        ("vpn", "192.168.65.0/24", &link, 0),
    ] {
        assert_eq!(conflicts(&[(name, cidr)], text).len(), expected, "{name}={cidr}");
    }
}
