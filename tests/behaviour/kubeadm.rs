//! kubeadm's files, fragments and command lines.

use indoc::indoc;
use kubeplumb::Analysis;

use crate::support::{NONE, diagnostic, findings, fixed, problems, report, report_with, underlined, values};

const CLUSTER: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const INIT: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n";
const JOIN: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\n";

fn on(release: &str, text: &str) -> Analysis {
    report_with(&format!(r#"{{"toolVersion": "{release}"}}"#), &[("kubeadm.yaml", text)])
}

fn file(header: &str, lines: &str) -> Analysis {
    on("1.34", &format!("{header}{lines}\n"))
}

fn with_masks(pods: &str, arguments: &[(&str, &str)]) -> Analysis {
    let list: Vec<_> =
        arguments.iter().map(|(name, value)| format!("{{name: {name}, value: '{value}'}}")).collect();
    file(
        CLUSTER,
        &format!(
            "networking: {{podSubnet: '{pods}'}}\ncontrollerManager: {{extraArgs: [{}]}}",
            list.join(", ")
        ),
    )
}

#[test]
fn the_certificate_has_each_name_once_in_canonical_form() {
    let report = report(&format!(
        "{INIT}localAPIEndpoint: {{advertiseAddress: 192.168.001.010}}\nnodeRegistration: {{name: CP-1}}\n---\n\
         {CLUSTER}controlPlaneEndpoint: '[2001:db8:0::1]:6443'\n\
         networking: {{dnsDomain: shop.internal, serviceSubnet: '10.32.0.0/16,fd00:32::/112'}}\n\
         apiServer: {{certSANs: [API.example.com, '::ffff:192.168.1.10', '*.example.com']}}\n"
    ));
    assert_eq!(problems(&report), NONE);
    assert_eq!(
        values(&report.clusters[0].api_server_sans).join(" "),
        "kubernetes kubernetes.default kubernetes.default.svc kubernetes.default.svc.shop.internal 10.32.0.1 \
         cp-1 192.168.1.10 2001:db8::1 api.example.com *.example.com"
    );
    assert_eq!(report.clusters[0].dns_service_ips.as_ref().unwrap().value, ["10.32.0.10"]);
}

#[test]
fn one_broken_value_gives_one_refusal() {
    for (header, lines, expected) in [
        (
            CLUSTER,
            "networking: {serviceSubnet: 10.96.0.0/29}",
            "network/range-size at networking.serviceSubnet",
        ),
        (CLUSTER, "networking: {podSubnet: 10.244.0.0/30}", "network/range-size at networking.podSubnet"),
        (CLUSTER, "networking: {podSubnet: [10.244.0.0/16]}", "field/wrong-type at networking.podSubnet"),
        (CLUSTER, "networking: {dnsDomain: Shop.Local}", "field/invalid at networking.dnsDomain"),
        (CLUSTER, "apiServer: {certSANs: [no]}", "field/wrong-type at apiServer.certSANs[0]"),
        (CLUSTER, "apiServer: {certSANs: [a, null]}", "field/invalid at apiServer.certSANs[1]"),
        (CLUSTER, "kubernetesVersion: '1.34'", "field/invalid at kubernetesVersion"),
        (CLUSTER, "kubernetesVersion: v1.34.01", "field/invalid at kubernetesVersion"),
        (CLUSTER, "controlPlaneEndpoint: api:+80", "field/invalid at controlPlaneEndpoint"),
        (CLUSTER, "kubernetesVersion: v1.32.9", "field/invalid at kubernetesVersion"),
        (CLUSTER, "etcd: {external: {keyFile: /k}}", "field/required at etcd.external.certFile"),
        (INIT, "localAPIEndpoint: {bindPort: 4294967296}", "field/wrong-type at localAPIEndpoint.bindPort"),
        (INIT, "bootstrapTokens: [{usages: [signing]}]", "field/invalid at bootstrapTokens[0].usages"),
        (
            INIT,
            "bootstrapTokens: [{expires: 2030-01-01T00:00:00Z}]",
            "field/forbidden at bootstrapTokens[0].expires",
        ),
        (JOIN, "discovery: {}", "field/required at discovery.bootstrapToken"),
        (
            JOIN,
            "discovery: {file: {kubeConfigPath: 'http://a/b'}}",
            "field/invalid at discovery.file.kubeConfigPath",
        ),
    ] {
        assert_eq!(problems(&file(header, lines)), [format!("{expected} by kubeadm")], "{lines}");
    }
}

#[test]
fn a_malformed_token_is_not_echoed() {
    let report = file(INIT, "bootstrapTokens: [{token: abcdef.TOPSECRET}]");
    assert_eq!(problems(&report), ["field/invalid at bootstrapTokens[0].token by kubeadm"]);
    assert!(!serde_json::to_string(&report).unwrap().contains("TOPSECRET"));
}

#[test]
fn a_space_after_the_comma_is_underlined_and_mended() {
    let text = format!("{CLUSTER}networking:\n  serviceSubnet: 10.96.0.0/16, fd00:96::/112\n");
    let report = report(&text);
    assert_eq!(problems(&report), ["network/malformed-range at networking.serviceSubnet by kubeadm"]);
    assert_eq!(underlined(&text, report.diagnostics[0].location.range), " fd00:96::/112");
    assert_eq!(fixed(&text, &report, "network/malformed-range"), text.replace(", ", ","));
}

#[test]
fn kubeadm_and_the_controller_manager_read_different_masks() {
    let refused = ["network/node-mask at networking.podSubnet by kubeadm"];
    let exits = ["network/node-mask at controllerManager.extraArgs[0].value"];
    assert_eq!(problems(&with_masks("10.244.0.0/26", &[("node-cidr-mask-size", "28")])), refused);
    assert_eq!(problems(&with_masks("10.244.0.0/25", &[("allocate-node-cidrs", "false")])), NONE);
    assert_eq!(problems(&with_masks("10.244.0.0/22", &[("node-cidr-mask-size-ipv4", "26")])), NONE);
    assert_eq!(problems(&with_masks("10.244.0.0/16,fd00::/56", &[("node-cidr-mask-size", "24")])), exits);
    assert_eq!(problems(&with_masks("10.244.0.0/16", &[("node-cidr-mask-size-ipv6", "64")])), exits);
    assert_eq!(
        problems(&with_masks("10.244.0.0/20", &[("node-cidr-mask-size", "16")])),
        ["network/unusable-pod-range at networking.podSubnet"]
    );
}

#[test]
fn an_argument_moves_the_api_service_but_not_its_san() {
    let report =
        file(CLUSTER, "apiServer: {extraArgs: [{name: service-cluster-ip-range, value: 10.200.0.0/16}]}");
    assert_eq!(problems(&report), ["certificate/api-address-not-covered at apiServer.extraArgs[0].value"]);
    let cluster = &report.clusters[0];
    assert_eq!(cluster.api_service_ip.as_ref().unwrap().value, "10.200.0.1");
    assert_eq!(values(&cluster.api_server_sans).last(), Some(&"10.96.0.1"));
}

#[test]
fn the_api_server_refuses_an_advertise_address_of_the_other_family() {
    assert_eq!(
        problems(&file(INIT, "localAPIEndpoint: {advertiseAddress: '2001:db8::5'}")),
        ["network/address-family at localAPIEndpoint.advertiseAddress by kube-apiserver"]
    );
}

#[test]
fn a_file_may_have_no_empty_document() {
    for sound in
        [format!("---\n{CLUSTER}---\n"), format!("{CLUSTER}---\n---\n{INIT}"), format!("---\n# a\n{CLUSTER}")]
    {
        assert_eq!(problems(&on("1.34", &sound)), NONE, "{sound}");
    }
    for (refused, line) in [(format!("# a\n---\n{CLUSTER}"), 2), (format!("{CLUSTER}---\n\n"), 3)] {
        assert_eq!(problems(&on("1.34", &refused)), [format!("kubeadm/file-layout at {line} by kubeadm")]);
    }
    assert_eq!(
        problems(&on("1.34", &format!("{CLUSTER}---\n{CLUSTER}"))),
        ["kubeadm/file-layout at kind by kubeadm"]
    );
    assert_eq!(problems(&report(&format!("$ cat kubeadm.yaml\n# a\n---\n{CLUSTER}"))), NONE);
}

#[test]
fn an_upgrade_names_the_release_at_which_each_thing_ends() {
    let text = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v1.30.3\n\
                featureGates: {EtcdLearnerMode: true}\n";
    let report = report_with(r#"{"upgradeTo": "1.37"}"#, &[("kubeadm.yaml", text)]);
    let from = |rule| diagnostic(&report, rule).from_version.as_deref();
    assert_eq!(problems(&report).len(), 3);
    assert_eq!(from("kubeadm/deprecated-api-version"), Some("1.31"));
    assert_eq!(from("kubeadm/unknown-feature-gate"), Some("1.33"));
    assert_eq!(from("kubeadm/api-version"), Some("1.37"));
    let upgrade = report.clusters[0].upgrade.as_ref().unwrap();
    assert!(upgrade.blocked && upgrade.changes.is_empty());
}

#[test]
fn a_command_line_is_a_whole_configuration() {
    let report = report(indoc! {r"
        $ sudo kubeadm init --pod-network-cidr 10.244.0.0/16 \
            --apiserver-cert-extra-sans=a.example.com,203.0.113.9 --kubernetes-version v1.33.4
    "});
    assert_eq!(problems(&report), NONE);
    let cluster = &report.clusters[0];
    assert_eq!(cluster.tool_version.value, "1.33.4");
    assert_eq!(values(&cluster.api_server_sans)[4..], ["10.96.0.1", "a.example.com", "203.0.113.9"]);
}

#[test]
fn commands_are_refused_as_kubeadm_refuses_them() {
    for (command, expected) in [
        ("init --pod-cidr=10.244.0.0/16", "field/unknown at --pod-cidr"),
        ("init --config kubeadm.yaml --service-cidr 10.32.0.0/16", "field/forbidden at --service-cidr"),
        ("init --service-cidr 10.0.0.0/8", "network/range-size at --service-cidr"),
        (
            "join 192.0.2.1:6443 --token abcdef.0123456789abcdef",
            "field/required at --discovery-token-ca-cert-hash",
        ),
    ] {
        assert_eq!(problems(&report(&format!("kubeadm {command}\n"))), [format!("{expected} by kubeadm")]);
    }
}

#[test]
fn what_a_fragment_or_a_variable_hides_is_left_out() {
    for text in [
        "$ grep Subnet kubeadm.yaml\n  podSubnet: 10.96.0.0/16\n",
        "kubeadm init --service-cidr=$RANGE --pod-network-cidr=10.96.0.0/16\n",
    ] {
        let report = report(text);
        assert_eq!(problems(&report), NONE, "{text}");
        assert_eq!(report.clusters[0].pod_cidrs.as_ref().unwrap().value, ["10.96.0.0/16"]);
        assert_eq!(report.clusters[0].service_cidrs, None);
    }
}

#[test]
fn an_empty_node_mask_is_the_default_one() {
    let report = with_masks("10.244.0.0/25", &[("node-cidr-mask-size-ipv4", "")]);
    assert_eq!(problems(&report), ["network/node-mask at networking.podSubnet by kubeadm"]);
}

#[test]
fn an_older_target_is_no_upgrade() {
    let report = report_with(r#"{"toolVersion": "1.34", "upgradeTo": "1.32"}"#, &[("kubeadm.yaml", CLUSTER)]);
    assert!(report.clusters[0].upgrade.is_none());
    assert_eq!(problems(&report), ["input/upgrade-not-checked at kind"]);
    assert!(report.diagnostics[0].message.ends_with("the target, 1.32, is older than its release, 1.34."));
}

#[test]
fn a_proxy_configuration_is_read_alone_and_beside_any_installer() {
    let proxy = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n";
    assert_eq!(problems(&report(&format!("{proxy}mode: ipvs\n"))), NONE);
    assert_eq!(
        problems(&report(&format!("{proxy}mode: [ipvs]\n"))),
        ["field/wrong-type at mode by kube-proxy"]
    );
    let proxy = format!("{proxy}clusterCIDR: 10.244.0.0/16\n");
    let report =
        report_with("{}", &[("config.yaml", "cluster-cidr: 10.52.0.0/16\n"), ("proxy.yaml", &proxy)]);
    assert_eq!(problems(&report), ["network/proxy-range-differs at clusterCIDR"]);
}

#[test]
fn a_cut_configuration_still_fills_the_kubelets_in() {
    let cut = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n...\n---\n";
    let kubelet =
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\ncgroupDriver: systemd\n";
    assert_eq!(problems(&report(&format!("{cut}{kubelet}"))), NONE);
    assert_eq!(problems(&report(kubelet)), ["kubelet/no-cluster-dns at 1"]);
}

#[test]
fn init_without_its_file_does_not_read_as_fine() {
    let init = "kubeadm init --config kubeadm.yaml\n";
    assert_eq!(findings(&report(init)), ["kubeadm/config-not-shown at --config"]);
    assert_eq!(findings(&report_with("{}", &[("init.sh", init), ("kubeadm.yaml", CLUSTER)])), NONE);
}

#[test]
fn kubeadm_refuses_a_proxy_configuration_only_in_its_own_file() {
    let proxy = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: [ipvs]\n";
    assert_eq!(problems(&report(&format!("{CLUSTER}---\n{proxy}"))), ["field/wrong-type at mode by kubeadm"]);
    let paste = format!("$ cat kubeadm.yaml\n{CLUSTER}$ cat proxy.yaml\n{proxy}");
    assert_eq!(problems(&report(&paste)), ["field/wrong-type at mode by kube-proxy"]);
}
