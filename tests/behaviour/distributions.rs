//! OpenShift, k0s, minikube, k3d, EKS Anywhere and talhelper, beyond the conformance cases.

use kubeplumb::Analysis;

use crate::support::{NONE, diagnostic, findings, problems, report, report_with, request, values};

fn services(report: &Analysis) -> Vec<&str> {
    report.clusters[0].service_cidrs.iter().flat_map(|fact| &fact.value).map(String::as_str).collect()
}

fn install_config(networking: &str) -> String {
    format!(
        "apiVersion: v1\nbaseDomain: example.com\nplatform: {{aws: {{}}}}\nnetworking: {{{networking}}}\n"
    )
}

fn k0s(spec: &str) -> Analysis {
    report(&format!("apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec: {{{spec}}}\n"))
}

#[test]
fn openshift_refuses_what_its_installer_does() {
    let dual = "clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: 'fd01::/48', hostPrefix: 64}]";
    for (networking, expected) in [
        (
            "serviceNetwork: [10.0.0.0/20]".to_owned(),
            "network/refused-overlap at networking.serviceNetwork[0]",
        ),
        ("serviceNetwork: [172.0.0.0/11]".to_owned(), "network/range-size at networking.serviceNetwork[0]"),
        ("serviceNetwork: 172.30.0.0/16".to_owned(), "field/invalid at networking.serviceNetwork"),
        (
            "clusterNetwork: [{cidr: 10.128.0.0/14}]".to_owned(),
            "field/required at networking.clusterNetwork[0].hostPrefix",
        ),
        (
            "clusterNetwork: [{cidr: 10.128.0.0/16, hostPrefix: 23}, {cidr: 10.129.0.0/16, hostPrefix: 24}]"
                .to_owned(),
            "network/node-mask at networking.clusterNetwork[1].hostPrefix",
        ),
        (
            format!(
                "{dual}, machineNetwork: [{{cidr: 10.0.0.0/16}}], serviceNetwork: [172.30.0.0/16, 'fd02::/112']"
            ),
            "network/address-family at networking.machineNetwork[0].cidr",
        ),
    ] {
        assert_eq!(
            findings(&report(&install_config(&networking))),
            [format!("{expected} by openshift")],
            "{networking}"
        );
    }
}

#[test]
fn openshift_passes_other_spellings_plugins_and_releases() {
    let report = report(&install_config(
        "servicenetwork: [172.31.0.0/16], networkType: Calico, clusterNetwork: [{cidr: 100.64.0.0/16}]",
    ));
    assert_eq!((services(&report), findings(&report)), (vec!["172.31.0.0/16"], vec![]));
    let old = report_with(
        r#"{"toolVersion": "4.14"}"#,
        &[("a.yaml", &install_config("networkType: OpenShiftSDN"))],
    );
    assert_eq!(findings(&old), NONE);
    assert_eq!(old.clusters[0].capacity.nodes.as_ref().unwrap().value.to_string(), "512");
}

#[test]
fn a_cut_install_config_gets_no_defaults() {
    let report = report(
        "apiVersion: v1\nbaseDomain: example.com\nnetworking:\n  machineNetwork:\n  - cidr: 10.130.0.0/24\n  ...\n",
    );
    assert_eq!((services(&report), findings(&report)), (vec![], vec![]));
}

#[test]
fn k0s_puts_the_primary_family_first() {
    let dual = "dualStack: {enabled: true, IPv6podCIDR: 'fd00:1::/108', IPv6serviceCIDR: 'fd00:2::/108'}";
    let report = k0s(&format!("api: {{address: '2001:db8::1'}}, network: {{{dual}}}"));
    assert_eq!((services(&report), findings(&report)), (vec!["fd00:2::/108", "10.96.0.0/12"], vec![]));
    assert_eq!(report.clusters[0].dns_service_ips.as_ref().unwrap().value, ["fd00:2::a"]);
    let small = k0s("network: {serviceCidr: 10.9.0.0/29}");
    assert_eq!(small.clusters[0].dns_service_ips.as_ref().unwrap().value, ["10.9.0.2"]);
    assert_eq!(
        findings(&k0s("network: {podCIDR: 'fd00:1::/108'}")),
        ["network/address-family at spec.network.podCIDR by k0s"]
    );
}

#[test]
fn minikube_hands_extra_config_to_the_components() {
    let report = report("minikube start --extra-config=kubelet.cluster-dns=10.0.0.10");
    assert_eq!(findings(&report), ["service/cluster-dns-mismatch at --extra-config"]);
    assert_eq!(
        findings(&crate::support::report("minikube start --subnet 198.51.100.0")),
        ["field/invalid at --subnet by minikube"]
    );
}

#[test]
fn k3d_gives_servers_only_their_own_arguments() {
    let lone = report(
        "k3d cluster create --no-lb --api-port dev.example.com:6550 --k3s-arg=--service-cidr=10.9.0.0/16",
    );
    assert_eq!((services(&lone), findings(&lone)), (vec!["10.9.0.0/16"], vec![]));
    let sans = values(&lone.clusters[0].api_server_sans);
    assert!(sans.contains(&"dev.example.com") && !sans.iter().any(|san| san.ends_with("serverlb")));
    let agents = report("k3d cluster create $NAME --k3s-arg '--kubelet-arg=max-pods=9@agent:*'");
    assert_eq!((services(&agents), findings(&agents)), (vec!["10.43.0.0/16"], vec![]));
    assert_eq!(services(&report("k3d cluster create --config k3d.yaml")), NONE);
}

#[test]
fn eks_anywhere_wants_one_cidr_of_each_kind() {
    let with = |pods: &str| {
        findings(&report(&format!(
            "apiVersion: anywhere.eks.amazonaws.com/v1alpha1\nkind: Cluster\nspec:\n  clusterNetwork:\n    \
             services: {{cidrBlocks: [10.96.0.0/12]}}\n    {pods}\n"
        )))
    };
    assert_eq!(with("pods: {cidrBlocks: [192.168.0.0/24]}\n    nodes: {cidrMaskSize: 26}"), NONE);
    for pods in ["", "pods: {cidrBlocks: [192.168.0.0/17, 192.168.128.0/17]}"] {
        assert_eq!(
            with(pods),
            ["field/invalid at spec.clusterNetwork.pods.cidrBlocks by eks-anywhere"],
            "{pods}"
        );
    }
}

const TALCONFIG: &str = "clusterName: shop\nendpoint: https://192.168.10.5:6443\nnodes:\n\
    - {hostname: cp, ipAddress: 192.168.10.11, controlPlane: true}\n- {hostname: w, ipAddress: 192.168.10.21}\n";

#[test]
fn talhelper_reads_patch_files_where_they_are_given() {
    let talconfig = format!("{TALCONFIG}patches: ['@./patches/net.yaml']\n");
    let patch = ("talos/patches/net.yaml", "---\ncluster:\n  network:\n    serviceSubnets: [10.9.0.0/16]\n");
    let both = report_with("{}", &[("talos/talconfig.yaml", &talconfig), patch]);
    assert_eq!((both.clusters.len(), services(&both), findings(&both)), (1, vec!["10.9.0.0/16"], vec![]));
    let alone = report(&talconfig);
    assert_eq!(services(&alone), ["10.96.0.0/12"]);
    assert!(alone.assumptions.iter().any(|assumption| assumption.contains("`./patches/net.yaml`")));
}

#[test]
fn talhelper_checks_the_workers_patches_and_follows_the_endpoints_family() {
    let workers =
        format!("{TALCONFIG}worker:\n  patches:\n  - 'machine: {{kubelet: {{clusterDNS: [10.43.0.10]}}}}'\n");
    assert_eq!(
        problems(&report(&workers)),
        ["service/cluster-dns-mismatch at machine.kubelet.clusterDNS[0]"]
    );
    let ipv6 = report(&TALCONFIG.replace("192.168.10.5", "[2001:db8::5]"));
    assert_eq!(services(&ipv6), ["fc00:db8:20::/112"]);
}

#[test]
fn a_stored_install_config_is_not_refused() {
    let indented =
        install_config("networkType: OpenShiftSDN, serviceNetwork: [172.31.0.0/16]").replace('\n', "\n    ");
    let report =
        report(&format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  install-config: |\n    {indented}\n"));
    assert_eq!((services(&report), findings(&report)), (vec!["172.31.0.0/16"], vec![]));
}

#[test]
fn k0s_settings_are_read_without_their_header() {
    let report = report("spec:\n  network:\n    serviceCIDR: 10.9.0.0/16\n    coreDNS: {}\n");
    assert_eq!(
        (&*report.clusters[0].tool, services(&report), findings(&report)),
        ("k0s", vec!["10.9.0.0/16"], vec![])
    );
    assert!(report.clusters[0].pod_cidrs.is_none());
    assert_eq!(
        findings(&k0s("api: {externalAddress: 'a.example.com/api'}")),
        ["field/invalid at spec.api.externalAddress by k0s"]
    );
}

#[test]
fn k3d_before_version_5_has_its_own_flag() {
    let report = report("k3d cluster create --k3s-server-arg '--service-cidr=10.9.0.0/16'");
    assert_eq!((services(&report), findings(&report)), (vec!["10.9.0.0/16"], vec![]));
}

#[test]
fn talhelper_checks_each_nodes_own_settings_and_patches() {
    let with = |more: &str| report(&format!("{TALCONFIG}- {{hostname: w2, {more}}}\n"));
    let link = with("networkInterfaces: [{interface: eth0, addresses: [10.100.0.5/24]}]");
    assert_eq!(problems(&link), ["network/overlaps-outside at nodes[2].networkInterfaces[0].addresses[0]"]);
    let misspelt = with("patches: ['machine: {kubelet: {clusterDns: [10.96.0.10]}}']");
    assert_eq!(problems(&misspelt), ["field/unknown at machine.kubelet.clusterDns by talosctl"]);
    let operations =
        |path: &str| with(&format!("patches: ['[{{op: add, path: {path}, value: []}}]']")).gaps.len();
    assert_eq!((operations("/machine/kubelet/clusterDNS"), operations("/machine/sysctls")), (1, 0));
}

#[test]
fn a_broken_file_in_a_folder_is_still_its_installers() {
    let k3d = "apiVersion: k3d.io/v1alpha5\nkind: Simple\n";
    for (name, text, program) in [("talconfig.yaml", TALCONFIG, "talhelper"), ("dev.yaml", k3d, "k3d")] {
        let mut request = request("{}", &[(name, &format!("{text}domain: a: b\n"))]);
        request.files[0].found = true;
        let report = kubeplumb::analyze(&request).unwrap();
        assert_eq!(diagnostic(&report, "yaml/syntax").rejected_by.as_deref(), Some(program));
    }
}

#[test]
fn an_aks_engine_definition_gives_the_addresses_that_it_states() {
    let definition =
        "{\"kubernetesConfig\": {\"clusterSubnet\": \"10.8.0.0/17\", \"serviceCidr\": \"10.8.64.0/20\"}}\n";
    let report = report(definition);
    assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "10.8.64.1");
    assert_eq!(diagnostic(&report, "network/pods-overlap-services").rejected_by, None);
}

#[test]
fn k3d_fills_in_variables_before_it_reads_its_file() {
    let report = report(
        "apiVersion: k3d.io/v1alpha5\nkind: Simple\nsubnet: $net\noptions:\n  k3s:\n    extraArgs:\n    \
         - arg: --cluster-cidr=${PODS}\n      nodeFilters: ['server:*']\n    - arg: --tls-san=a.$zone\n      nodeFilters: ['server:*']\n",
    );
    assert_eq!((services(&report), problems(&report)), (vec!["10.43.0.0/16"], vec![]));
    assert!(report.clusters[0].pod_cidrs.is_none());
}
