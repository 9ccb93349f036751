//! The resolv.conf that pods get, and the hazards on the way there.

use indoc::indoc;
use kubeplumb::Analysis;
use kubeplumb::report::{Contributor, Origin, PodDns, Severity};

use crate::support::{NONE, diagnostic, findings, fixed, problems, report, report_with, underlined};

const KUBELET: &str = indoc! {"
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    clusterDNS: [10.96.0.10]
    clusterDomain: cluster.local
"};
const NODE: &str = "search corp.example\nnameserver 192.0.2.53\n";
const STUB: &str = "nameserver 127.0.0.53\n";

fn on_node(node: &str) -> Analysis {
    report_with("{}", &[("resolv.conf", node), ("kubelet.yaml", KUBELET)])
}

fn pod(spec: &str) -> String {
    let spec: String = spec.lines().map(|line| format!("  {line}\n")).collect();
    format!("apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n{spec}")
}

fn with_pod(options: &str, manifest: &str) -> Analysis {
    report_with(options, &[("resolv.conf", NODE), ("kubelet.yaml", KUBELET), ("pod.yaml", manifest)])
}

#[track_caller]
fn dns(report: &Analysis) -> &PodDns {
    report.pods[0].dns.as_ref().expect("the pod gets a file")
}

#[test]
fn every_word_says_who_contributed_it_and_where() {
    let report = with_pod("{}", &pod("dnsConfig:\n  searches: [own.example, corp.example]"));
    let searches = dns(&report).searches.iter();
    let origins: Vec<_> =
        searches.map(|word| (&*word.value, word.from, &*word.location.as_ref().unwrap().file)).collect();
    assert_eq!(
        origins,
        [
            ("default.svc.cluster.local", Contributor::Cluster, "kubelet.yaml"),
            ("svc.cluster.local", Contributor::Cluster, "kubelet.yaml"),
            ("cluster.local", Contributor::Cluster, "kubelet.yaml"),
            ("corp.example", Contributor::Node, "resolv.conf"),
            ("own.example", Contributor::Pod, "pod.yaml"),
        ]
    );
    let dropped: Vec<_> = dns(&report).dropped.iter().map(|lost| (&*lost.list, &*lost.word.value)).collect();
    assert_eq!(dropped, [("nameserver", "192.0.2.53"), ("search", "corp.example")]);
    assert_eq!(findings(&report), NONE);
    assert_eq!(report.assumptions, NONE);
}

#[test]
fn a_lone_node_file_gives_a_sample_pod_and_the_command_that_settles_it() {
    let report = report(NODE);
    assert_eq!(dns(&report).nameservers[0].origin, Origin::Assumed);
    assert_eq!(report.next_commands[0].command, "kubectl get --raw /api/v1/nodes/NODE/proxy/configz");
    assert_eq!(report.next_commands[0].settles.len(), 3);
}

#[test]
fn a_file_is_told_from_a_sentence_by_its_first_line() {
    let is_file = |text| report(text).inputs[0].kind == "node's resolv.conf";
    for file in [
        "nameserver ::1\n",
        "search lan\n",
        "search lan home\nnameserver 192.0.2.53\n",
        "options edns0 rotate\n",
    ] {
        assert!(is_file(file), "{file}");
    }
    for sentence in ["search the logs for it.\n", "Options are few.\n", "domain names fail\n"] {
        assert!(!is_file(sentence), "{sentence}");
    }
}

#[test]
fn the_request_shapes_the_sample_pod() {
    let file = |options| {
        report_with(options, &[("resolv.conf", NODE)]).pods.remove(0).dns.map(|dns| dns.resolv_conf)
    };
    assert_eq!(file(r#"{"hostNetwork": true}"#).unwrap(), NODE);
    assert_eq!(file(r#"{"dnsPolicy": "Default"}"#).unwrap(), NODE);
    assert_eq!(file(r#"{"hostNetwork": true, "dnsPolicy": "ClusterFirstWithHostNet"}"#), file("{}"));
    assert_eq!(file(r#"{"dnsPolicy": "None"}"#), None);
}

#[test]
fn a_pods_file_gives_away_the_settings_for_other_pods() {
    let pasted =
        "search shop.svc.k8s.test svc.k8s.test k8s.test lan\nnameserver 10.32.0.10\noptions ndots:5\n";
    let report = report_with("{}", &[("from-pod.txt", pasted), ("pod.yaml", &pod("hostname: web"))]);
    assert_eq!(dns(&report).resolv_conf, pasted.replace("shop", "default"));
    assert_eq!(report.pods[1].namespace, "shop");
    assert_eq!(findings(&report), NONE);
}

#[test]
fn a_hazard_in_both_files_is_reported_once_where_it_is_set() {
    let pasted = "search a.svc.cluster.local svc.cluster.local cluster.local localhost\n\
                  nameserver 10.96.0.10\noptions ndots:5\n";
    let node = "nameserver 192.0.2.53\nsearch lan localhost.\n";
    let report = report_with("{}", &[("from-pod.txt", pasted), ("resolv.conf", node)]);
    assert_eq!(findings(&report), ["resolv/search-localhost at 2"]);
    let found = &report.diagnostics[0];
    assert_eq!(underlined(node, found.location.range), "localhost.");
    assert_eq!(found.related.len(), 1);
    assert_eq!(fixed(node, &report, &found.rule), "nameserver 192.0.2.53\nsearch lan\n");
}

#[test]
fn removing_the_last_search_domain_does_not_revive_an_earlier_line() {
    let fix = |node| fixed(node, &on_node(node), "resolv/search-localhost");
    assert_eq!(fix("search localhost\r\nnameserver ::2\r\n"), "nameserver ::2\r\n");
    assert_eq!(fix("nameserver ::2\nsearch old\nsearch localhost\n"), "nameserver ::2\nsearch old\nsearch\n");
}

#[test]
fn each_hazard_of_a_node_file_draws_one_finding() {
    for (line, expected) in [
        ("nameserver", "resolv/empty-nameserver at 2 by kubelet"),
        ("nameserver ::1", "resolv/loopback-nameserver at 2"),
        ("nameserver 192.0.2.1:53", "resolv/unusable-nameserver at 2"),
        ("nameserver fe80::1%eth0", "resolv/unusable-nameserver at 2"),
        ("nameserver 192.0.2.1 192.0.2.2", "resolv/ignored-setting at 2"),
        ("Search corp.example", "resolv/ignored-setting at 2"),
        ("domain corp.example", "resolv/ignored-setting at 2"),
        ("search a.example,b.example", "resolv/stray-text at 2"),
        ("search a.example ; old one", "resolv/stray-text at 2"),
        ("search a.example\rnameserver 192.0.2.1", "resolv/stray-text at 2"),
        ("search 10.0.0.7.sslip.io", "resolv/search-wildcard at 2"),
        ("options ndots:1", "resolv/options-not-inherited at 2"),
    ] {
        assert_eq!(findings(&on_node(&format!("nameserver 192.0.2.53\n{line}\n"))), [expected], "{line}");
    }
    assert_eq!(findings(&on_node("\u{feff}nameserver 192.0.2.53\n")), ["resolv/ignored-setting at 1"]);
}

#[test]
fn ordinary_node_files_draw_no_warning() {
    for node in [
        "domain c.shop.internal\nsearch c.shop.internal. google.internal.\nnameserver 169.254.169.254\n",
        "options timeout:2 attempts:5\n; by dhclient\nsearch ec2.internal\nnameserver 10.0.0.2 # primary\n",
        "nameserver 10.x.x.x\nsearch <redacted> .\n",
    ] {
        assert_eq!(problems(&on_node(node)), NONE, "{node}");
    }
}

#[test]
fn the_stub_address_is_a_fault_only_where_the_kubelet_is_known_to_read_it() {
    let severity = |kubelet: &str| {
        let report = report_with("{}", &[("resolv.conf", STUB), ("kubelet.yaml", kubelet)]);
        diagnostic(&report, "resolv/loopback-nameserver").severity
    };
    assert_eq!(severity("clusterDomain: cluster.local\n"), Severity::Info);
    assert_eq!(severity(&format!("{KUBELET}resolvConf: /run/systemd/resolve/resolv.conf\n")), Severity::Info);
    assert_eq!(severity("resolvConf: /etc/resolv.conf\n"), Severity::Warning);
    assert_eq!(severity(KUBELET), Severity::Warning);
}

#[test]
fn a_file_that_is_not_read_draws_none_of_its_hazards() {
    let paste = "$ cat /etc/resolv.conf\nsearch localhost\nnameserver\n\
                 $ kubelet --resolv-conf /etc/other --config k.yaml\n";
    let report = report(paste);
    assert_eq!(findings(&report), ["resolv/not-read at 2"]);
    assert_eq!(dns(&report).searches.len(), 3);
}

#[test]
fn an_installer_that_discards_the_file_says_so_instead_of_a_loop() {
    let on_k3s = |node| {
        report_with("{}", &[("install.txt", "k3s server --tls-san a.example\n"), ("resolv.conf", node)])
    };
    assert_eq!(problems(&on_k3s("search localhost\nnameserver 127.0.0.1\n")), ["resolv/not-read at 2"]);
    assert_eq!(problems(&on_k3s(STUB)), NONE);
}

#[test]
fn flags_win_over_the_configuration_wherever_they_stand() {
    let flags = "kubelet --config=/k.yaml --cluster_dns=169.254.20.10,fd00::0a --cluster-domain k8s.test\n";
    let report = report_with("{}", &[("unit.txt", flags), ("kubelet.yaml", KUBELET)]);
    let expected = "search default.svc.k8s.test svc.k8s.test k8s.test\nnameserver 169.254.20.10\n\
                    nameserver fd00::a\noptions ndots:5\n";
    assert_eq!(dns(&report).resolv_conf, expected);
}

#[test]
fn a_missing_setting_is_unset_only_where_nothing_else_could_hold_it() {
    assert_eq!(
        findings(&report("kubelet --cluster-domain=cluster.local\n")),
        ["kubelet/no-cluster-dns at 1"]
    );
    for partial in [
        "kubelet --cluster-domain=cluster.local $KUBELET_EXTRA_ARGS\n",
        "kubelet --config=/var/lib/kubelet/config.yaml\n",
        "clusterDomain: cluster.local\n",
        r#"{"kubeletconfig": {"clusterDomain": "cluster.local"}}"#,
        &KUBELET.replace("10.96.0.10", "REDACTED"),
    ] {
        assert_eq!(findings(&report(partial)), NONE, "{partial}");
    }
}

#[test]
fn a_broken_kubelet_setting_draws_one_finding() {
    let with = |old, new| findings(&report(&KUBELET.replace(old, new)));
    assert_eq!(with("[10.96.0.10]", "10.96.0.10"), ["field/wrong-type at clusterDNS by kubelet"]);
    assert_eq!(with("10.96.0.10", "kube-dns"), ["kubelet/unusable-cluster-dns at clusterDNS[0]"]);
    assert_eq!(with("clusterDNS", "clusterDns"), ["field/unknown at clusterDns"]);
    assert_eq!(with("clusterDomain", "dnsDomain"), ["field/unknown at dnsDomain"]);
    assert_eq!(
        findings(&report("kubelet --clusterdns=10.96.0.10 --cluster-domain=a.test\n")),
        ["field/unknown at 1"]
    );
}

#[test]
fn the_host_network_matters_only_to_a_pod_that_names_a_service() {
    let manifest = |argument: &str| pod(&format!("hostNetwork: true\ncontainers:\n- args: ['{argument}']"));
    for harmless in ["--proxy-exempt=.svc,.cluster.local", "/var/run/a.svc", "--to=db.example.com"] {
        assert_eq!(problems(&with_pod("{}", &manifest(harmless))), NONE, "{harmless}");
    }
    let calling = manifest("--url=http://db.shop.svc:80/");
    let report = with_pod("{}", &calling);
    assert_eq!(findings(&report), ["pod/bypasses-cluster-dns at spec.hostNetwork"]);
    assert_eq!(findings(&with_pod("{}", &fixed(&calling, &report, "pod/bypasses-cluster-dns"))), NONE);
}

#[test]
fn a_fragment_that_omits_the_policy_gets_only_a_note() {
    let report = report("hostNetwork: true\ncontainers:\n- args: [db.shop.svc]\n");
    assert_eq!(findings(&report), ["pod/bypasses-cluster-dns at hostNetwork"]);
    assert_eq!(problems(&report), NONE);
}

#[test]
fn a_pod_on_the_nodes_dns_adds_no_finding_to_a_loopback_nameserver() {
    let on = |node| report_with("{}", &[("resolv.conf", node), ("pod.yaml", &pod("dnsPolicy: Default"))]);
    assert_eq!(findings(&on("nameserver ::1\n")), ["resolv/loopback-nameserver at 1"]);
    assert_eq!(on("nameserver ::1\n").diagnostics[0].related[0].file, "pod.yaml");
    assert_eq!(problems(&on(STUB)), NONE);
}

#[test]
fn an_installers_search_list_replaces_the_nodes_and_its_hazards() {
    let kind = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnetworking:\n  dnsSearch: [own.example]\n";
    let node = "search localhost # old\nnameserver 127.0.0.11\n";
    let report = report_with("{}", &[("kind.yaml", kind), ("resolv.conf", node)]);
    assert_eq!(dns(&report).searches.last().unwrap().value, "own.example");
    assert_eq!(problems(&report), NONE);
}

#[test]
fn a_stateful_set_is_admitted_before_1_34_but_gets_no_pods() {
    let set =
        "apiVersion: apps/v1\nkind: StatefulSet\nspec:\n  template:\n    spec:\n      dnsPolicy: Host\n";
    let finding = "field/unsupported at spec.template.spec.dnsPolicy";
    let old = with_pod(r#"{"kubernetesVersion": "1.33"}"#, set);
    assert_eq!(findings(&old), [finding]);
    assert_eq!(old.pods[0].dns, None);
    assert_eq!(findings(&with_pod("{}", set)), [format!("{finding} by kube-apiserver")]);
}

#[test]
fn settings_at_the_wrong_depth_are_refused() {
    let found = |spec| findings(&with_pod("{}", &pod(spec)));
    assert_eq!(
        found("containers:\n- dnsPolicy: None"),
        ["field/unknown at spec.containers[0].dnsPolicy by kube-apiserver"]
    );
    assert_eq!(found("searches: [a.example]"), ["field/unknown at spec.searches by kube-apiserver"]);
}

#[test]
fn a_cron_jobs_pod_is_found_inside_a_list() {
    let list = r#"{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "batch/v1", "kind": "CronJob",
        "metadata": {"name": "nightly"}, "spec": {"jobTemplate":
        {"spec": {"template": {"spec": {"dnsPolicy": "Default"}}}}}}]}"#;
    let report = with_pod("{}", list);
    assert_eq!((&*report.pods[0].name, &*dns(&report).resolv_conf), ("nightly", NODE));
}

#[test]
fn a_huge_node_file_is_not_repeated_for_every_pod() {
    let domains: Vec<String> = (0..5000).map(|number| format!("d{number}.example")).collect();
    let report = on_node(&format!("search {}\nnameserver 192.0.2.53\n", domains.join(" ")));
    assert_eq!(dns(&report).searches.len(), 32);
    assert!(dns(&report).dropped.len() < 100);
    assert!(report.assumptions.iter().any(|text| text.contains("only their start")));
}

#[test]
fn a_loopback_nameserver_is_a_fault_whatever_else_is_pasted() {
    let beside = |other| problems(&report_with("{}", &[("resolv.conf", "nameserver ::1\n"), ("a", other)]));
    let expected = ["resolv/loopback-nameserver at 1"];
    assert_eq!(beside("kube-apiserver --service-cluster-ip-range=10.96.0.0/12\n"), expected);
    assert_eq!(beside(".:53 {\n  kubernetes cluster.local\n  forward . 192.0.2.53\n}\n"), expected);
}

#[test]
fn the_stub_address_is_a_fault_in_the_file_that_should_list_the_real_servers() {
    let paste = format!("$ cat /run/systemd/resolve/resolv.conf\n{STUB}");
    assert_eq!(problems(&report(&paste)), ["resolv/loopback-nameserver at 2"]);
}

#[test]
fn no_nameserver_matters_behind_explicit_upstreams_only_to_a_pod_on_the_nodes_dns() {
    let corefile = ("Corefile", ".:53 {\n  kubernetes cluster.local\n  forward . 192.0.2.53\n}\n");
    let with = |spec| {
        findings(&report_with("{}", &[("resolv.conf", "search lan\n"), corefile, ("pod.yaml", &pod(spec))]))
    };
    assert_eq!(with("dnsPolicy: ClusterFirst"), NONE);
    assert_eq!(with("dnsPolicy: Default"), ["resolv/no-nameserver at 1"]);
}

#[test]
fn a_lone_search_line_is_not_taken_for_a_whole_file() {
    assert_eq!(findings(&report("search corp.example\n")), NONE);
    assert_eq!(findings(&on_node("search corp.example\n")), ["resolv/no-nameserver at 1"]);
}

#[test]
fn an_installers_own_file_is_mended_in_the_installers_setting() {
    let report =
        report("machine:\n  network:\n    nameservers: [127.0.0.1]\n    searchDomains: [localhost]\n");
    for rule in ["resolv/loopback-nameserver", "resolv/search-localhost"] {
        assert!(!diagnostic(&report, rule).help.as_ref().unwrap().contains("resolv"), "{rule}");
    }
}

#[test]
fn a_dot_in_a_pods_file_is_reported_unless_the_pod_may_have_asked_for_it() {
    let file = "search a.svc.cluster.local svc.cluster.local cluster.local .\nnameserver 10.96.0.10\noptions ndots:5\n";
    let with = |options| findings(&report_with(options, &[("paste.txt", file)]));
    assert_eq!(with("{}"), ["resolv/search-root at 1"]);
    assert_eq!(with(r#"{"kubernetesVersion": "1.33"}"#), NONE);
}

#[test]
fn a_service_name_may_have_a_variable_in_it() {
    let manifest = pod("hostNetwork: true\ncontainers:\n- args: ['--to=db.$(NAMESPACE).svc']");
    assert_eq!(problems(&report(&manifest)), ["pod/bypasses-cluster-dns at spec.hostNetwork"]);
}

#[test]
fn the_clusters_own_dns_pods_may_name_services_on_the_nodes_dns() {
    let manifest = pod("dnsPolicy: Default\ncontainers:\n- args: [--probe=kubernetes.default.svc]");
    assert_eq!(problems(&report(&manifest)), ["pod/bypasses-cluster-dns at spec.dnsPolicy"]);
    assert_eq!(findings(&report(&manifest.replace("name: web", "namespace: kube-system"))), NONE);
}

#[test]
fn a_stateful_sets_host_names_come_from_its_own_name_and_service() {
    let found = |name: &str, service: &str| {
        findings(&report(&format!(
            "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: {name}}}\nspec:\n  serviceName: {service}\n  \
             template:\n    spec: {{hostname: a_b, setHostnameAsFQDN: true}}\n"
        )))
    };
    assert_eq!(found("db", "db"), NONE);
    assert_eq!(found("db.eu", "db"), ["field/invalid at metadata.name by kube-apiserver"]);
    assert_eq!(found("db", "db_peers"), ["field/invalid at spec.serviceName by kube-apiserver"]);
    assert_eq!(found(&"d".repeat(33), "db"), NONE);
    assert_eq!(
        found(&"d".repeat(34), "db"),
        ["pod/hostname-too-long at spec.template.spec.setHostnameAsFQDN"]
    );
}

#[test]
fn a_charts_values_are_not_judged_as_a_pod_or_a_kubelet() {
    let values =
        "replicaCount: 2\nclusterDomain: cluster.local\nport: '80'\nhostname: a.example\ndnsConfig: {}\n";
    assert_eq!(findings(&report(values)), NONE);
    assert_eq!(findings(&report("clusterDomain: cluster.local\nhostNetwork: {enabled: false}\n")), NONE);
}

#[test]
fn a_blanked_option_value_is_not_a_missing_one() {
    let found = |option| findings(&report(&pod(&format!("dnsConfig:\n  options: [{{{option}}}]"))));
    assert_eq!(found("name: ndots, value: REDACTED"), NONE);
    assert_eq!(found("name: ndots"), ["pod/ineffective-option at spec.dnsConfig.options[0].name"]);
}

#[test]
fn a_blanked_option_value_is_no_fault() {
    let with = |value: &str| {
        problems(&report(&format!("dnsConfig:\n  options:\n  - name: ndots\n    value: {value}\n")))
    };
    for blank in ["\"<n>\"", "<n>", "REDACTED", "\"***\"", "\"{{ .ndots }}\""] {
        assert_eq!(with(blank), NONE, "{blank}");
    }
    assert_eq!(with("two"), ["pod/ineffective-option at dnsConfig.options[0].value"]);
}
