//! The values of CoreDNS's and the network plugins' charts.

use indoc::indoc;
use kubeplumb::Analysis;

use crate::support::*;

const CLUSTER: &str = "service-cidr: 10.53.0.0/16\ncluster-cidr: 10.52.0.0/16\ncluster-dns: 10.53.0.10\n";

fn beside_cluster(name: &str, text: &str) -> Analysis {
    report_with("{}", &[("config.yaml", CLUSTER), (name, text)])
}

/// Each error and warning as its rule and the text of the values that it underlines.
fn marks(name: &str, text: &str) -> Vec<String> {
    let mut marks = Vec::new();
    for found in beside_cluster(name, text).diagnostics {
        let places = [(&found.location.file, found.location.range)].into_iter();
        let mut places = places.chain(found.related.iter().map(|related| (&related.file, related.range)));
        if found.severity != kubeplumb::report::Severity::Info {
            let own = places.find(|(file, _)| *file == name);
            marks.push(format!(
                "{} {}",
                found.rule,
                own.map_or(String::new(), |(_, at)| underlined(text, at))
            ));
        }
    }
    marks
}

/// One chart's values in every place where people keep them.
fn wrapped(chart: &str, values: &str) -> Vec<(String, String)> {
    let at = |depth: usize| {
        values.lines().map(|line| format!("{}{line}\n", " ".repeat(depth))).collect::<String>()
    };
    let flux = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n";
    let argo = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n";
    let rancher = "apiVersion: helm.cattle.io/v1\nkind: HelmChartConfig\n";
    let kustomize = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";
    let objects = [
        format!("{flux}spec:\n  chart: {{spec: {{chart: {chart}}}}}\n  values:\n{}", at(4)),
        format!("{argo}  source:\n    chart: {chart}\n    helm:\n      valuesObject:\n{}", at(8)),
        format!("{argo}  sources:\n  - chart: {chart}\n    helm:\n      values: |\n{}", at(8)),
        format!("{rancher}metadata: {{name: rke2-{chart}}}\nspec:\n  valuesContent: |-\n{}", at(4)),
        format!("{kustomize}helmCharts:\n- name: {chart}\n  valuesInline:\n{}", at(4)),
    ];
    let mut files = Vec::from(objects.map(|text| ("release.yaml".to_owned(), text)));
    files.push((format!("{chart}/values.yaml"), at(0)));
    files.push(("system/values.yaml".to_owned(), format!("{chart}:\n{}", at(2))));
    files
}

#[track_caller]
fn check(chart: &str, values: &str, expected: &[&str]) {
    for (name, text) in wrapped(chart, values) {
        assert_eq!(marks(&name, &text), expected, "{name}\n{text}");
    }
}

#[test]
fn the_address_of_coredns_is_checked_against_the_cluster() {
    check("coredns", "service:\n  clusterIP: 10.53.0.10\n", &[]);
    check("coredns", "service:\n  clusterIP: ${DNS_IP}\n", &[]);
    check("coredns", "service:\n  clusterIP: 10.43.0.10\n", &["service/address-outside-range 10.43.0.10"]);
    check("coredns", "isClusterService: false\nservice:\n  clusterIP: 10.43.0.10\n", &[]);
}

#[test]
fn the_servers_of_coredns_are_read_as_its_corefile() {
    let servers = indoc! {"
        servers:
        - zones: [{zone: ., scheme: 'dns://'}]
          port: 53
          plugins:
          - name: kubernetes
            parameters: cluster.local in-addr.arpa
            configBlock: |-
              pods insecure
          - name: forward
            parameters: . /etc/resolv.conf
    "};
    check("coredns", servers, &[]);
    check("coredns", &servers.replace("cluster.local", "${DOMAIN}"), &[]);
    check("coredns", &servers.replace("cluster.local", "lab.local"), &["domain/mismatch lab.local"]);
}

#[test]
fn the_pools_of_network_plugins_are_checked_against_the_pod_cidr() {
    let differs = ["network/cni-range-differs 10.244.0.0/16"];
    let calico = "installation:\n  calicoNetwork:\n    ipPools:\n    - cidr: 10.244.0.0/16\n";
    check("tigera-operator", calico, &differs);
    check("tigera-operator", &calico.replace("244", "52"), &[]);
    check("flannel", "podCidr: 10.244.0.0/16\n", &differs);

    let cilium = "ipam:\n  operator:\n    clusterPoolIPv4PodCIDRList: [10.244.0.0/16]\n";
    check("cilium", cilium, &differs);
    check("cilium", &format!("{cilium}  mode: kubernetes\n"), &[]);
    check("cilium", &format!("{cilium}kubeProxyReplacement: true\n"), &[]);
    check("cilium", &cilium.replace("/16", "/33"), &["network/malformed-range 10.244.0.0/33"]);
}

#[test]
fn the_native_routing_cidr_of_cilium_must_hold_the_pods() {
    let values = "routingMode: native\nipam: {mode: kubernetes}\nipv4NativeRoutingCIDR: 10.42.0.0/16\n";
    check("cilium", values, &["network/native-routing-misses-pods 10.42.0.0/16"]);
    check("cilium", &values.replace("10.42.0.0/16", "10.0.0.0/8"), &[]);
    check("cilium", &values.replace("native", "tunnel"), &[]);
}

#[test]
fn the_defaults_of_a_chart_that_lies_in_the_repository_are_not_judged() {
    let defaults = "ipam:\n  operator:\n    clusterPoolIPv4PodCIDRList: [10.0.0.0/8]\n";
    let chart = ("cilium/Chart.yaml", "apiVersion: v2\nname: cilium\n");
    assert_eq!(
        problems(&in_folder(&[("config.yaml", CLUSTER), chart, ("cilium/values.yaml", defaults)])),
        NONE
    );
}
