//! The API server's flags, Services' addresses, and the pods' nameserver against the DNS Service.

use crate::support::{NONE, findings, fixed, problems, report, report_with};

const RANGE: &str = "--service-cluster-ip-range";
const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking:\n  serviceSubnet: 10.32.0.0/16\n";
const TABLE: &str = "\
NAMESPACE     NAME         TYPE        CLUSTER-IP   EXTERNAL-IP   PORT(S)         AGE
default       kubernetes   ClusterIP   10.32.0.1    <none>        443/TCP         4d
kube-system   kube-dns     ClusterIP   10.32.0.53   <none>        53/UDP,53/TCP   4d
";

fn with_flags(version: &str, flags: &str) -> Vec<String> {
    let options = format!(r#"{{"kubernetesVersion": "{version}"}}"#);
    findings(&report_with(
        &options,
        &[("paste", &format!("kube-apiserver --etcd-servers=http://127.0.0.1:2379 {flags}\n"))],
    ))
}

fn together(texts: &[&str]) -> kubeplumb::Analysis {
    report_with("{}", &["a", "b", "c"].into_iter().zip(texts.iter().copied()).collect::<Vec<_>>())
}

fn service(name: &str, spec: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\nspec: {{ports: [{{port: 80}}], {spec}}}\n"
    )
}

fn kubelet(servers: &str) -> String {
    format!(
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDomain: cluster.local\nclusterDNS: [{servers}]\n"
    )
}

#[test]
fn the_size_limit_follows_the_release_and_its_gates() {
    let refused = [format!("field/invalid at {RANGE} by kube-apiserver")];
    let wide = format!("{RANGE}=10.0.0.0/8");
    assert_eq!(with_flags("1.33", &wide), refused);
    assert_eq!(with_flags("1.34", &wide), NONE);
    assert_eq!(with_flags("1.34", &format!("{wide} --emulated-version=1.33")), refused);
    assert_eq!(
        with_flags("1.34", &format!("{wide} --feature-gates=DisableAllocatorDualWrite=false")),
        refused
    );
    assert_eq!(with_flags("1.33", &format!("{wide} --feature-gates=DisableAllocatorDualWrite=true")), NONE);
}

#[test]
fn only_the_first_range_needs_eight_addresses() {
    assert_eq!(
        with_flags("1.34", "--service_cluster_ip_range=10.0.0.0/30"),
        [format!("field/invalid at {RANGE} by kube-apiserver")]
    );
    assert_eq!(with_flags("1.34", &format!("{RANGE}=10.0.0.0/29,fd00::/127")), NONE);
}

#[test]
fn the_first_range_has_the_family_of_the_servers_address() {
    let refused = [format!("service/advertise-family at {RANGE} by kube-apiserver")];
    assert_eq!(with_flags("1.34", &format!("{RANGE}=fd00::/112 --bind-address=10.1.1.1")), refused);
    assert_eq!(with_flags("1.34", &format!("{RANGE}=fd00::/112 --bind-address=0.0.0.0")), NONE);
    let unpublished =
        format!("{RANGE}=fd00::/112 --advertise-address=10.1.1.1 --endpoint-reconciler-type=none");
    assert_eq!(with_flags("1.34", &unpublished), NONE);
}

#[test]
fn a_missing_flag_is_the_fallback_only_on_a_whole_command_line() {
    let address = |text| report(text).clusters[0].api_service_ip.as_ref().map(|fact| fact.value.clone());
    assert_eq!(address("kube-apiserver --etcd-servers=http://127.0.0.1:2379\n").as_deref(), Some("10.0.0.1"));
    assert_eq!(address("kube-apiserver --etcd-servers=http://127.0.0.1:2379 $MORE\n"), None);
}

#[test]
fn a_manifests_image_gives_the_release() {
    let pod = |command: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: api}}\nspec:\n  containers:\n  - name: api\n    \
             image: registry.example:5000/kube-apiserver:v1.32.3\n    command: {command}\n"
        )
    };
    let direct = report(&pod(&format!("[kube-apiserver, {RANGE}=10.0.0.0/8]")));
    assert_eq!(direct.kubernetes_version.value, "1.32.3");
    assert_eq!(problems(&direct), ["field/invalid at spec.containers[0].command[1] by kube-apiserver"]);
    let through_shell = report(&pod(&format!("[sh, -c, 'exec kube-apiserver {RANGE}=\"10.8.0.0/16\"']")));
    assert_eq!(problems(&through_shell), NONE);
    assert_eq!(through_shell.clusters[0].api_service_ip.as_ref().unwrap().value, "10.8.0.1");
}

#[test]
fn flags_are_compared_with_the_installers_range() {
    let flags = |range| format!("kube-apiserver {RANGE}={range}\n");
    assert_eq!(
        findings(&together(&[KUBEADM, &flags("10.96.0.0/12")])),
        [format!("service/range-mismatch at {RANGE}")]
    );
    assert_eq!(findings(&together(&[KUBEADM, &flags("10.32.0.0/16")])), NONE);
}

#[test]
fn a_service_is_refused_once_at_the_field_at_fault() {
    for (spec, expected) in [
        ("clusterIP: 10.33.0.5", "service/address-outside-range at spec.clusterIP"),
        ("clusterIP: 10.32.255.255", "service/address-outside-range at spec.clusterIP"),
        ("clusterIP: 10.32.0.1", "service/address-taken at spec.clusterIP"),
        ("clusterIP: 10.32.0.10", "service/address-taken at spec.clusterIP"),
        ("clusterIP: 10.32.0.5/32", "field/invalid at spec.clusterIP"),
        ("clusterIP: None, type: LoadBalancer", "field/invalid at spec.clusterIP"),
        ("clusterIP: 10.32.0.5, clusterIPs: [10.32.0.6]", "field/invalid at spec.clusterIPs[0]"),
        ("clusterIPs: [10.32.0.6]", "field/forbidden at spec.clusterIPs"),
        ("clusterIp: 10.32.0.5", "field/unknown at spec.clusterIp"),
        ("ipFamilyPolicy: RequireDualStack", "service/family-unavailable at spec.ipFamilyPolicy"),
        ("ipFamilies: [IPv4, IPv6]", "field/invalid at spec.ipFamilyPolicy"),
        (
            "type: ExternalName, externalName: a.example, ipFamilies: [IPv6]",
            "field/forbidden at spec.ipFamilies",
        ),
        ("ipFamilies: [IPv6]", "service/family-unavailable at spec.ipFamilies[0]"),
        ("ipFamilies: [IPv6], clusterIP: 'fd00::5'", "service/address-outside-range at spec.clusterIP"),
    ] {
        assert_eq!(
            findings(&together(&[KUBEADM, &service("web", spec)])),
            [format!("{expected} by kube-apiserver")],
            "{spec}"
        );
    }
}

#[test]
fn two_services_cannot_share_an_address_but_one_may_be_shown_twice() {
    let (web, db) = (service("web", "clusterIP: 10.32.0.5"), service("db", "clusterIP: 10.32.0.5"));
    assert_eq!(
        findings(&together(&[&web, &db])),
        ["service/address-taken at spec.clusterIP by kube-apiserver"]
    );
    assert_eq!(findings(&together(&[&web, "web   ClusterIP   10.32.0.5   <none>   80/TCP   4d\n"])), NONE);
}

#[test]
fn a_service_cidr_adds_a_range() {
    let added = "apiVersion: networking.k8s.io/v1\nkind: ServiceCIDR\nmetadata: {name: more}\nspec: {cidrs: [10.33.0.0/16]}\n";
    assert_eq!(findings(&together(&[KUBEADM, added, &service("web", "clusterIP: 10.33.0.5")])), NONE);
}

#[test]
fn running_services_outside_the_range_draw_one_warning() {
    assert_eq!(
        problems(&together(&[KUBEADM, &TABLE.replace("10.32.", "10.96.")])),
        ["service/address-outside-range at 2"]
    );
}

#[test]
fn the_kubelet_follows_the_derived_dns_service() {
    let text = format!("{KUBEADM}---\n{}", kubelet("10.96.0.10"));
    let stale = report(&text);
    assert_eq!(findings(&stale), ["service/cluster-dns-mismatch at clusterDNS[0]"]);
    assert_eq!(
        fixed(&text, &stale, "service/cluster-dns-mismatch"),
        format!("{KUBEADM}---\n{}", kubelet("10.32.0.10"))
    );
    assert_eq!(problems(&together(&[KUBEADM, &kubelet("169.254.20.10")])), NONE);
}

#[test]
fn a_pasted_dns_service_overrules_the_derived_one() {
    assert_eq!(findings(&together(&[KUBEADM, TABLE, &kubelet("10.32.0.53")])), NONE);
    assert_eq!(problems(&together(&[KUBEADM, TABLE])), NONE);
    assert_eq!(
        problems(&together(&[KUBEADM, TABLE, &kubelet("10.32.0.10")])),
        ["service/cluster-dns-mismatch at clusterDNS[0]"]
    );
}

#[test]
fn a_pods_own_file_is_compared_too() {
    let file = "search shop.svc.cluster.local svc.cluster.local cluster.local\nnameserver 10.32.0.1\noptions ndots:5\n";
    let report = together(&[TABLE, file]);
    assert_eq!(findings(&report), ["service/cluster-dns-mismatch at 2"]);
    assert!(report.diagnostics[0].message.contains("`default/kubernetes`"));
}

#[test]
fn with_flags_alone_any_address_in_the_range_may_be_dns() {
    let flags = format!("kube-apiserver {RANGE}=10.32.0.0/16\n");
    assert_eq!(findings(&together(&[&flags, &kubelet("10.32.0.3")])), NONE);
    assert_eq!(
        findings(&together(&[&flags, &kubelet("10.96.0.10")])),
        ["service/cluster-dns-mismatch at clusterDNS[0]"]
    );
}

#[test]
fn a_flag_and_its_value_cannot_share_a_list_item_with_a_space_between() {
    let manifest = format!("containers:\n- command:\n  - kube-apiserver\n  - {RANGE} 10.96.0.0/12\n");
    assert_eq!(findings(&report(&manifest)), ["field/invalid at containers[0].command[1] by kube-apiserver"]);
}

#[test]
fn an_external_name_is_a_host_name() {
    let found =
        |name| findings(&report(&service("db", &format!("type: ExternalName, externalName: '{name}'"))));
    assert_eq!(found("db.example.com."), NONE);
    for name in ["https://db.example.com", "db.example.com:5432", "DB.example.com"] {
        assert_eq!(found(name), ["field/invalid at spec.externalName by kube-apiserver"], "{name}");
    }
}

#[test]
fn an_empty_selector_frees_a_headless_service_of_the_clusters_families() {
    let headless = service("db", "clusterIP: None, selector: {}, ipFamilyPolicy: RequireDualStack");
    assert_eq!(findings(&together(&[KUBEADM, &headless])), NONE);
}

#[test]
fn a_service_is_known_from_any_printout_that_shows_its_address() {
    for printout in [
        "get svc kube-dns -o yaml\n...\nspec:\n  clusterIP: 10.8.0.10\n...",
        "get svc/kube-dns -o yaml | grep clusterIP\n  clusterIP: 10.8.0.10",
        "get svc kube-dns -o jsonpath='{.spec.clusterIP}'\n10.8.0.10",
        "describe svc kube-dns\nName:    kube-dns\nType:    ClusterIP\nIP:      10.8.0.10\nPort:    dns  53/UDP",
    ] {
        let paste = format!("$ kubectl -n kube-system {printout}\n");
        let found = |server| findings(&together(&[&paste, &kubelet(server)]));
        assert_eq!(found("10.8.0.10"), NONE, "{printout}");
        assert_eq!(found("10.96.0.10"), ["service/cluster-dns-mismatch at clusterDNS[0]"], "{printout}");
    }
}
