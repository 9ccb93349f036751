//! What a file in a repository is taken for: by its keys, its path, and the kustomizations that list it.

use indoc::indoc;

use crate::support::*;

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers: [{name: web}]\n";

const CLUSTER: &str = indoc! {"
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    metadata:
      name: lab
    spec:
      clusterNetwork:
        services:
          cidrBlocks: [10.64.0.0/16]
"};

fn namespace(name: &str) -> String {
    format!("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {name}\n")
}

#[test]
fn the_outermost_kustomization_gives_the_namespace() {
    let base =
        [("base/kustomization.yaml", "namespace: base\nresources: [./pod.yaml]\n"), ("base/pod.yaml", POD)];
    assert_eq!(report_with("{}", &base).pods[0].namespace, "base");
    let overlay = ("prod/kustomization.yaml", "namespace: prod\nresources: [../base/]\n");
    assert_eq!(report_with("{}", &[base[0], base[1], overlay]).pods[0].namespace, "prod");
    let circle = ("base/kustomization.yaml", "namespace: base\nresources: [pod.yaml, ../base]\n");
    assert_eq!(report_with("{}", &[circle, base[1]]).pods[0].namespace, "base");
}

#[test]
fn a_kustomization_renames_a_namespace() {
    let with = |name| {
        let kustomization = format!("namespace: {name}\nresources: [ns.yaml]\n");
        problems(&report_with(
            "{}",
            &[("kustomization.yaml", &kustomization), ("ns.yaml", &namespace("Any_Name"))],
        ))
    };
    assert_eq!(with("shop"), NONE);
    assert_eq!(with("Shop"), ["field/invalid at namespace by kube-apiserver"]);
    assert_eq!(with("kube-system"), ["namespace/owns-system at namespace"]);
}

#[test]
fn a_system_namespace_that_is_never_pruned_is_only_labelled() {
    for mark in
        ["kustomize.toolkit.fluxcd.io/prune: disabled", "argocd.argoproj.io/sync-options: Prune=false"]
    {
        assert_eq!(
            problems(&report(&format!("{}  annotations:\n    {mark}\n", namespace("kube-system")))),
            NONE
        );
    }
}

#[test]
fn a_value_that_a_kustomization_replaces_is_unknown() {
    let service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  clusterIP: set-later\n";
    let with = |name| {
        let kustomization = format!(
            "resources: [web.yaml]\nreplacements:\n- targets:\n  - select: {{kind: Service, name: {name}}}\n    \
             fieldPaths: [spec.clusterIP]\n"
        );
        problems(&report_with("{}", &[("kustomization.yaml", &kustomization), ("web.yaml", service)]))
    };
    assert_eq!(with("web"), NONE);
    assert_eq!(with("db"), ["field/invalid at spec.clusterIP by kube-apiserver"]);

    let component =
        "replacements:\n- targets:\n  - select: {kind: Service}\n    fieldPaths: [spec.clusterIP]\n";
    let beside = |kustomization| {
        let own = [("app/kustomization.yaml", kustomization), ("app/web.yaml", service)];
        problems(&in_folder(&[own[0], own[1], ("address/kustomization.yaml", component)])).len()
    };
    assert_eq!(beside("resources: [web.yaml]\ncomponents: [../address]\n"), 0);
    assert_eq!(beside("resources: [web.yaml]\n"), 1);
}

#[test]
fn a_patch_is_laid_over_its_cluster_and_has_no_defaults_of_its_own() {
    let patch = CLUSTER.replace("services", "pods").replace("10.64", "10.65");
    let kustomization = ("a/kustomization.yaml", "resources: [cluster.yaml]\npatches: [{path: b.yaml}]\n");
    let report = report_with("{}", &[kustomization, ("a/b.yaml", &patch), ("a/cluster.yaml", CLUSTER)]);
    assert_eq!(report.clusters.len(), 1);
    assert_eq!(cidrs(&report.clusters[0].service_cidrs), ["10.64.0.0/16"]);
    assert_eq!(cidrs(&report.clusters[0].pod_cidrs), ["10.65.0.0/16"]);

    let alone = report_with("{}", &[("patches/pods.yaml", &patch)]);
    assert_eq!(cidrs(&alone.clusters[0].service_cidrs), NONE);
    let label = CLUSTER.split("spec:").next().unwrap();
    assert!(in_folder(&[("label.yaml", label)]).clusters.is_empty());
}

#[test]
fn in_a_folder_a_guess_needs_several_keys_or_its_own_path() {
    let tools = |name, text| -> Vec<String> {
        in_folder(&[(name, text)]).clusters.iter().map(|cluster| cluster.tool.to_string()).collect()
    };
    assert_eq!(tools("app/settings.yaml", "cluster-cidr: 10.42.0.0/16\n"), NONE);
    assert_eq!(tools("k3s/config.yaml", "cluster-cidr: 10.42.0.0/16\n"), ["k3s"]);
    assert_eq!(tools("node/config.yaml", "cluster-cidr: 10.42.0.0/16\ntls-san: [a.example]\n"), ["k3s"]);
    assert_eq!(tools("group_vars/all.yml", "dns_domain: example.com\nkube_vip_arp: true\n"), NONE);
    assert_eq!(tools("group_vars/k8s_cluster/net.yml", "kube_pods_subnet: 10.8.0.0/16\n"), ["kubespray"]);
    assert_eq!(tools("chart/values.yaml", "controllerManager: {}\ncontrolPlaneEndpoint: a:1\n"), NONE);
    assert_eq!(tools("tool.yaml", "site: a\nnodes:\n- role: control-plane\n  ip: 10.0.0.1\n"), NONE);
}

#[test]
fn a_guessed_file_in_a_folder_fails_for_its_values_but_not_for_its_form() {
    let patch = "cluster:\n  network:\n    podSubnets: [10.50.0.0/33]\n    serviceSubnet: [10.51.0.0/16]\n";
    let malformed = "network/malformed-range at cluster.network.podSubnets[0]";
    let report = in_folder(&[("talos/network.yaml", patch)]);
    assert_eq!(problems(&report), [malformed, "field/unknown at cluster.network.serviceSubnet"]);
    assert_eq!(diagnostic(&report, "field/unknown").severity, kubeplumb::report::Severity::Warning);
    let named = report_with("{}", &[("talos/network.yaml", patch)]);
    assert_eq!(problems(&named), [malformed, "field/unknown at cluster.network.serviceSubnet by talosctl"]);
}

#[test]
fn a_broken_file_of_an_installer_is_reported_and_one_of_another_program_is_not() {
    let files = [
        (
            "node/config.yaml",
            "token: \"a\ncluster-cidr: 10.42.0.0/16\ntls-san: [a]\n",
            "yaml/syntax at 1 by k3s",
        ),
        ("rke2/config.yaml", "tls-san:\n\t- a\n", "yaml/tab at 2 by rke2"),
        ("net.yaml", "cluster:\n  network: [\n    podSubnets: []\n", "yaml/syntax at 2 by talosctl"),
        ("vars.yml", "a: [\nkube_pods_subnet: a\nkube_proxy_mode: b\n", "yaml/syntax at 1 by kubespray"),
    ];
    for (name, text, expected) in files {
        assert_eq!(problems(&in_folder(&[(name, text), ("pod.yaml", POD)])), [expected]);
    }
    assert_eq!(problems(&in_folder(&[("app.yaml", "dns: [\nnode-name: a\n"), ("pod.yaml", POD)])), NONE);
}

#[test]
fn values_of_a_chart_are_no_part_of_a_pod_or_a_kubelet() {
    let text = "clusterDomain: Not_A_Domain!\nhostAliases:\n- {ip: 10.0.0.7, hostNames: [db]}\n";
    assert_eq!(problems(&report_with("{}", &[("values-prod.yaml", text), ("pod.yaml", POD)])), NONE);
    assert_eq!(problems(&in_folder(&[("ci/aliases.yaml", &format!("{POD}---\n{text}"))])), NONE);
}

#[test]
fn the_variables_of_the_ansible_roles_are_read() {
    let files = [
        ("k3s", "k3s_release_version: v1.33.1+k3s1\nk3s_server:\n  service-cidr: 10.7.0.0/16\n"),
        ("k3s", "k3s_cluster:\n  vars:\n    server_config_yaml: |\n      service-cidr: 10.7.0.0/16\n"),
        (
            "k3s",
            "k3s_version: v1.33.1+k3s1\nextra_server_args: --disable traefik --service-cidr 10.7.0.0/16\n",
        ),
        (
            "k3s",
            "k3s_version: v1.33.1+k3s1\nnet: 10.7.0.0/16\nmore: --service-cidr={{ net }}\nextra_server_args: '{{ more }}'\n",
        ),
        ("k3s", "net: 10.7.0.0/16\nk3s_server:\n  service-cidr: \"{{ net | default('10.8.0.0/16') }}\"\n"),
        ("k3s", "- hosts: all\n  vars:\n    k3s_server: {service-cidr: 10.7.0.0/16}\n"),
        ("rke2", "rke2_version: v1.33.1+rke2r1\nrke2_service_cidr: [10.7.0.0/16]\n"),
        ("rke2", "rke2_server_options:\n- 'service-cidr: 10.7.0.0/16'\n"),
        ("rke2", "cluster_rke2_config:\n  service-cidr: 10.7.0.0/16\n"),
    ];
    for (tool, text) in files {
        let report = in_folder(&[("group_vars/all.yml", text)]);
        assert_eq!(problems(&report), NONE, "{text}");
        assert_eq!(report.clusters[0].tool, tool, "{text}");
        assert_eq!(cidrs(&report.clusters[0].service_cidrs), ["10.7.0.0/16"], "{text}");
    }
    let overlap = report("k3s_server:\n  cluster-cidr: 10.43.0.0/16\n");
    assert_eq!(problems(&overlap), ["network/pods-overlap-services at k3s_server.cluster-cidr"]);
}

#[test]
fn a_default_of_k3s_holds_only_if_no_variable_can_overrule_it() {
    let service_cidrs = |text: &str| cidrs(&report(text).clusters[0].service_cidrs).join(" ");
    assert_eq!(service_cidrs("extra_server_args: \"{{ '--tls-san a' if a else '' }}\"\n"), "10.43.0.0/16");
    let hidden = [
        "extra_server_args: '{{ elsewhere }}'\n",
        "extra_server_args: '{{ extra_server_args }}'\n",
        "extra_server_args: '{% if a %}--service-cidr 10.7.0.0/16{% endif %}'\n",
        "k3s_server: \"{{ lookup('file', 'a.yml') | from_yaml }}\"\n",
        "k3s_server: {}\nk3s_service_cidr: 10.7.0.0/16\n",
        "k3s_version: v1.33.1+k3s1\n",
    ];
    for text in hidden {
        assert_eq!(service_cidrs(text), "", "{text}");
    }
}

#[test]
fn what_depends_on_how_a_file_is_applied_is_a_note_in_a_folder() {
    let kubelet =
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDomain: a.b\n";
    for (text, rule) in
        [(kubelet, "kubelet/no-cluster-dns"), (&namespace("kube-system"), "namespace/owns-system")]
    {
        let severity = |report| diagnostic(&report, rule).severity;
        assert_eq!(severity(report_with("{}", &[("a.yaml", text)])), kubeplumb::report::Severity::Warning);
        assert_eq!(severity(in_folder(&[("a.yaml", text)])), kubeplumb::report::Severity::Info);
    }
}

#[test]
fn one_key_counts_beside_a_sure_file_of_the_same_inventory() {
    let main = ("lab/group_vars/k8s_cluster/main.yml", "kube_service_addresses: 10.7.0.0/16\n");
    let domain_with = |name| {
        in_folder(&[main, (name, "dns_domain: lab.example\n")]).clusters[0].cluster_domain.value.clone()
    };
    assert_eq!(domain_with("lab/group_vars/all/dns.yml"), "lab.example");
    assert_eq!(domain_with("lab/mail/settings.yml"), "cluster.local");
}

#[test]
fn the_empty_defaults_of_a_role_are_no_cluster() {
    let defaults = "k3s_version: v1.33.1+k3s1\nextra_server_args: ''\nk3s_server: {}\n";
    assert!(in_folder(&[("roles/k3s/defaults/main.yml", defaults)]).clusters.is_empty());
}

#[test]
fn a_variable_that_holds_a_manifest_does_not_hide_the_others() {
    let kubelet =
        "k3s_kubelet: |\n  apiVersion: kubelet.config.k8s.io/v1beta1\n  kind: KubeletConfiguration\n";
    let text = format!("{kubelet}k3s_server:\n  service-cidr: 10.7.0.0/16\n  tls-san: ['{{{{ vip }}}}']\n");
    let report = in_folder(&[("vars/main.yml", &text)]);
    assert_eq!(findings(&report), NONE);
    assert_eq!(cidrs(&report.clusters[0].service_cidrs), ["10.7.0.0/16"]);
}

#[test]
fn the_patches_of_two_talos_nodes_do_not_conflict() {
    let old = "machine:\n  network:\n    hostname: a\n";
    let new = "apiVersion: v1alpha1\nkind: HostnameConfig\nhostname: b\n";
    assert_eq!(problems(&in_folder(&[("talos/nodes/a.yaml", old), ("talos/nodes/b.yaml", new)])), NONE);
    let both = in_folder(&[("talos/nodes/a.yaml", &format!("{old}---\n{new}"))]);
    assert_eq!(problems(&both), ["field/forbidden at machine.network.hostname"]);
}

#[test]
fn with_no_control_plane_a_kubeadm_config_starts_the_cluster() {
    let config = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nspec:\n  \
        clusterConfiguration:\n    apiServer: {certSANs: [api.example]}\n";
    let report = report(&format!("{CLUSTER}---\n{config}"));
    assert_eq!(problems(&report), NONE);
    assert!(values(&report.clusters[0].api_server_sans).contains(&"api.example"));
}
