//! NetworkPolicies on a query's way.

use kubeplumb::report::ReportVerdict;

use super::{is_left_open, resolves};
use crate::marks::check;
use crate::support::*;

const CLUSTER: &str = "$ kubectl get pods -A -o wide --show-labels\n\
    shop web 1/1 Running 0 6s 10.244.2.9 w2 <none> <none> app=web\n\
    kube-system coredns-x2x9z 1/1 Running 0 6s 10.244.1.2 w1 <none> <none> k8s-app=kube-dns\n\
    $ kubectl -n kube-system get svc\nkube-dns ClusterIP 10.96.0.10 <none> 53/UDP 5d\n";

fn policy(namespace: &str, spec: &str) -> String {
    format!(
        "$ cat policy.yaml\napiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\n\
         metadata: {{name: p, namespace: {namespace}}}\nspec: {{{spec}}}\n"
    )
}

fn egress(rule: &str) -> String {
    format!("{CLUSTER}{}", policy("shop", &format!("podSelector: {{}}, egress: [{{{rule}}}]")))
}

#[track_caller]
fn blocks(text: &str) {
    let rules: Vec<_> = report(text).diagnostics.into_iter().map(|found| found.rule).collect();
    assert_eq!(rules, ["network/policy-blocks-dns"], "{text}");
    assert!(!resolves(text), "{text}");
}

#[track_caller]
fn passes(text: &str) {
    assert_eq!(report(text).verdict, ReportVerdict::Clean, "{text}");
    assert!(resolves(text), "{text}");
}

#[test]
fn a_rule_needs_a_port_for_udp() {
    for ports in ["{protocol: UDP}", "{protocol: UDP, port: 50, endPort: 60}", "{protocol: UDP, port: dns}"] {
        passes(&egress(&format!("ports: [{ports}]")));
    }
    for ports in ["{port: 53}", "{protocol: UDP, port: 54, endPort: 60}", "{protocol: TCP}"] {
        blocks(&egress(&format!("ports: [{ports}]")));
    }
}

#[test]
fn both_selectors_of_a_peer_must_match() {
    let system = "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}";
    let other_pods = "podSelector: {matchLabels: {k8s-app: coredns}}";
    passes(&egress(&format!("to: [{{{system}}}, {{{other_pods}}}]")));
    blocks(&egress(&format!("to: [{{{system}, {other_pods}}}]")));
    passes(&egress(
        "to: [{namespaceSelector: {}, podSelector: {matchExpressions: [{key: k8s-app, operator: Exists}]}}]",
    ));
    blocks(&egress("to: [{namespaceSelector: null, podSelector: {}}]"));
    is_left_open(
        &egress("to: [{namespaceSelector: {matchLabels: {name: kube-system}}}]"),
        "needs `name=kube-system`",
    );
}

#[test]
fn a_block_decides_only_where_both_addresses_agree() {
    passes(&egress("to: [{ipBlock: {cidr: 10.0.0.0/8}}]"));
    blocks(&egress("to: [{ipBlock: {cidr: 203.0.113.0/24}}]"));
    is_left_open(&egress("to: [{ipBlock: {cidr: 10.96.0.10/32}}]"), "does not determine");
}

#[test]
fn an_empty_list_of_rules_does_not_turn_egress_on() {
    passes(&format!("{CLUSTER}{}", policy("shop", "podSelector: {}, egress: []")));
    blocks(&format!("{CLUSTER}{}", policy("shop", "podSelector: {}, policyTypes: [Egress], egress: []")));
    passes(&format!("{CLUSTER}{}", policy("data", "podSelector: {}, policyTypes: [Ingress]")));
}

#[test]
fn a_policy_alone_is_judged_for_the_pods_that_it_selects() {
    let deny = policy("shop", "podSelector: {}, policyTypes: [Egress]");
    blocks(&deny);
    let allow = |selector: &str| {
        policy(
            "shop",
            &format!("podSelector: {selector}, egress: [{{ports: [{{port: 53, protocol: UDP}}]}}]"),
        )
    };
    passes(&format!("{deny}{}", allow("{}")));
    check(&format!("{CLUSTER}{deny}{}", allow("{matchLabels: {app: web}}")), &[]);
    let internet =
        "egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]}}]}]";
    blocks(&policy("shop", &format!("podSelector: {{}}, {internet}")));
}

#[test]
fn another_namespaces_policy_is_no_alarm() {
    check(&format!("{CLUSTER}{}", policy("vault", "podSelector: {}, policyTypes: [Egress]")), &[]);
}

#[test]
fn a_plugins_own_policy_may_allow_it() {
    let other = "---\napiVersion: cilium.io/v2\nkind: CiliumNetworkPolicy\nmetadata: {name: dns}\n";
    is_left_open(&format!("{}{other}", egress("ports: [{port: 443}]")), "does not determine");
}

#[test]
fn the_dns_pods_ingress_counts_too() {
    let ingress = |rules: &str| {
        format!("{CLUSTER}{}", policy("kube-system", &format!("podSelector: {{}}, ingress: [{rules}]")))
    };
    blocks(&ingress(""));
    blocks(&ingress("{from: [{podSelector: {}}]}"));
    passes(&ingress("{from: [{namespaceSelector: {}}], ports: [{port: 53, protocol: UDP}]}"));
}

#[test]
fn the_node_cache_needs_a_block() {
    let kubelet = "node-local-dns-a 1/1 Running 0 6s 192.0.2.12 w2 <none> <none>\n\
        $ kubelet --cluster-dns=169.254.20.10 --cluster-domain=cluster.local\n";
    let selector = egress("to: [{namespaceSelector: {}}], ports: [{port: 53, protocol: UDP}]");
    let report = report(&format!("{kubelet}{selector}"));
    assert!(diagnostic(&report, "network/policy-blocks-dns").message.contains("node-local cache"));
    check(&format!("{kubelet}{}", egress("to: [{ipBlock: {cidr: 169.254.20.10/32}}]")), &[]);
}

#[test]
fn openshifts_pods_listen_on_5353() {
    let to = "to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: openshift-dns}}}]";
    let with_port = |port: u16| {
        policy(
            "shop",
            &format!("podSelector: {{}}, egress: [{{{to}, ports: [{{port: {port}, protocol: UDP}}]}}]"),
        )
    };
    check(&with_port(5353), &[]);
    check(&with_port(53), &["network/policy-blocks-dns 53"]);
}

#[test]
fn a_description_says_the_same() {
    let described = |rules: &str| {
        format!(
            "{CLUSTER}$ kubectl -n shop describe netpol\nName:  p\nNamespace:  shop\nSpec:\n  PodSelector:  app in (api,web),!batch\n  \
             Not affecting ingress traffic\n  Allowing egress traffic:\n{rules}  Policy Types: Egress\n"
        )
    };
    let (https, anywhere) =
        ("    To Port: 443/TCP\n", "    To: <any> (traffic not restricted by destination)\n");
    blocks(&described("    <none> (Selected pods are isolated for egress connectivity)\n"));
    passes(&described(&format!("{https}{anywhere}    ----------\n    To Port: 53/UDP\n{anywhere}")));
    blocks(&described(&format!(
        "{https}{anywhere}    ----------\n    To Port: 53/UDP\n    To:\n      PodSelector: <none>\n"
    )));
    is_left_open("NAME POD-SELECTOR AGE\ndeny <none> 3d\n", "does not show what the policy `deny` allows");
}

#[test]
fn the_api_server_refuses_malformed_peers_and_ports() {
    for rule in [
        "to: [{}]",
        "podSelector: {}",
        "to: [{ipBlock: {cidr: 10.0.0.0/8}, podSelector: {}}]",
        "ports: [{port: 53, protocol: udp}]",
        "ports: [{port: '53', protocol: UDP}]",
    ] {
        let found = problems(&report(&egress(rule)));
        assert!(matches!(&found[..], [only] if only.ends_with("by kube-apiserver")), "{rule}: {found:?}");
    }
}
