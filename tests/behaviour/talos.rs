//! Talos: machine configs, patches and the documents of 1.14. Verdicts on 1.12 are talosctl 1.12.6's.

use indoc::{formatdoc, indoc};
use kubeplumb::Analysis;

use crate::support::{NONE, diagnostic, findings, fixed, problems, report, report_with, values};

const ENDPOINT: &str = "https://192.168.10.5:6443";
const DEFAULT_POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: probe}\nspec: {dnsPolicy: Default}\n";

/// A control plane's config, with one further line under each of its two sections.
fn config(machine: &str, endpoint: &str, cluster: &str) -> String {
    formatdoc! {"
        version: v1alpha1
        machine:
          type: controlplane
          {machine}
        cluster:
          controlPlane:
            endpoint: {endpoint}
          {cluster}
    "}
}

fn document(kind: &str, fields: &str) -> String {
    format!("---\napiVersion: v1alpha1\nkind: {kind}\n{fields}\n")
}

fn node_file(config: &str) -> String {
    let report = report_with("{}", &[("talos.yaml", config), ("pod.yaml", DEFAULT_POD)]);
    let dns = report.pods[0].dns.as_ref().unwrap();
    dns.nameservers.iter().chain(&dns.searches).map(|word| word.value.as_str()).collect::<Vec<_>>().join(" ")
}

fn services(report: &Analysis) -> Option<Vec<String>> {
    report.clusters[0].service_cidrs.clone().map(|fact| fact.value)
}

#[test]
fn keys_and_tokens_never_reach_the_report() {
    const SECRET: &str = "LS0tLS1CRUdJTiBzM2NyM3Q";
    let sound = formatdoc! {"
        version: v1alpha1
        machine:
          token: {SECRET}
          ca: {{crt: ZmFrZQ==, key: {SECRET}}}
        cluster:
          secret: {SECRET}
          secretboxEncryptionSecret: {SECRET}
          serviceAccount:
            key: {SECRET}
          controlPlane:
            endpoint: https://admin:{SECRET}@k8s.example.com:6443
    "};
    for (from, to) in [
        ("", ""),
        ("token: ", "tokn: "),
        ("token: ", "token:\n    - "),
        ("token: ", "token: a\n  token: "),
        ("token: ", "token: \""),
        ("token: ", "token: *"),
        ("token: ", "token "),
        ("    key: ", "  key: "),
        ("    key: ", "\tkey: "),
        (":6443", ":0"),
        ("https://", ""),
    ] {
        let report = report(&sound.replace(from, to));
        assert_eq!(problems(&report).is_empty(), from.is_empty(), "{to}");
        let json = serde_json::to_string(&report).unwrap();
        assert!(!json.contains(SECRET), "{json}");
    }
}

#[test]
fn endpoints_are_judged_as_talosctl_judges_them() {
    let verdict = |endpoint| problems(&report(&config("", endpoint, "")));
    for endpoint in
        ["http://a.example", "//a.example", "ftp://a_b/x", "https://[fd00::1]", "https://<address>:6443"]
    {
        assert_eq!(verdict(endpoint), [""; 0], "{endpoint}");
    }
    for endpoint in [
        "a.example",
        "https://:1",
        "https://a:0",
        "https://a:65536",
        "https://fd00::1:6443",
        "https://[1.2.3.4]",
    ] {
        assert_eq!(
            verdict(endpoint),
            ["field/invalid at cluster.controlPlane.endpoint by talosctl"],
            "{endpoint}"
        );
    }
    assert_eq!(verdict("https://fd00::1"), ["field/invalid at cluster.controlPlane.endpoint"]);
    let text = config("", "192.168.10.5:6443", "");
    assert_eq!(fixed(&text, &report(&text), "field/invalid"), config("", ENDPOINT, ""));
}

#[test]
fn a_patch_is_not_faulted_for_what_it_leaves_out() {
    let report = report("cluster:\n  network:\n    podSubnets: [10.96.0.0/16]\n");
    assert_eq!((findings(&report), services(&report)), (vec![], None));
}

#[test]
fn a_patch_replaces_ranges_and_adds_names() {
    let base = config(
        "network: {hostname: cp1.lab.example, interfaces: [{interface: eth0, addresses: [192.168.10.11/24]}]}",
        ENDPOINT,
        "apiServer: {certSANs: [a.example.]}\n  network: {serviceSubnets: [10.96.0.0/12]}",
    );
    let patch =
        "cluster:\n  apiServer: {certSANs: [b.example]}\n  network: {serviceSubnets: [10.70.0.0/16]}\n";
    let report = report_with("{}", &[("patch.yaml", patch), ("controlplane.yaml", &base)]);
    assert_eq!(findings(&report), [""; 0]);
    assert_eq!(
        values(&report.clusters[0].api_server_sans[4..]),
        [
            "10.70.0.1",
            "localhost",
            "127.0.0.1",
            "192.168.10.5",
            "a.example",
            "b.example",
            "cp1.lab.example",
            "cp1",
            "192.168.10.11"
        ]
    );
}

#[test]
fn the_kubelet_gets_the_file_that_talos_writes() {
    let network = "network: {hostname: a.lab.example, nameservers: [9.9.9.1, 9.9.9.2, 9.9.9.3, 9.9.9.4], searchDomains: [corp.example]}";
    assert_eq!(node_file(&config(network, ENDPOINT, "")), "9.9.9.1 9.9.9.2 9.9.9.3 corp.example lab.example");

    let forwarding = "features: {hostDNS: {enabled: true, forwardKubeDNSToHost: true}}";
    let ipv6 = "network: {podSubnets: ['fd00:1::/56'], serviceSubnets: ['fd00:2::/112']}";
    assert_eq!(node_file(&config(forwarding, ENDPOINT, "")), "169.254.116.108");
    assert_eq!(node_file(&config(forwarding, ENDPOINT, ipv6)), "1.1.1.1 8.8.8.8");
}

#[test]
fn the_network_document_refuses_what_the_old_block_passed() {
    for (pods, services, expected) in [
        ("[10.244.0.1/16]", "[10.96.0.0/12]", "network/host-bits at podSubnets[0]"),
        ("[10.244.0.0/25]", "[10.96.0.0/12]", "network/node-mask at podSubnets[0]"),
        ("[12.0.0.0/7]", "[10.96.0.0/12]", "network/node-mask at podSubnets[0]"),
        ("[10.244.0.0/16]", "[10.96.0.0/11]", "network/range-size at serviceSubnets[0]"),
        ("[10.244.0.0/16]", "[10.96.0.0/29]", "network/range-size at serviceSubnets[0]"),
        ("[10.244.0.0/16]", "[10.96.0.0/16, 10.97.0.0/16]", "network/address-family at serviceSubnets[1]"),
        ("[10.244.0.0/16, 'fd00:1::/56']", "[10.96.0.0/12]", "field/invalid at serviceSubnets"),
        ("[10.244.0.0/16]", "[]", "field/required at serviceSubnets"),
        ("[10.244.0.0/16]", "[10.96.0.0]", "network/malformed-range at serviceSubnets[0]"),
    ] {
        let text = document("KubeNetworkConfig", &format!("podSubnets: {pods}\nserviceSubnets: {services}"));
        assert_eq!(problems(&report(&text)), [format!("{expected} by talosctl")], "{pods} {services}");
    }
    let old = config("", ENDPOINT, "network: {serviceSubnets: [10.96.0.0/29]}");
    assert_eq!(problems(&report(&old)), ["network/range-size at cluster.network.serviceSubnets[0]"]);
}

#[test]
fn the_documents_of_1_14_fill_the_same_model() {
    let text = indoc! {"
        version: v1alpha1
        machine: {type: controlplane}
        cluster: {token: REDACTED}
    "}
    .to_owned()
        + &document("KubeClusterConfig", "clusterName: lab\nendpoint: https://k8s.example:6443")
        + &document("KubeNetworkConfig", "podSubnets: [10.50.0.0/16]\nserviceSubnets: [10.51.0.0/16]")
        + &document("KubeAPIServerConfig", "image: kube-apiserver:v1.36.0\ncertExtraSANs: [api.example]")
        + &document("KubeletConfig", "image: kubelet:v1.36.0\nclusterDNS: [169.254.20.10]");
    let report = report(&text);
    assert_eq!(problems(&report), [""; 0]);
    assert_eq!(report.clusters[0].tool_version.value, "1.14");
    assert_eq!(
        values(&report.clusters[0].api_server_sans[4..]),
        ["10.51.0.1", "localhost", "127.0.0.1", "k8s.example", "api.example"]
    );
    assert_eq!(report.pods[0].dns.as_ref().unwrap().nameservers[0].value, "169.254.20.10");
}

#[test]
fn a_host_name_is_fixed_or_automatic_and_is_stated_once() {
    let base = config("", ENDPOINT, "");
    let both = base.clone() + &document("HostnameConfig", "auto: stable\nhostname: cp1");
    assert_eq!(findings(&report(&both)), ["field/forbidden at auto by talosctl"]);
    let twice = base + &document("HostnameConfig", "hostname: cp1").repeat(2);
    assert_eq!(findings(&report(&twice)), ["field/forbidden at kind by talosctl"]);
}

#[test]
fn a_document_needs_its_release_and_excludes_the_old_field() {
    let text = config("", ENDPOINT, "network: {dnsDomain: cluster.local}")
        + &document("KubeNetworkConfig", "podSubnets: [10.50.0.0/16]\nserviceSubnets: [10.51.0.0/16]");
    assert_eq!(findings(&report(&text)), ["field/forbidden at cluster.network by talosctl"]);
    let older = report_with(r#"{"toolVersion": "1.12"}"#, &[("talos.yaml", &text)]);
    assert_eq!(findings(&older), ["field/forbidden at kind by talosctl"]);
}

#[test]
fn broken_yaml_in_a_machine_config_is_refused() {
    let report = report(&config("", ENDPOINT, "clusterName: \"demo"));
    assert_eq!(problems(&report), ["yaml/syntax at 8 by talosctl"]);
}

#[test]
fn a_final_underscore_does_not_count_towards_a_label() {
    let refusals = |end: &str| {
        let network = format!("network: {{dnsDomain: {}{end}}}", "a".repeat(63));
        report(&config("", ENDPOINT, &network))
            .diagnostics
            .iter()
            .filter(|found| found.rejected_by.is_some())
            .count()
    };
    assert_eq!(["", "_", "a", "_.local"].map(refusals), [0, 0, 1, 1]);
}

#[test]
fn ranges_that_talosctl_passes_are_still_judged() {
    for (ranges, expected) in [
        ("['fd00::/108']", "network/address-family"),
        ("['']", "network/malformed-range"),
        ("[10.100.0.0/12]", "network/host-bits"),
    ] {
        let report = report(&config("", ENDPOINT, &format!("network: {{serviceSubnets: {ranges}}}")));
        assert_eq!(problems(&report), [format!("{expected} at cluster.network.serviceSubnets[0]")]);
    }
}

#[test]
fn a_shared_config_loses_its_keys_and_keeps_its_verdict() {
    const KEY: &str = "bm90IGEgcmVhbCBrZXkgYXQgYWxs";
    let cluster = ["secret: KEY", "secretboxEncryptionSecret: KEY", "serviceAccount:", "  key: KEY"];
    let text = config("ca:\n    key: KEY", ENDPOINT, &cluster.join("\n  ")).replace("KEY", KEY);
    let shared = kubeplumb::redact(&text);
    assert_eq!(shared.text, text.replace(KEY, "REDACTED"));
    assert_eq!(problems(&report(&shared.text)), [""; 0]);
}

#[test]
fn a_patch_changes_only_its_own_fields_wherever_its_file_stands() {
    let whole = config("", ENDPOINT, "")
        + &document(
            "KubeNetworkConfig",
            "dnsDomain: a.test\npodSubnets: [10.50.0.0/25]\nserviceSubnets: [10.51.0.0/16]\nnodeCIDRMaskSizeIPv4: 27",
        );
    let patch = document("KubeNetworkConfig", "dnsDomain: ''\nserviceSubnets: [10.52.0.0/16]");
    let report = report_with("{}", &[("a-patch.yaml", &patch), ("controlplane.yaml", &whole)]);
    assert_eq!(problems(&report), [""; 0]);
    assert_eq!(report.clusters[0].cluster_domain.value, "a.test");
    assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "10.52.0.1");
}

#[test]
fn a_patch_can_delete_a_document() {
    let whole = config("", ENDPOINT, "") + &document("KubeCoreDNSConfig", "enabled: false");
    let has_service = |fields| {
        let patch = document("KubeCoreDNSConfig", fields);
        report_with("{}", &[("a.yaml", &whole), ("b.yaml", &patch)]).clusters[0].dns_service_ips.is_some()
    };
    assert!(!has_service("image: coredns:1"));
    assert!(has_service("$patch: delete"));
}

#[test]
fn a_server_name_goes_with_an_encrypted_protocol() {
    for (fields, expected) in [
        ("protocol: DoH", "field/required at nameservers[0].tlsServerName by talosctl"),
        (
            "protocol: Do53, tlsServerName: a.test",
            "field/forbidden at nameservers[0].tlsServerName by talosctl",
        ),
        ("protocol: TLS, tlsServerName: a.test", "field/unsupported at nameservers[0].protocol by talosctl"),
    ] {
        let text = document("ResolverConfig", &format!("nameservers: [{{address: 9.9.9.9, {fields}}}]"));
        assert_eq!(problems(&report(&text)), [expected]);
    }
}

#[test]
fn a_broken_file_is_talosctl_s_although_it_quotes_kubeadm() {
    let text = indoc! {"
        cluster:
          inlineManifests:
          - contents: |
              apiVersion: kubeadm.k8s.io/v1beta4
              kind: ClusterConfiguration
        machine:
          certSANs: [a.example
        version: v1alpha1
    "};
    let report = report_with("{}", &[("controlplane.yaml", text)]);
    assert_eq!(crate::support::diagnostic(&report, "yaml/syntax").rejected_by.as_deref(), Some("talosctl"));
}

#[test]
fn ciliums_socket_balancing_reaches_the_hosts_cache() {
    let text = "machine:\n  features:\n    hostDNS: {enabled: true, forwardKubeDNSToHost: true}\n---\n\
                kubeProxyReplacement: true\nbpf: {masquerade: true}\n";
    diagnostic(&report(text), "talos/host-dns-unreachable");
    assert_eq!(problems(&report(&format!("{text}socketLB: {{enabled: true}}\n"))), NONE);
}
