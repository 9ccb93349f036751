//! Which cluster a file belongs to, by its path.

use kubeplumb::{Analysis, File, Request, analyze};

use crate::support::*;

const ALONE: &str = "alone";

fn kubeadm(second_octet: u8) -> String {
    format!(
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.1\n\
         networking:\n  serviceSubnet: 10.{second_octet}.0.0/16\n  podSubnet: 10.244.0.0/16\n"
    )
}

const KIND: &str = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
const K3S: &str = "cluster-cidr: 10.42.0.0/16\nservice-cidr: 10.43.0.0/16\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: db}\nspec: {ports: [{port: 80}]}\n";
const TALOS_PATCH: &str =
    "cluster:\n  network:\n    serviceSubnets: [10.50.0.0/16]\n    podSubnets: [10.51.0.0/16]\n";

fn talos(machine: &str) -> String {
    format!(
        "version: v1alpha1\nmachine:\n  type: {machine}\ncluster:\n  controlPlane:\n    endpoint: https://10.0.0.10:6443\n"
    )
}

fn check(files: &[(&str, &str)], found: bool) -> Analysis {
    let files = files.iter().map(|(name, text)| File { found, ..File::new(name, text) }).collect();
    analyze(&Request { files, ..Request::default() }).unwrap()
}

/// For each file, the first by name of the files that share its cluster.
fn companions(report: &Analysis, files: &[(&str, &str)]) -> Vec<Option<String>> {
    let companion = |name: &str| {
        let cluster = report.inputs.iter().find(|input| input.file == name).expect(name).cluster?;
        report
            .inputs
            .iter()
            .filter(|input| input.cluster == Some(cluster))
            .map(|input| input.file.clone())
            .min()
    };
    files.iter().map(|(name, _)| companion(name)).collect()
}

/// The report, once every rotation of the files, and its reverse, has given the same groups.
#[track_caller]
fn in_any_order(files: &[(&str, &str)], found: bool) -> Analysis {
    let report = check(files, found);
    let mut order = files.to_vec();
    for _ in 0..files.len() {
        order.rotate_left(1);
        let reversed: Vec<_> = order.iter().rev().copied().collect();
        for order in [&order, &reversed] {
            assert_eq!(companions(&check(order, found), files), companions(&report, files), "{order:?}");
        }
    }
    report
}

/// Each Service is found beside the specs, and goes to the one that is named with it.
#[track_caller]
fn assert_owners(specs: &[(&str, &str)], services: &[(&str, &str)]) {
    let mut files = specs.to_vec();
    files.extend(services.iter().map(|(name, _)| (*name, SERVICE)));
    let report = in_any_order(&files, true);
    let owner = |name: &str| {
        let cluster = report.inputs.iter().find(|input| input.file == name).unwrap().cluster;
        cluster.map_or(ALONE, |index| report.clusters[index].location.file.as_str())
    };
    assert_eq!(services.iter().map(|(name, _)| (*name, owner(name))).collect::<Vec<_>>(), services);
}

#[test]
fn a_file_goes_to_the_cluster_whose_folder_or_name_is_in_its_path() {
    let (dev, prod) = ("clusters/dev/kubeadm.yaml", "clusters/prod/kubeadm.yaml");
    assert_owners(
        &[(dev, &kubeadm(1)), (prod, &kubeadm(2))],
        &[
            ("clusters/prod/apps/db.yaml", prod),
            ("clusters/prod/apps/dev/db.yaml", prod),
            ("apps/prod/db.yaml", prod),
            ("apps/shop/overlays/production/db.yaml", prod),
            ("apps/db-dev.yaml", dev),
            ("apps/base/db.yaml", ALONE),
            ("apps/staging/db.yaml", ALONE),
            ("clusters/edge/db.yaml", ALONE),
        ],
    );
}

#[test]
fn a_cluster_goes_by_any_name_of_its_folder_its_file_or_its_spec() {
    let eksctl =
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: oslo, region: eu-north-1}\n";
    let (berlin, paris, oslo) = ("talos/berlin/cp.yaml", "specs/kubeadm-paris.yaml", "eks/cluster.yaml");
    assert_owners(
        &[(berlin, &talos("controlplane")), (paris, &kubeadm(2)), (oslo, eksctl)],
        &[("kubernetes/berlin/db.yaml", berlin), ("apps/paris/db.yaml", paris), ("apps/oslo/db.yaml", oslo)],
    );
}

#[test]
fn the_most_names_win_and_a_tie_settles_nothing() {
    let (eu, us, dev) = ("clusters/eu/prod/c.yaml", "clusters/us/prod/c.yaml", "clusters/eu/dev/c.yaml");
    assert_owners(
        &[(eu, &kubeadm(1)), (us, &kubeadm(2)), (dev, &kubeadm(3))],
        &[("apps/eu/prod/db.yaml", eu), ("apps/us/db.yaml", us), ("apps/prod/db.yaml", ALONE)],
    );
}

#[test]
fn a_lone_cluster_has_all_but_what_is_labelled_otherwise_or_only_an_example() {
    let spec = "clusters/prod/kubeadm.yaml";
    assert_owners(
        &[(spec, &kubeadm(1))],
        &[
            ("apps/db.yaml", spec),
            ("apps/staging/db.yaml", ALONE),
            ("clusters/edge/db.yaml", ALONE),
            ("examples/db.yaml", ALONE),
        ],
    );
    let spec = [("bootstrap/kubeadm.yaml", &*kubeadm(1))];
    assert_owners(&spec, &[("apps/overlays/home/db.yaml", spec[0].0)]);
    assert_owners(
        &spec,
        &[("overlays/a/db.yaml", ALONE), ("overlays/b/db.yaml", ALONE), ("base/db.yaml", spec[0].0)],
    );
}

#[test]
fn a_cluster_for_tests_keeps_to_its_own_folder() {
    assert_owners(
        &[("hack/kind.yaml", KIND)],
        &[("deploy/db.yaml", ALONE), ("hack/db.yaml", "hack/kind.yaml")],
    );
    assert_owners(&[("kind.yaml", KIND), ("k3s/config.yaml", K3S)], &[("apps/db.yaml", "k3s/config.yaml")]);
    assert_owners(
        &[("e2e/kubeadm.yaml", &kubeadm(1)), ("k3s/config.yaml", K3S)],
        &[("apps/db.yaml", "k3s/config.yaml")],
    );
    // Beside another environment, `test` is one too.
    assert_owners(
        &[("test/kubeadm.yaml", &kubeadm(1)), ("prod/kubeadm.yaml", &kubeadm(2))],
        &[
            ("apps/db.yaml", ALONE),
            ("apps/test/db.yaml", "test/kubeadm.yaml"),
            ("apps/prod/db.yaml", "prod/kubeadm.yaml"),
        ],
    );
}

#[test]
fn the_machines_of_one_cluster_are_no_rivals() {
    let spec = "talos/controlplane.yaml";
    assert_owners(
        &[(spec, &talos("controlplane")), ("talos/worker.yaml", &talos("worker"))],
        &[("apps/db.yaml", spec)],
    );
}

#[test]
fn settings_are_laid_over_each_other_only_within_one_cluster() {
    let clusters = |names: &[&str], text: &str| {
        let files: Vec<_> = names.iter().map(|name| (*name, text)).collect();
        let counts = [true, false].map(|found| in_any_order(&files, found).clusters.len());
        assert_eq!(counts[0], counts[1], "{names:?}");
        counts[0]
    };
    assert_eq!(clusters(&["berlin/config.yaml", "paris/config.yaml"], K3S), 2);
    assert_eq!(clusters(&["config.yaml", "paris/config.yaml"], K3S), 2);
    assert_eq!(clusters(&["k3s-dev.yaml", "k3s-prod.yaml"], K3S), 2);
    assert_eq!(clusters(&["k3s/config.yaml", "k3s/config.yaml.d/10-net.yaml"], K3S), 1);
    assert_eq!(
        clusters(&["server-1/etc/rancher/k3s/config.yaml", "server-2/etc/rancher/k3s/config.yaml"], K3S),
        1
    );
    assert_eq!(clusters(&["patches/dev/net.yaml", "patches/prod/net.yaml"], TALOS_PATCH), 2);
    assert_eq!(
        clusters(&["talos/patches/global/net.yaml", "talos/patches/hermes/disk.yaml"], TALOS_PATCH),
        1
    );
}

#[test]
fn a_patch_joins_the_spec_that_its_path_points_to() {
    let spec = talos("controlplane");
    let files =
        [("berlin/cp.yaml", &*spec), ("paris/cp.yaml", &spec), ("patches/paris/net.yaml", TALOS_PATCH)];
    let report = in_any_order(&files, true);
    let addresses: Vec<_> =
        report.clusters.iter().map(|found| &found.api_service_ip.as_ref().unwrap().value).collect();
    assert_eq!(addresses, ["10.96.0.1", "10.50.0.1"]);
}

#[test]
fn files_that_are_named_with_one_cluster_go_to_it_wherever_they_lie() {
    let files = [
        ("examples/kubeadm.yaml", &*kubeadm(1)),
        ("/etc/resolv.conf", "nameserver 192.0.2.1\n"),
        ("deploy/db.yaml", SERVICE),
    ];
    assert!(in_any_order(&files, false).inputs.iter().all(|input| input.cluster == Some(0)));
}

#[test]
fn a_file_that_fits_several_clusters_is_judged_alone_and_the_report_says_so() {
    let files = [
        ("a.yaml", &*kubeadm(1)),
        ("kubelet.yaml", "clusterDNS: [10.2.0.10]\nclusterDomain: cluster.local\n"),
        ("b.yaml", &kubeadm(2)),
    ];
    let report = in_any_order(&files, false);
    assert_eq!(problems(&report), NONE);
    assert!(
        report
            .assumptions
            .iter()
            .any(|text| text.contains("`kubelet.yaml`") && text.contains("checked alone"))
    );
}

#[test]
fn with_no_installer_files_meet_unless_two_folders_each_show_a_cluster() {
    let kubelet = |address| {
        format!(
            "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [{address}]\nclusterDomain: cluster.local\n"
        )
    };
    let dns = |address| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: kube-dns, namespace: kube-system}}\nspec: {{clusterIP: {address}, ports: [{{port: 53}}]}}\n"
        )
    };
    let (one, two) = ([kubelet("10.1.0.10"), dns("10.1.0.10")], [kubelet("10.2.0.10"), dns("10.2.0.10")]);
    let crossed = check(&[("machine/kubelet.yaml", &one[0]), ("addons/dns.yaml", &two[1])], true);
    assert_eq!(problems(&crossed).len(), 1);
    let files = [
        ("berlin/kubelet.yaml", &*one[0]),
        ("berlin/dns.yaml", &one[1]),
        ("paris/kubelet.yaml", &two[0]),
        ("paris/dns.yaml", &two[1]),
    ];
    assert_eq!(problems(&check(&files, true)), NONE);
}

#[test]
fn a_developer_s_cluster_in_dev_gets_only_the_files_that_name_it() {
    let service = SERVICE.replace("spec: {", "spec: {clusterIP: 172.20.0.50, ");
    for (cluster, manifest, is_its_own) in [
        ("dev/kind.yaml", "apps/db.yaml", false),
        ("dev/kind.yaml", "apps/dev/db.yaml", true),
        ("dev/kind.yaml", "dev/db.yaml", true),
        ("clusters/dev/kind.yaml", "apps/db.yaml", true),
    ] {
        let report = check(&[(cluster, KIND), (manifest, &service), ("ns.yaml", SERVICE)], true);
        let is_outside = report.diagnostics.iter().any(|found| found.rule == "service/address-outside-range");
        assert_eq!(is_outside, is_its_own, "{cluster} and {manifest}");
    }
}
