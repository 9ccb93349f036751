//! kOps: specs, fragments, and `kops create cluster`.

mod upgrades;

use kubeplumb::Analysis;
use kubeplumb::report::Severity;

use crate::support::{NONE, diagnostic, findings, fixed, problems, report, report_with, underlined, values};

const CLUSTER: &str = "\
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: shop.example.com
spec:
  authorization:
    rbac: {}
  cloudProvider: aws
  configBase: s3://state/shop
  etcdClusters:
  - name: main
    etcdMembers:
    - {name: a, instanceGroup: control-plane}
  subnets:
  - {name: a, zone: eu-west-1a, type: Private, cidr: 172.20.32.0/19}
";

const GROUP: &str = "\
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
  labels: {kops.k8s.io/cluster: shop.example.com}
spec:
  role: Node
";

/// The sound cluster, with further lines of its `spec`.
fn cluster(lines: &[&str]) -> String {
    lines.iter().fold(CLUSTER.to_owned(), |text, line| format!("{text}  {line}\n"))
}

fn gossip(lines: &[&str]) -> String {
    cluster(lines).replace("shop.example.com", "shop.k8s.local")
}

fn at(release: &str, text: &str) -> Analysis {
    report_with(&format!(r#"{{"toolVersion": "{release}"}}"#), &[("cluster.yaml", text)])
}

fn service_range(report: &Analysis) -> Option<&str> {
    Some(&report.clusters[0].service_cidrs.as_ref()?.value[0])
}

#[test]
fn a_sound_cluster_is_quiet_at_every_release() {
    for minor in 25..=37 {
        assert_eq!(
            findings(&at(&format!("1.{minor}"), &format!("{CLUSTER}---\n{GROUP}"))),
            NONE,
            "1.{minor}"
        );
    }
}

#[test]
fn faults_of_different_steps_show_at_once() {
    let text = cluster(&[
        "networkCIDR: banana",
        "updatePolicy: Automatic",
        "kubelet: {maxPods: many}",
        "iam: {legacy: true}",
    ]);
    assert_eq!(
        problems(&at("1.36", &text)),
        [
            "network/malformed-range at spec.networkCIDR by kops",
            "field/unsupported at spec.updatePolicy by kops",
            "field/wrong-type at spec.kubelet.maxPods by kops",
            "field/invalid at spec.iam.legacy by kops",
        ]
    );
}

#[test]
fn each_release_has_its_own_verdict() {
    // A line of the spec, the last release that takes it, and the first that does not.
    for (line, accepted, refused) in [
        ("sysctlParameters: [vm.swappiness]", "1.27", "1.28"),
        ("kubeScheduler: {usePolicyConfigMap: true}", "1.28", "1.29"),
        ("networking: {cni: {}, calico: {}}", "1.31", "1.32"),
        ("networking: {cilium: {version: v1.16.5}}", "1.33", "1.34"),
        ("kubelet: {podInfraContainerImage: pause}", "1.34", "1.35"),
        ("networking: {calico: {bpfEnabled: true}}", "1.35", "1.36"),
        ("containerd: {version: 1.7.28}", "1.36", "1.37"),
        ("serviceClusterIPRange: 100.96.0.0/16", "1.28.5", "1.28.4"),
        ("kubernetesVersion: 1.37.1", "1.36.2", "1.36.1"),
    ] {
        let refusals = |release| {
            at(release, &cluster(&[line]))
                .diagnostics
                .iter()
                .filter(|found| found.rejected_by.is_some())
                .count()
        };
        assert_eq!((refusals(accepted), refusals(refused)), (0, 1), "{line}");
    }
}

#[test]
fn v1alpha3_is_reported_in_its_own_spelling() {
    let text = "\
apiVersion: kops.k8s.io/v1alpha3
kind: Cluster
metadata: {name: shop.example.com}
spec:
  cloudProvider: {aws: {warmPool: {minSize: -1}}}
  etcdClusters: [{name: main, etcdMembers: [{name: a, instanceGroup: control-plane}]}]
  networking:
    subnets: [{name: a, zone: eu-west-1a, type: Private, cidr: 10.0.0.0/19}]
  iam: {legacy: true}
";
    assert_eq!(
        problems(&at("1.36", text)),
        [
            "field/invalid at spec.cloudProvider.aws.warmPool.minSize by kops",
            "kops/range-conflict at spec.networking.subnets[0].cidr by kops",
            "field/unknown at spec.iam.legacy",
        ]
    );
}

#[test]
fn derives_addresses_names_and_the_pods_nameserver() {
    let text = cluster(&[
        "serviceClusterIPRange: 10.96.0.0/12",
        "additionalSans: [k8s.example.com]",
        "kubeDNS: {nodeLocalDNS: {enabled: true}}",
    ]);
    let report = at("1.36", &text);
    assert_eq!(problems(&report), NONE);
    assert_eq!(report.clusters[0].pod_cidrs.as_ref().unwrap().value, ["100.96.0.0/11"]);
    assert_eq!(report.clusters[0].dns_service_ips.as_ref().unwrap().value, ["10.96.0.10"]);
    assert_eq!(
        values(&report.clusters[0].api_server_sans)[4..],
        [
            "api.shop.example.com",
            "api.internal.shop.example.com",
            "k8s.example.com",
            "10.96.0.1",
            "127.0.0.1"
        ]
    );
    let pod = serde_json::to_string(&report.pods[0]).unwrap();
    assert!(pod.contains("nameserver 169.254.20.10"), "{pod}");
}

#[test]
fn a_moved_dns_address_needs_the_kubelet_told() {
    let text = cluster(&["kubeDNS:", "  serverIP: 100.64.0.53"]);
    let report = at("1.36", &text);
    assert_eq!(problems(&report), ["kops/cluster-dns-mismatch at spec.kubeDNS.serverIP by kops"]);
    assert_eq!(
        fixed(&text, &report, "kops/cluster-dns-mismatch"),
        text + "  kubelet:\n    clusterDNS: 100.64.0.53\n"
    );
}

#[test]
fn warns_of_harm_that_kops_accepts() {
    let text = cluster(&["additionalSans: ['https://k8s.example.com']", "kubeDNS: {domain: k8s.internal}"]);
    assert_eq!(
        problems(&at("1.36", &text)),
        [
            "certificate/unusable-name at spec.additionalSans[0]",
            "kops/unchecked-value at spec.kubeDNS.domain"
        ]
    );
}

#[test]
fn infers_the_oldest_release_that_fits_the_whole_spec() {
    let release = |lines: &[&str]| {
        let report = report(&cluster(lines));
        assert_eq!(problems(&report), NONE);
        report.clusters[0].tool_version.value.clone()
    };
    assert_eq!(release(&["kubernetesVersion: 1.26.5", "networking: {canal: {}}"]), "1.26");
    assert_eq!(release(&["kubernetesVersion: 1.30.5", "networking: {kindnet: {}}"]), "1.32");
    assert_eq!(release(&["kubernetesVersion: 1.18.5"]), "1.25");
    assert_eq!(release(&[]), "1.36");
}

#[test]
fn a_file_is_cut_only_at_bare_markers() {
    let broken_group = GROUP.replace("Node", "Worker");
    assert_eq!(
        problems(&at("1.36", &format!("{CLUSTER}--- # workers\n{broken_group}"))),
        ["kops/unread-document at 16"]
    );
    assert_eq!(problems(&at("1.36", &format!("---\n{CLUSTER}---\n---\n{GROUP}"))), NONE);
    assert_eq!(
        problems(&at("1.36", &format!("{CLUSTER}---\n").replace('\n', "\r\n"))),
        ["kops/empty-document at 16 by kops"]
    );
    assert_eq!(problems(&at("1.36", &format!("{GROUP}---\n{CLUSTER}"))), ["field/forbidden at kind by kops"]);
    assert_eq!(problems(&at("1.36", &format!("```\n{GROUP}---\n{CLUSTER}---\n```\n"))), NONE);
}

#[test]
fn a_lone_group_is_checked_without_a_cluster() {
    let report = at("1.36", &format!("{GROUP}  subnets: [anywhere]\n  minSize: 3\n"));
    assert_eq!(problems(&report), ["field/invalid at spec.minSize by kops"]);
    assert!(report.clusters.is_empty());
}

#[test]
fn a_fragment_is_faulted_only_for_what_it_shows() {
    let quiet = report(
        "spec:\n  metricsServer:\n    enabled: true\n  networkCIDR: 10.0.0.0/16\n  nonMasqueradeCIDR: 10.0.0.0/16\n",
    );
    assert_eq!(problems(&quiet), NONE);
    assert_eq!(service_range(&quiet), None);
    assert_eq!(
        problems(&report("networkCIDR: 10.0.0.0/16\nnonMasqueradeCIDR: 10.0.0.0/8\n")),
        ["kops/range-conflict at nonMasqueradeCIDR"]
    );
    assert_eq!(problems(&report("networkCIDR: 10.0.0.1/16\n")), ["field/invalid at networkCIDR by kops"]);
}

#[test]
fn blanks_are_neither_faults_nor_defaults() {
    let text = cluster(&[
        "nonMasqueradeCIDR: REDACTED",
        "sshAccess: [10.x.x.x/32]",
        "additionalPolicies: {node: <policy>}",
    ]);
    let report = at("1.36", &text.replace("eu-west-1a", "<zone>").replace("172.20.32.0/19", "REDACTED"));
    assert_eq!(problems(&report), NONE);
    assert_eq!(service_range(&report), None);
}

#[test]
fn create_cluster_is_judged_by_its_flags() {
    let sound = at("1.36", "kops create cluster --zones eu-west-1a,eu-west-1b --topology private ${NAME}\n");
    assert_eq!(problems(&sound), NONE);
    assert_eq!(service_range(&sound), Some("100.64.0.0/13"));

    let text = "kops create cluster shop.k8s.local --dns=public --cloud aws \\\n  --ssh-access 192.0.2.0/24,192.0.2.7 --networking weave\n";
    let report = at("1.37", text);
    assert_eq!(
        problems(&report),
        [
            "kops/gossip at --name by kops",
            "network/malformed-range at --ssh-access by kops",
            "field/forbidden at --networking by kops"
        ]
    );
    assert_eq!(underlined(text, report.diagnostics[1].location.range), "192.0.2.7");
    assert!(report.diagnostics.iter().all(|found| found.fix.is_none()));

    let moved = at(
        "1.36",
        "kops create cluster a.example.com --set cluster.spec.networking.serviceClusterIPRange=10.96.0.0/12\n",
    );
    assert_eq!(service_range(&moved), Some("10.96.0.0/12"));
}

#[test]
fn a_pasted_kops_version_settles_the_release() {
    let spec = cluster(&["kubernetesVersion: 1.27.4", "nonMasqueradeCIDR: 10.0.0.0/8"]);
    let report = report(&format!(
        "$ kops version\nClient version: 1.29.2 (git-v1.29.2)\n$ kops get cluster -o yaml\n{spec}"
    ));
    assert_eq!(findings(&report), NONE);
    assert_eq!(report.clusters[0].tool_version.value, "1.29.2");
    assert_eq!(service_range(&report), Some("100.64.0.0/13"));
}

#[test]
fn an_empty_external_network_counts_as_one() {
    let public = |lines| cluster(lines).replace("aws", "openstack").replace("Private", "Public");
    assert_eq!(problems(&at("1.36", &public(&[]))), ["field/invalid at spec.subnets[0].type by kops"]);
    assert_eq!(
        problems(&at("1.36", &public(&["cloudConfig: {openstack: {router: {externalNetwork: ''}}}"]))),
        NONE
    );
}

#[test]
fn defaults_are_judged_like_written_values() {
    let refusals = |release, text: &str| problems(&at(release, text));
    let cilium = |settings| cluster(&[&format!("networking: {{cilium: {settings}}}")]);
    assert_eq!(
        refusals("1.36", &cilium("{hubble: {}}")),
        ["field/forbidden at spec.networking.cilium.hubble by kops"]
    );
    assert_eq!(refusals("1.36", &cilium("{hubble: {enabled: false}}")), NONE);
    assert_eq!(
        refusals("1.36", &cilium("{ingress: {defaultLoadBalancerMode: both}}")),
        ["field/unsupported at spec.networking.cilium.ingress.defaultLoadBalancerMode by kops"]
    );
    assert_eq!(
        refusals(
            "1.36",
            &cluster(&["cloudConfig: {manageStorageClasses: false}"]).replace("aws", "openstack")
        ),
        ["field/invalid at spec.cloudConfig.manageStorageClasses by kops"]
    );

    let without_ebs = |kubernetes| cluster(&["cloudConfig: {awsEBSCSIDriver: {enabled: false}}", kubernetes]);
    assert_eq!(refusals("1.27", &without_ebs("kubernetesVersion: 1.23.17")), NONE);
    assert_eq!(
        refusals("1.27", &without_ebs("kubernetesVersion: 1.24.17")),
        ["field/invalid at spec.cloudConfig.awsEBSCSIDriver.enabled by kops"]
    );
}

#[test]
fn one_etcd_must_be_named_main() {
    let named = |name| problems(&at("1.36", &CLUSTER.replace("main", name)));
    assert_eq!(named("events"), ["field/invalid at spec.etcdClusters by kops"]);
    assert_eq!(named("Main"), ["field/unsupported at spec.etcdClusters[0].name by kops"]);
}

#[test]
fn a_name_without_a_dot_needs_1_34() {
    let text = cluster(&["topology: {dns: {type: None}}"]).replace("shop.example.com", "shop");
    assert_eq!(problems(&at("1.33", &text)), ["field/invalid at metadata.name by kops"]);
    assert_eq!(problems(&at("1.34", &text)), NONE);
}

#[test]
fn older_releases_keep_an_eighth_of_the_network_for_utility_subnets() {
    let subnets: String = ('b'..='h')
        .map(|zone| format!("  - {{name: {zone}, zone: eu-west-1{zone}, type: Private}}\n"))
        .collect();
    let text = CLUSTER.to_owned() + &subnets;
    assert_eq!(problems(&at("1.27", &text)), ["field/required at spec.subnets[7].cidr by kops"]);
    assert_eq!(problems(&at("1.28", &text)), NONE);
}

#[test]
fn docker_storage_drivers_are_checked() {
    let storage = |drivers| problems(&at("1.27", &cluster(&[&format!("docker: {{storage: '{drivers}'}}")])));
    assert_eq!(storage("overlay2,aufs"), NONE);
    assert_eq!(storage("overlay3"), ["field/invalid at spec.docker.storage by kops"]);
}

#[test]
fn an_empty_subnet_name_and_a_negative_retention_are_refused() {
    let text = format!("{CLUSTER}---\n{GROUP}  subnets: ['']\n")
        .replace("name: main\n", "name: main\n    manager: {backupRetentionDays: -1}\n");
    assert_eq!(
        problems(&at("1.36", &text)),
        [
            "field/invalid at spec.etcdClusters[0].manager.backupRetentionDays by kops",
            "field/invalid at spec.subnets[0] by kops"
        ]
    );
}

#[test]
fn a_limit_that_is_reached_is_said() {
    let policy = format!("additionalPolicies: {{node: '{}{}'}}", "[".repeat(70), "]".repeat(70));
    assert_eq!(
        problems(&at("1.36", &cluster(&[&policy]))),
        ["input/over-limit at spec.additionalPolicies.node"]
    );
    let command =
        format!("kops create cluster a.example.com --zones eu-west-1a --set spec.{}=1\n", "a".repeat(201));
    assert_eq!(problems(&at("1.36", &command)), ["input/over-limit at 1"]);
}
