//! Clusters whose networks are joined, and the free CIDR that is proposed for an overlap.

use kubeplumb::Analysis;
use kubeplumb::report::ReportVerdict;

use crate::support::{NONE, diagnostic, fixed, problems, report, report_with};

fn kubeadm(name: &str, services: &str, pods: &str) -> String {
    format!(
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nclusterName: {name}\n\
         networking:\n  serviceSubnet: {services}\n  podSubnet: {pods}\n"
    )
}

fn with_peers(peers: &str, files: &[(&str, &str)]) -> Analysis {
    report_with(&format!(r#"{{"peers": {peers}}}"#), files)
}

#[test]
fn only_declared_peers_are_compared_and_drawn_together() {
    let [shop, blog, wiki] = [("shop", "10.96.0.0/16"), ("blog", "10.97.0.0/16"), ("wiki", "10.98.0.0/16")]
        .map(|(name, services)| kubeadm(name, services, "10.244.0.0/16"));
    let files = [("a/k.yaml", &*shop), ("b/k.yaml", &*blog), ("c/k.yaml", &*wiki)];
    assert_eq!(problems(&report_with("{}", &files)), NONE);
    for peers in [r#"[["shop", "wiki"]]"#, r#"[["./a/", "c/k.yaml"]]"#] {
        let report = with_peers(peers, &files);
        assert_eq!(problems(&report), ["peers/overlap at networking.podSubnet"]);
        assert_eq!(report.peerings[0].clusters, [0, 2]);
        let map = report.peerings[0].address_map.iter();
        let drawn: Vec<_> = map
            .map(|block| (&*block.range.value, block.label.contains("`shop`"), block.conflicts.len()))
            .collect();
        assert_eq!(
            drawn,
            [
                ("10.96.0.0/16", true, 0),
                ("10.98.0.0/16", false, 0),
                ("10.244.0.0/16", true, 1),
                ("10.244.0.0/16", false, 1)
            ]
        );
    }
    let all = with_peers(r#"[["*"]]"#, &files);
    let proposed: Vec<_> =
        all.diagnostics.iter().map(|found| &*found.fix.as_ref().unwrap().edits[0].text).collect();
    assert_eq!(proposed, ["10.245.0.0/16", "10.243.0.0/16"]);
}

#[test]
fn a_peer_that_is_missing_or_alone_is_said_to_be() {
    let shop = kubeadm("shop", "10.96.0.0/16", "10.244.0.0/16");
    let config = "version: 1\npeers:\n  - [shop, blgo]\n";
    let report = report_with("{}", &[("k.yaml", &shop), ("kubeplumb.yaml", config)]);
    assert_eq!(problems(&report), ["peers/unknown-cluster at peers[0][1]"]);
    assert_eq!(problems(&with_peers(r#"[["*"]]"#, &[("k.yaml", &shop)])), ["peers/unknown-cluster at kind"]);
    let flat = report_with("{}", &[("k.yaml", &shop), ("kubeplumb.yaml", "version: 1\npeers: [shop]\n")]);
    assert_eq!(problems(&flat), ["config/invalid at peers[0]"]);
}

#[test]
fn a_peers_unknown_cidr_leaves_the_verdict_open() {
    let shop = kubeadm("shop", "10.96.0.0/16", "10.244.0.0/16");
    let blog = kubeadm("blog", "10.97.0.0/16", "\"\"");
    assert_eq!(
        with_peers(r#"[["*"]]"#, &[("a.yaml", &shop), ("b.yaml", &blog)]).verdict,
        ReportVerdict::Inconclusive
    );
}

#[test]
fn two_vpcs_overlap_but_one_that_is_shared_does_not() {
    let eksctl = |name: &str, services: &str, vpc: &str| {
        format!(
            "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}, region: eu-west-1}}\n\
             kubernetesNetworkConfig: {{serviceIPv4CIDR: {services}}}\n{vpc}"
        )
    };
    let both = |vpc| {
        let (a, b) = (eksctl("a", "10.100.0.0/16", vpc), eksctl("b", "10.101.0.0/16", vpc));
        with_peers(r#"[["a", "b"]]"#, &[("a.yaml", &a), ("b.yaml", &b)])
    };
    let own = both("");
    assert_eq!(problems(&own), ["peers/overlap at vpc.cidr"]);
    assert!(own.diagnostics[0].fix.as_ref().unwrap().title.contains("172.31.0.0/16"));
    assert_eq!(problems(&both("vpc: {id: vpc-1, cidr: 192.168.0.0/16}\n")), NONE);
}

#[test]
fn the_cluster_that_does_not_run_yet_is_the_one_to_move() {
    let [shop, blog] = [("shop", "10.96.0.0/16"), ("blog", "10.97.0.0/16")]
        .map(|(name, cidr)| kubeadm(name, cidr, "10.244.0.0/16"));
    for (running, text, new) in [("a.yaml", &shop, "b.yaml"), ("b.yaml", &blog, "a.yaml")] {
        let options = serde_json::json!({"peers": [["*"]], "baseline": [{"name": running, "text": text}]});
        let report = report_with(&options.to_string(), &[("a.yaml", &shop), ("b.yaml", &blog)]);
        assert_eq!(diagnostic(&report, "peers/overlap").fix.as_ref().unwrap().file, new);
    }
}

#[test]
fn an_overlap_gets_the_nearest_free_cidr_as_a_fix_that_is_not_safe() {
    let text = kubeadm("shop", "10.96.0.0/12", "10.110.0.0/16");
    let found = report(&text);
    assert!(!diagnostic(&found, "network/pods-overlap-services").fix.as_ref().unwrap().safe);
    assert_eq!(fixed(&text, &found, "network/pods-overlap-services"), text.replace("10.110.", "10.112."));
}

#[test]
fn a_default_is_written_out_to_move_it() {
    let vpn = r#"{"networks": [{"name": "vpn", "cidr": "10.42.7.0/24"}]}"#;
    for (text, expected) in [
        ("k3s server\n", "k3s server --cluster-cidr=10.41.0.0/16\n"),
        ("cluster-init: true\n", "cluster-init: true\ncluster-cidr: 10.41.0.0/16\n"),
    ] {
        let found = report_with(vpn, &[("config.yaml", text)]);
        assert_eq!(fixed(text, &found, "network/overlaps-outside"), expected);
    }
}

#[test]
fn the_proposal_is_one_that_the_platform_accepts_and_takes_the_dns_address_along() {
    let text = "az aks create -g a -n shop --service-cidr 172.29.0.0/16 --dns-service-ip 172.29.0.10\n";
    let options = r#"{"networks": [{"name": "office", "cidr": "172.28.0.0/15"}]}"#;
    let found = report_with(options, &[("a.sh", text)]);
    // 172.30.0.0/16 is nearer, but AKS keeps it for itself.
    assert_eq!(fixed(text, &found, "network/overlaps-outside"), text.replace("172.29", "172.27"));
}

#[test]
fn a_subnet_stays_in_its_network() {
    let text = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n  ...\n  networkCIDR: 172.20.0.0/18\n  subnets:\n  \
                - {name: a, zone: eu-west-1a, type: Public, cidr: 172.20.32.0/19}\n  \
                - {name: b, zone: eu-west-1b, type: Public, cidr: 172.20.48.0/20}\n";
    assert_eq!(fixed(text, &report(text), "network/subnets-overlap"), text.replace("48.0/20", "16.0/20"));
}
