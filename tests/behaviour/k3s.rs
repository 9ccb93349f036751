//! k3s and RKE2: `config.yaml`, drop-ins, install commands and units.

use indoc::indoc;
use kubeplumb::Analysis;

use crate::support::{findings, fixed, problems, report, report_with, values};

const INSTALL: &str = "curl -sfL https://get.k3s.io |";
const DEFAULT_POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: probe}\nspec: {dnsPolicy: Default}\n";

fn services(report: &Analysis) -> Option<Vec<String>> {
    report.clusters[0].service_cidrs.clone().map(|fact| fact.value)
}

/// The SANs after the four names, the API Service's address and the three for loopback.
fn own_sans(report: &Analysis) -> Vec<&str> {
    values(&report.clusters[0].api_server_sans[8..])
}

fn nameservers(report: &Analysis) -> Vec<&str> {
    report.pods[0].dns.iter().flat_map(|dns| &dns.nameservers).map(|word| word.value.as_str()).collect()
}

#[test]
fn the_script_joins_its_variable_and_its_arguments() {
    let report = report(&format!(
        "{INSTALL} INSTALL_K3S_VERSION=v1.33.4+k3s1 INSTALL_K3S_EXEC=\"--service-cidr 10.96.0.0/16 --tls-san=a.example\" \
         K3S_NODE_NAME=Pi1 sh -s - --tls-san b.example,2001:DB8::0:1\n"
    ));
    assert_eq!(findings(&report), [""; 0]);
    assert_eq!(report.clusters[0].tool_version.value, "1.33.4");
    assert_eq!(own_sans(&report), ["a.example", "b.example", "2001:db8::1", "pi1"]);
    assert_eq!(nameservers(&report), ["10.96.0.10"]);
}

#[test]
fn a_variable_in_front_of_curl_is_lost() {
    let report = report(&format!("INSTALL_K3S_EXEC='--service-cidr 10.96.0.0/16' {INSTALL} sh -\n"));
    assert_eq!(findings(&report), ["k3s/variable-misses-script at 1"]);
    assert_eq!(services(&report).unwrap(), ["10.43.0.0/16"]);
}

#[test]
fn an_exported_variable_reaches_the_script() {
    let report = report(&format!("export INSTALL_K3S_EXEC='--service-cidr 10.96.0.0/16'\n{INSTALL} sh -\n"));
    assert_eq!(findings(&report), [""; 0]);
    assert_eq!(services(&report).unwrap(), ["10.96.0.0/16"]);
}

#[test]
fn a_forgotten_value_does_not_show_the_token() {
    let report = report("k3s server --node-ip --token=hunter2\n");
    assert_eq!(findings(&report), ["field/invalid at --node-ip by k3s"]);
    assert!(!serde_json::to_string(&report).unwrap().contains("hunter2"));
}

#[test]
fn a_file_and_a_command_are_one_node_but_two_commands_are_two() {
    let install = format!("{INSTALL} sh -s - server --node-name b\n");
    let files =
        [("config.yaml", "server: https://a.example:6443\ntls-san: a.example\n"), ("run.sh", &install)];
    assert_eq!(own_sans(&report_with("{}", &files)), ["a.example", "b"]);

    let twice = report(&"k3s server --cluster-cidr 10.50.0.0/16\n".repeat(2));
    assert_eq!(findings(&twice), [""; 0]);
}

#[test]
fn drop_ins_replace_or_append_and_the_command_line_comes_last() {
    let report = report_with(
        "{}",
        &[
            ("run.sh", "k3s server --tls-san d.example --cluster-domain last.internal\n"),
            ("config.yaml.d/20-more.yaml", "tls-san+: c.example\n"),
            ("config.yaml.d/10-site.yaml", "tls-san: [b.example]\n"),
            ("config.yaml", "tls-san: a.example\ncluster-domain: first.internal\n"),
        ],
    );
    assert_eq!(findings(&report), [""; 0]);
    assert_eq!(own_sans(&report), ["b.example", "c.example", "d.example"]);
    assert_eq!(report.clusters[0].cluster_domain.value, "last.internal");
}

#[test]
fn a_space_after_a_comma_is_refused_and_mended() {
    let text =
        "cni: cilium\ncluster-cidr: 10.42.0.0/16, fd00:42::/56\nservice-cidr: 10.43.0.0/16,fd00:43::/112\n";
    let report = report(text);
    assert_eq!(findings(&report), ["network/malformed-range at cluster-cidr by rke2"]);
    assert_eq!(fixed(text, &report, "network/malformed-range"), text.replace(", ", ","));
}

#[test]
fn families_must_agree() {
    let dual = "cluster-cidr: 10.42.0.0/16,fd00:42::/56\n";
    for (settings, expected) in [
        ("service-cidr: fd00:43::/112,10.43.0.0/16", "network/address-family at service-cidr by k3s"),
        ("cluster-init: true", "network/address-family at cluster-cidr by k3s"),
        (
            "service-cidr: [10.43.0.0/16, 'fd00:43::/112']\nnode-ip: fd00:1::2",
            "network/address-family at node-ip by k3s",
        ),
        (
            "service-cidr: 10.43.0.0/16,fd00:43::/112\nnode-ip: fd00:1::2,192.168.1.2",
            "network/address-family at node-ip",
        ),
    ] {
        assert_eq!(findings(&report(&format!("{dual}{settings}\n"))), [expected], "{settings}");
    }
}

#[test]
fn a_lone_ipv6_range_needs_an_ipv6_node() {
    let range = "cluster-cidr: fd00:42::/56\n";
    assert_eq!(findings(&report(range)), ["network/address-family at cluster-cidr"]);
    assert_eq!(findings(&report(&format!("{range}node-ip: fd00:1::2\n"))), [""; 0]);
}

#[test]
fn a_small_service_range_needs_its_own_dns_address() {
    assert_eq!(
        problems(&report("service-cidr: 10.43.0.0/29\ncluster-init: true\n")),
        ["network/range-size at service-cidr by k3s"]
    );
    assert_eq!(problems(&report("service-cidr: 10.43.0.0/29\ncluster-dns: 10.43.0.2\n")), [""; 0]);
}

#[test]
fn a_near_miss_is_skipped_in_the_file_and_refused_as_a_flag() {
    assert_eq!(
        findings(&report("cluster-init: true\ntls-sans: [a.example]\n")),
        ["field/unknown at tls-sans"]
    );
    let text =
        "k3s server --pod-network-cidr=10.50.0.0/16 --cluster-init --node-external-dns a --node-label a=b\n";
    let report = report(text);
    assert_eq!(findings(&report), ["field/unknown at --pod-network-cidr by k3s"]);
    assert_eq!(fixed(text, &report, "field/unknown"), text.replace("pod-network", "cluster"));
}

#[test]
fn an_agent_does_not_show_the_ranges() {
    let agent = "server: https://192.168.1.2:6443\ntoken: hunter2\nnode-ip: 192.168.1.3\n";
    assert_eq!(services(&report(agent)), None);
    assert_eq!(services(&report(&format!("{INSTALL} K3S_URL=https://a.example:6443 sh -\n"))), None);
    assert_eq!(
        findings(&report("k3s agent --cluster-dns 10.43.0.10\n")),
        ["field/forbidden at --cluster-dns by k3s"]
    );

    let both = report_with("{}", &[("agent.yaml", agent), ("server.yaml", "cluster-cidr: 192.168.0.0/16\n")]);
    assert_eq!(findings(&both), ["network/overlaps-outside at cluster-cidr"]);
    assert_eq!(own_sans(&both), [""; 0]);
}

#[test]
fn what_a_variable_or_an_excerpt_hides_is_unknown() {
    for text in [
        "k3s server --service-cidr $RANGE\n",
        "k3s server --cluster-init $FLAGS\n",
        "tls-san: a.example\n...\nnode-name: a\n",
    ] {
        let report = report(text);
        assert_eq!((findings(&report), services(&report)), (vec![], None), "{text}");
    }
}

#[test]
fn the_fallback_resolvers_follow_the_patch_release() {
    let files = [
        ("config.yaml", "cluster-init: true\n"),
        ("resolv.conf", "nameserver 169.254.169.254\n"),
        ("pod.yaml", DEFAULT_POD),
    ];
    for (version, expected) in [
        ("1.30", "8.8.8.8"),
        ("1.32.7", "8.8.8.8"),
        ("1.32.8", "169.254.169.254"),
        ("1.34.0", "169.254.169.254"),
    ] {
        let report = report_with(&format!(r#"{{"toolVersion": "{version}"}}"#), &files);
        assert_eq!(nameservers(&report), [expected], "{version}");
    }
}

#[test]
fn later_releases_name_every_external_address() {
    let files = [("config.yaml", "node-external-ip: 203.0.113.7,2001:db8::7\n")];
    assert_eq!(own_sans(&report_with(r#"{"toolVersion": "1.35.3"}"#, &files)), ["203.0.113.7"]);
    assert_eq!(
        own_sans(&report_with(r#"{"toolVersion": "1.35.4"}"#, &files)),
        ["203.0.113.7", "2001:db8::7"]
    );
}

#[test]
fn flags_for_the_kubelet_beat_the_cluster_settings() {
    let report = report(indoc! {"
        cluster-init: true
        kubelet-arg:
          - cluster-dns=169.254.20.10
    "});
    assert_eq!(problems(&report), [""; 0]);
    assert_eq!(nameservers(&report), ["169.254.20.10"]);
    assert_eq!(report.clusters[0].dns_service_ips.as_ref().unwrap().value, ["10.43.0.10"]);
}

#[test]
fn kubeadm_s_name_for_a_setting_is_no_key() {
    assert_eq!(
        problems(&report("tls-san: [a.example.com]\nservice-subnet: 10.96.0.0/16\n")),
        ["field/unknown at service-subnet"]
    );
}

const IGNORED: [&str; 1] = ["k3s/ignored-setting at 1"];

#[test]
fn flags_end_at_a_stray_word_by_release() {
    for (version, words, is_read) in [
        ("1.32.4", "--cluster-init true", false),
        ("1.32.3", "--cluster-init true", false),
        ("1.32.4", "--disable traefik hunter2", false),
        ("1.32.3", "--disable traefik hunter2", true),
    ] {
        let text = format!("k3s server {words} --service-cidr 10.50.0.0/16\n");
        let report = report_with(&format!(r#"{{"toolVersion": "{version}"}}"#), &[("run.sh", &text)]);
        assert_eq!(problems(&report), IGNORED, "{version} {words}");
        assert_eq!(services(&report).unwrap() == ["10.50.0.0/16"], is_read, "{version} {words}");
        assert!(!report.diagnostics[0].message.contains("hunter2"));
    }
}

#[test]
fn values_and_placeholders_are_no_stray_words() {
    for command in [
        "sh -s - --node-name agent",
        "sh -xs -- server --secrets-encryption --some-new-flag value",
        "INSTALL_K3S_EXEC=\"--node-label 'team=a b'\" sh -s -",
        "INSTALL_K3S_EXEC='--token {{ vault.token | trim }}' sh -s -",
        "INSTALL_K3S_EXEC=\"--node-ip=$IP --kubelet-arg=eviction-hard=memory.available<1Gi\" sh -s -",
        "INSTALL_K3S_EXEC=\"--node-ip=$(hostname -I | awk '{print $1}') --docker\" sh -s -",
        "INSTALL_K3S_TYPE=agent sh -s - --token $TOKEN",
    ] {
        let report =
            report(&format!("{INSTALL} {command} --service-cidr 10.50.0.0/16 --cluster-init true\n"));
        assert_eq!(
            (findings(&report), services(&report).unwrap()),
            (vec![], vec!["10.50.0.0/16".into()]),
            "{command}"
        );
    }
}

#[test]
fn the_script_chooses_an_agent_by_its_url_variable_alone() {
    let agent = format!("{INSTALL} K3S_URL=https://a.example:6443 K3S_TOKEN=a sh -s -");
    assert_eq!(
        findings(&report(&format!("{agent} --write-kubeconfig-mode 644\n"))),
        ["field/forbidden at --write-kubeconfig-mode by k3s"]
    );
    assert_eq!(findings(&report(&format!("{agent} server --write-kubeconfig-mode 644\n"))), [""; 0]);
    assert_eq!(findings(&report(&format!("{agent} --disable-apiserver-lb --flannel-iface eth1\n"))), [""; 0]);
}

#[test]
fn only_a_k3s_agent_exits_on_a_key_that_it_lacks() {
    let file = "server: https://a.example:6443\ntoken: a\nflannel-backend: none\nnode-ips: 192.168.1.3\n";
    let with = |command| problems(&report_with("{}", &[("config.yaml", file), ("run.sh", command)]));
    assert_eq!(
        with("k3s agent\n"),
        ["field/forbidden at flannel-backend by k3s", "field/unknown at node-ips by k3s"]
    );
    for command in ["k3s server\n", "rke2 agent\n", "k3s agent --server https://a.example:6443\n"] {
        assert_eq!(with(command), ["field/unknown at node-ips"], "{command}");
    }
}

#[test]
fn a_server_s_file_is_not_held_against_an_agent() {
    let report = report_with("{}", &[("config.yaml", "disable: [traefik]\n"), ("run.sh", "k3s agent\n")]);
    assert_eq!((findings(&report), services(&report).unwrap()), (vec![], vec!["10.43.0.0/16".into()]));
}

#[test]
fn a_drop_in_adds_to_the_file_in_its_own_folder() {
    let report = report_with(
        "{}",
        &[
            ("a/config.yaml", "tls-san: a.example\n"),
            ("b/config.yaml", "tls-san: b.example\n"),
            ("b/config.yaml.d/more.yaml", "tls-san+: c.example\n"),
            ("a/config.yaml.d/more.YML", "tls-san+: d.example\n"),
            ("a/config.yaml.d/more.conf", "tls-san+: e.example\n"),
        ],
    );
    assert_eq!(own_sans(&report), ["a.example", "d.example"]);
    assert_eq!(findings(&report), IGNORED);
}

#[test]
fn what_a_script_does_not_pass_on_is_said() {
    for (text, expected) in [
        ("curl -sfL https://get.rke2.io | sh -s - server --service-cidr 10.50.0.0/16\n", "1"),
        ("curl -sfL https://get.rke2.io | RKE2_URL=https://a.example:9345 sh -\n", "RKE2_URL"),
        ("curl -sfL https://get.k3s.io | K3S_EXEC='--service-cidr 10.50.0.0/16' sh -\n", "K3S_EXEC"),
    ] {
        let report = report(text);
        assert_eq!(findings(&report), [format!("k3s/ignored-setting at {expected}")]);
        assert_eq!(services(&report).unwrap(), ["10.43.0.0/16"]);
    }
    let agent = report("curl -sfL https://get.rke2.io | INSTALL_RKE2_TYPE=agent sh -\n");
    assert_eq!((findings(&agent), services(&agent)), (vec![], None));
}

#[test]
fn each_program_has_its_own_name_for_coredns() {
    let has_service = |text| report(text).clusters[0].dns_service_ips.is_some();
    assert!(!has_service("cluster-init: true\ndisable: [coredns]\n"));
    assert!(!has_service("disable: [rke2-coredns]\n"));
    assert_eq!(findings(&report("cni: canal\ndisable: [coredns]\n")), ["k3s/ignored-setting at disable[0]"]);
}
