//! kubeadm, and kind and Cluster API, which write its configuration.

use super::*;

const TOKEN: &str = "--token abcdef.0123456789abcdef --discovery-token-unsafe-skip-ca-verification";

fn document(kind: &str, fields: &str) -> String {
    format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: {kind}Configuration\n{fields}\n")
}

fn with_arguments(pods: &str, arguments: &[(&str, &str)]) -> String {
    let items: Vec<_> =
        arguments.iter().map(|(name, value)| format!("{{name: {name}, value: '{value}'}}")).collect();
    document(
        "Cluster",
        &format!(
            "networking: {{podSubnet: '{pods}'}}\ncontrollerManager: {{extraArgs: [{}]}}",
            items.join(", ")
        ),
    )
}

#[test]
fn rarer_flags_are_refused_or_taken() {
    table(
        &[
            ("init --apiserver-bind-port 70000", &["field/invalid 70000 by kubeadm"]),
            ("init --apiserver-bind-port 0 --token-ttl 0", &[]),
            ("init --token-ttl 1d", &["field/invalid 1d by kubeadm"]),
            (
                "init --feature-gates RootlessControlPlan=true",
                &["kubeadm/unknown-feature-gate RootlessControlPlan by kubeadm"],
            ),
            ("init --ignore-preflight-errors all,Swap", &["field/invalid all by kubeadm"]),
            ("init --kubernetes-version stable-1", &[]),
            ("init --kubernetes-version stable-1.34", &[]),
            (
                &*format!("join 192.0.2.1:6443 {TOKEN} --control-plane --apiserver-advertise-address eth0"),
                &["field/invalid eth0 by kubeadm"],
            ),
            ("join --discovery-file /etc/kubernetes/join.conf", &[]),
            ("join 192.0.2.1 --node-name w1", &[]),
        ],
        |words| marks_with(r#"{"toolVersion": "1.34.3"}"#, &format!("kubeadm {words}\n")),
    );
}

#[test]
fn rarer_fields_are_refused_or_taken() {
    let long_name = format!("apiServer: {{certSANs: [{}example]}}", "abcdefghi.".repeat(25));
    table(
        &[
            (("Cluster", &*long_name), &["field/invalid at apiServer.certSANs[0] by kubeadm"]),
            (
                ("Init", "bootstrapTokens: [{token: ''}]"),
                &["field/invalid at bootstrapTokens[0].token by kubeadm"],
            ),
            (
                ("Init", "bootstrapTokens: [{groups: ['']}]"),
                &["field/invalid at bootstrapTokens[0].groups[0] by kubeadm"],
            ),
            (("Init", "nodeRegistration: {criSocket: 'npipe:////./pipe/containerd'}"), &[]),
            (("Init", "nodeRegistration: {kubeletExtraArgs: [{name: node-ip, value: '::'}]}"), &[]),
            (("Reset", "force: true"), &[]),
        ],
        |(kind, fields)| problems(&on_release("1.34.3", &document(kind, fields))),
    );
    let old = document("Reset", "force: true").replace("v1beta4", "v1beta3");
    assert_eq!(problems(&on_release("1.34.3", &old)), ["kubeadm/api-version at apiVersion by kubeadm"]);
}

#[test]
fn rarer_fields_change_what_is_derived() {
    let node = document("Init", "nodeRegistration: {kubeletExtraArgs: [{name: node-ip, value: 10.96.4.7}]}");
    let with_cluster = |init: &str| report(&format!("{init}---\n{}", document("Cluster", "")));
    assert_eq!(problems(&with_cluster(&node)).len(), 1);
    assert_eq!(
        with_cluster(&document("Init", "skipPhases: [addon/coredns]")).clusters[0].dns_service_ips,
        None
    );
    let blanked = report(&document("Cluster", "controlPlaneEndpoint: 'x.x.x.x:PORT'"));
    assert_eq!(findings(&blanked), NONE);
    assert!(blanked.clusters[0].runtime_sans.iter().any(|san| san.contains("control plane endpoint")));
    let overridden = report(&with_arguments("10.244.0.0/16", &[("cluster-cidr", "10.32.0.0/12")]));
    assert_eq!(cidrs(&overridden.clusters[0].pod_cidrs), ["10.32.0.0/12"]);
}

#[test]
fn the_controller_manager_wants_the_masks_of_its_families() {
    let [plain, ipv4] = ["node-cidr-mask-size", "node-cidr-mask-size-ipv4"];
    for (pods, arguments) in [
        ("10.244.0.0/16", &[(plain, "25"), (ipv4, "24")][..]),
        ("fd00:244::/56", &[(ipv4, "24")]),
        ("10.244.0.0/20", &[(plain, "33")]),
    ] {
        let text = with_arguments(pods, arguments);
        let masks: Vec<_> = marks(&text).into_iter().filter(|mark| mark.contains("node-mask")).collect();
        assert_eq!(masks, [format!("network/node-mask {}", arguments[0].1)], "{text}");
    }
}

#[test]
fn a_version_for_no_installer_is_said_to_be_unused() {
    let report = report_with(r#"{"toolVersion": {"puppet": "8.1"}}"#, &[("a", "kubeadm init\n")]);
    is_assumed(&report, "The names are ");
}

#[test]
fn kinds_json_patches_set_the_cluster_if_they_name_its_api_version() {
    let patched = |image: &str, version: &str| {
        report(&format!(
            "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes: [{{role: control-plane, image: 'kindest/node:{image}'}}]\n\
             kubeadmConfigPatchesJSON6902:\n- group: kubeadm.k8s.io\n  version: {version}\n  kind: ClusterConfiguration\n  patch: |\n    \
             - {{op: replace, path: /apiServer/certSANs, value: [a.example]}}\n    \
             - {{op: replace, path: /controlPlaneEndpoint, value: 'b.example:6443'}}\n    \
             - {{op: add, path: /networking/dnsDomain, value: kind.test}}\n    \
             - {{op: replace, path: /networking/serviceSubnet, value: 10.32.0.0/16}}\n    \
             - {{op: replace, path: /networking/podSubnet, value: 10.33.0.0/16}}\n    \
             - {{op: add, path: /imageRepository, value: registry.example}}\n"
        ))
    };
    for report in [patched("v1.31.0", "v1beta3"), patched("v1.22.17", "v1beta2")] {
        assert_eq!(
            sans(&report)[3..],
            ["kubernetes.default.svc.kind.test", "10.32.0.1", "kind-control-plane", "b.example", "a.example"]
        );
        assert_eq!(cidrs(&report.clusters[0].pod_cidrs), ["10.33.0.0/16"]);
    }
    assert_eq!(cidrs(&patched("v1.31.0", "v1beta2").clusters[0].pod_cidrs), ["10.244.0.0/16"]);
    let unquoted = "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nkubeadmConfigPatches:\n- {kind: ClusterConfiguration}\n";
    assert_eq!(problems(&report(unquoted)), ["field/wrong-type at kubeadmConfigPatches[0] by kind"]);
}

fn cluster_api(control_plane: &str, network: &str) -> String {
    format!(
        "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {{name: w1}}\nspec:\n  \
         controlPlaneRef: {{kind: {control_plane}, name: cp}}\n  clusterNetwork: {{{network}}}\n"
    )
}

#[test]
fn cluster_api_reads_the_objects_that_belong_to_its_cluster() {
    let talos = report(&cluster_api("TalosControlPlane", "serviceDomain: w1.test"));
    assert_eq!(talos.clusters[0].cluster_domain.value, "w1.test");
    assert_eq!(
        problems(&report(&cluster_api("KubeadmControlPlane", "pods: {cidrBlocks: 10.1.0.0/16}"))),
        ["field/invalid at spec.clusterNetwork.pods.cidrBlocks by cluster-api"]
    );
    let control_plane = |name| {
        format!(
            "---\napiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlane\nmetadata: {{name: {name}}}\n\
             spec: {{version: v1.33.4, kubeadmConfigSpec: {{clusterConfiguration: {{apiServer: {{certSANs: [{name}.example]}}}}}}}}\n"
        )
    };
    let workers = "---\napiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfigTemplate\nmetadata: {name: md}\n\
        spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {cluster-dns: 10.43.0.10}}}}}}\n";
    let cluster = cluster_api("KubeadmControlPlane", "services: {cidrBlocks: [10.96.0.0/12]}");
    assert!(!sans(&report(&(cluster.clone() + &control_plane("old")))).contains(&"old.example"));
    assert_eq!(
        marks(&(cluster + &control_plane("cp") + workers)),
        ["service/cluster-dns-mismatch 10.43.0.10"]
    );
}
