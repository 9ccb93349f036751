//! k0s, Kubespray, OpenShift, minikube, EKS Anywhere, Metropolis and a stated cluster.

use super::*;

fn k0s(network: &str) -> Analysis {
    report(&format!(
        "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec: {{network: {{{network}}}}}\n"
    ))
}

#[test]
fn k0s_wants_each_family_in_its_own_field() {
    let dual = "dualStack: {enabled: true, IPv6podCIDR: 'fd00:1::/108', IPv6serviceCIDR: 'fd00:2::/108'}";
    assert_eq!(
        cidrs(&k0s(&format!("primaryAddressFamily: IPv6, {dual}")).clusters[0].service_cidrs),
        ["fd00:2::/108", "10.96.0.0/12"]
    );
    assert_eq!(
        problems(&k0s(&format!("podCIDR: 'fd00:3::/108', {dual}"))),
        ["network/address-family at spec.network.podCIDR by k0s"]
    );
    assert_eq!(
        problems(&k0s("podCIDR: 'fd00:1::/108', serviceCIDR: 'fd00:2::/112'")),
        ["network/range-size at spec.network.serviceCIDR by k0s"]
    );
}

#[test]
fn k0s_puts_its_virtual_address_in_the_certificate() {
    let report = k0s(
        "controlPlaneLoadBalancing: {enabled: true, keepalived: {vrrpInstances: [{virtualIPs: [192.0.2.9/24]}]}}",
    );
    assert!(sans(&report).contains(&"192.0.2.9"));
}

#[test]
fn kubespray_takes_a_written_address_and_other_modes() {
    let kubespray = |lines: &str| {
        report_with(
            "{}",
            &[(
                "k8s-cluster.yml",
                &format!("kube_service_addresses: 10.233.0.0/18\nenable_nodelocaldns: false\n{lines}\n"),
            )],
        )
    };
    assert_eq!(nameservers(&kubespray("skydns_server: 10.233.0.53")), ["10.233.0.53"]);
    assert_eq!(kubespray("dns_mode: none").clusters[0].dns_service_ips, None);
    assert!(problems(&kubespray("dns_mode: manual")).contains(&"field/required at dns_mode".to_owned()));
    assert!(sans(&kubespray("apiserver_loadbalancer_domain_name: api.example")).contains(&"api.example"));
    assert_eq!(findings(&kubespray("searchdomains: '{{ site_domains }}'")), NONE);
}

#[test]
fn openshift_reads_its_older_key_and_wants_ipv4_first_in_a_cloud() {
    let on = |platform: &str, networking: &str| {
        report(&format!(
            "apiVersion: v1\nbaseDomain: example.com\nplatform: {{{platform}: {{}}}}\nnetworking: {{{networking}}}\n"
        ))
    };
    let older = on("aws", "clusterNetworks: [{cidr: 10.132.0.0/14, hostPrefix: 23}]");
    assert_eq!(cidrs(&older.clusters[0].pod_cidrs), ["10.132.0.0/14"]);
    let dual = "serviceNetwork: ['fd02::/112', 172.30.0.0/16], machineNetwork: [{cidr: 'fd00::/64'}, {cidr: 10.0.0.0/16}], \
        clusterNetwork: [{cidr: 'fd01::/48', hostPrefix: 64}, {cidr: 10.128.0.0/14, hostPrefix: 23}]";
    assert_eq!(problems(&on("baremetal", dual)), NONE);
    assert_eq!(
        problems(&on("gcp", dual)),
        ["network/address-family at networking.serviceNetwork[0] by openshift"]
    );
}

#[test]
fn minikube_leaves_out_what_a_variable_hides() {
    let report =
        report("minikube start --extra-config=kubeadm.pod-network-cidr=$PODS --apiserver-names=$NAME\n");
    let left_out: Vec<_> = report.clusters[0].left_out.iter().map(|left| left.fact.as_str()).collect();
    assert_eq!(left_out, ["podCidrs", "apiServerSans"]);
}

#[test]
fn a_command_that_makes_nothing_is_no_cluster() {
    for command in ["minikube start --help\n", "$ minikube --profile lab\n"] {
        assert_eq!(report(command).clusters, [], "{command}");
    }
}

#[test]
fn eks_anywhere_on_snow_wants_an_address_outside_its_cidrs() {
    const HEAD: &str = "apiVersion: anywhere.eks.amazonaws.com/v1alpha1";
    table(
        &[
            (("192.0.2.9", "[10.1.0.0/16]"), &[]),
            (("192.0.2.9", "'${PODS}'"), &[]),
            (("10.1.0.9", "[10.1.0.0/16]"), &["network/refused-overlap"]),
            (("api.example", "[10.1.0.0/16]"), &["field/invalid"]),
        ],
        |(host, pods)| {
            let report = report(&format!(
                "{HEAD}\nkind: Cluster\nspec:\n  datacenterRef: {{kind: SnowDatacenterConfig}}\n  \
                 controlPlaneConfiguration: {{endpoint: {{host: {host}}}}}\n  \
                 clusterNetwork: {{pods: {{cidrBlocks: {pods}}}, services: {{cidrBlocks: [10.96.0.0/12]}}}}\n\
                 ---\n{HEAD}\nkind: SnowDatacenterConfig\nspec: {{}}\n"
            ));
            assert_eq!(report.inputs[1].kind, "EKS Anywhere object");
            report.diagnostics.into_iter().map(|found| found.rule).collect()
        },
    );
}

#[test]
fn metropolis_takes_one_way_to_start_and_its_flags_over_the_file() {
    let install = "metroctl install genusb a.img --bootstrap --cluster=a.example";
    assert_eq!(
        marks(&format!("{install} --bootstrap-tpm-mode=maybe\n")),
        ["field/invalid maybe by metroctl"]
    );
    assert_eq!(
        marks("cluster_bootstrap {\n}\ncluster_register {\n}\n"),
        ["field/forbidden cluster_register by metroctl"]
    );
    let both =
        report(&format!("$ {install} --node-params=a.txtpb\n$ cat a.txtpb\ncluster_bootstrap {{\n}}\n"));
    assert_eq!(both.clusters[0].name.as_deref(), Some("a.example"));
}

#[test]
fn a_stated_domain_is_the_one_that_pods_search() {
    let config = "version: 1\nclusters:\n- {name: a, files: ['**'], serviceCidrs: [172.20.0.0/16], clusterDomain: shop.test}\n";
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}]}\n";
    let report = report_with("{}", &[("kubeplumb.yaml", config), ("pod.yaml", pod)]);
    assert_eq!(report.pods[0].dns.as_ref().unwrap().searches[1].value, "svc.shop.test");
}
