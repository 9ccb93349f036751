//! k3s and RKE2, their Ansible roles, and k3d.

use kubeplumb::{Override, ReadAs, analyze};

use super::*;

fn services(report: &Analysis) -> Vec<String> {
    cidrs(&report.clusters[0].service_cidrs)
}

#[test]
fn a_config_file_takes_strings_and_each_key_once() {
    table(
        &[
            ("cluster-init: true\ntls-san: a.example\ntls-san: b.example\n", &["field/duplicate at tls-san"]),
            ("cluster-init: true\nkubelet-arg:\n- max-pods: 200\n", &["field/wrong-type at kubelet-arg[0]"]),
            ("cluster-cidr: fd00:42::/56\n", &["network/address-family at cluster-cidr"]),
            ("cluster-cidr: fd00:42::/56\nnode-ip: <redacted>\n", &[]),
        ],
        |text| problems(&report_with("{}", &[("k3s/config.yaml", text)])),
    );
}

#[test]
fn a_config_file_that_is_said_to_be_a_part_gets_no_defaults() {
    let mut request =
        request("{}", &[("k3s/config.yaml", "cluster-init: true\ncluster-cidr: 10.52.0.0/16\n")]);
    assert_eq!(services(&analyze(&request).unwrap()), ["10.43.0.0/16"]);
    request.files[0].overrides.push(Override { line: None, read_as: ReadAs::Fragment });
    assert_eq!(services(&analyze(&request).unwrap()), NONE);
}

#[test]
fn rarer_flags_change_what_is_derived() {
    assert!(sans(&report("k3s server --advertise-address 192.0.2.9\n")).contains(&"192.0.2.9"));
    assert_eq!(node_room(&report("k3s server\n")), Some("256"));
    assert_eq!(
        node_room(&report("k3s server --kube-controller-manager-arg allocate-node-cidrs=false\n")),
        None
    );
    let own_file = report(
        "$ k3s server --resolv-conf /etc/pods.conf\n$ cat /etc/resolv.conf\nnameserver 192.0.2.53\n$ cat /etc/pods.conf\nnameserver 192.0.2.54\n\
         $ cat pod.yaml\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {dnsPolicy: Default}\n",
    );
    assert_eq!(nameservers(&own_file), ["192.0.2.54"]);
}

#[test]
fn a_saved_install_script_takes_its_words_and_ignores_an_empty_variable() {
    let report = report("INSTALL_K3S_SKIP_DOWNLOAD=true K3S_URL= ./install.sh --service-cidr 10.53.0.0/16\n");
    assert_eq!((services(&report), problems(&report)), (vec!["10.53.0.0/16".to_owned()], vec![]));
}

#[test]
fn a_roles_flags_count_outside_its_conditions() {
    let variables = "k3s_version: v1.33.4+k3s1\nextra_server_args: >-\n  {% if use_calico %} --cluster-cidr=10.52.0.0/16 {% endif %}\n  --service-cidr=10.53.0.0/16\n";
    let report = report_with("{}", &[("group_vars/all.yml", variables)]);
    assert_eq!(services(&report), ["10.53.0.0/16"]);
    assert_eq!(cidrs(&report.clusters[0].pod_cidrs), NONE);
}

#[test]
fn a_config_file_leads_where_the_role_beside_it_states_no_cidr() {
    let files = [
        ("k3s/vars.yml", "k3s_version: v1.33.4+k3s1\n"),
        ("k3s/config.yaml", "service-cidr: 10.53.0.0/16\n"),
    ];
    assert_eq!(services(&report_with("{}", &files)), ["10.53.0.0/16"]);
}

#[test]
fn broken_yaml_is_refused_only_where_k3s_loads_it() {
    let refuser = |name, keys: &str| {
        let text = format!("{keys}cluster-cidr: 10.52.0.0/16\nservice-cidr: [10.53.0.0/16\ntls-san: a\n");
        report_with("{}", &[(name, &text)]).diagnostics.into_iter().find_map(|found| found.rejected_by)
    };
    assert_eq!(refuser("k3s/config.yaml", "").as_deref(), Some("k3s"));
    assert_eq!(refuser("k3s/config.yaml", "k3s_version: v1.33.4+k3s1\n"), None);
    assert_eq!(refuser("k3s/values.yaml", ""), None);
}

#[test]
fn k3d_takes_a_bare_port_and_a_command_that_stops_short() {
    let report = report("k3d cluster create lab --api-port 6550 --k3s-arg\n");
    assert_eq!((services(&report), problems(&report)), (vec!["10.43.0.0/16".to_owned()], vec![]));
    assert!(!sans(&report).contains(&"6550"));
}
