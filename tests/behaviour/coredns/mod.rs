//! Corefiles that CoreDNS refuses, and those that start and still break. `ways` follows queries through them.

mod ways;

use indoc::indoc;

use crate::support::*;

const KUBERNETES: &str = "kubernetes cluster.local in-addr.arpa";
const FORWARD: &str = "forward . /etc/resolv.conf";

fn block(zone: &str, lines: &[&str]) -> String {
    let lines: String =
        lines.iter().flat_map(|text| text.lines()).map(|line| format!("    {line}\n")).collect();
    format!("{zone} {{\n{lines}}}\n")
}

/// A sound root block whose first plugin, on line 2, is this.
fn root_with(plugin: &str) -> String {
    block(".:53", &[plugin, KUBERNETES, FORWARD])
}

/// The first key's text starts on line 6.
fn config_map(name: &str, keys: &[(&str, &str)]) -> String {
    let mut text = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: kube-system}}\ndata:\n"
    );
    for (key, value) in keys {
        text += &format!("  {key}: |\n    {}\n", value.trim_end().replace('\n', "\n    "));
    }
    text
}

fn cache(further_blocks: &str) -> String {
    let own = |zone, upstream| block(zone, &["bind 169.254.20.10", upstream]);
    let blocks = own("cluster.local:53", "forward . 10.96.0.10") + &own(".:53", FORWARD) + further_blocks;
    config_map("node-local-dns", &[("Corefile", &blocks)])
}

fn found(texts: &[&str]) -> Vec<String> {
    let names = ["a.txt", "b.txt", "c.txt", "d.txt"];
    findings(&report_with("{}", &names.into_iter().zip(texts.iter().copied()).collect::<Vec<_>>()))
}

#[test]
fn a_refusal_is_at_the_word_and_its_fix_writes_what_was_meant() {
    for (written, word, meant) in [
        ("cahce 30", "cahce", "cache 30"),
        ("proxy corp.example 192.0.2.1", "proxy", "forward corp.example 192.0.2.1"),
        ("health{\n    lameduck 5s\n}", "health{", "health {\n    lameduck 5s\n}"),
        ("health {\n    lameduck 5\n}", "5", "health {\n    lameduck 5s\n}"),
        ("health {\n    LAMEDUCK 5s\n}", "LAMEDUCK", "health {\n    lameduck 5s\n}"),
        ("prometheus 9153", "9153", "prometheus :9153"),
    ] {
        let text = root_with(written);
        let report = report(&text);
        let [refusal] = &report.diagnostics[..] else { panic!("{written}: {:?}", findings(&report)) };
        assert_eq!(refusal.rejected_by.as_deref(), Some("CoreDNS"));
        assert_eq!(underlined(&text, refusal.location.range), word);
        assert_eq!(fixed(&text, &report, &refusal.rule), root_with(meant));
    }
}

#[test]
fn an_unknown_plugin_is_refused_only_by_a_stock_image() {
    let text = root_with("blocklist example.org");
    assert_eq!(found(&[&text]), ["coredns/unknown-plugin at 2"]);
    let image = "image: registry.k8s.io/coredns/coredns:v1.11.3\n";
    assert_eq!(found(&[&text, image]), ["coredns/unknown-plugin at 2 by CoreDNS"]);
}

#[test]
fn the_release_comes_from_the_request_an_image_or_the_installer() {
    let text = root_with("forward corp.example 192.0.2.1");
    let refused = ["coredns/duplicate at 4 by CoreDNS"];
    assert_eq!(found(&[&text]), NONE);
    assert_eq!(
        findings(&report_with(r#"{"toolVersion": {"coredns": "1.9.3"}}"#, &[("Corefile", &text)])),
        refused
    );
    assert_eq!(
        found(&[&(text.clone() + "\nWe run coredns/coredns:1.9.3 here, as we always have.\n")]),
        refused
    );
    assert_eq!(found(&[&text, "kubeadm init --kubernetes-version v1.26.3\n"]), refused);
    assert_eq!(found(&[&text, "kubeadm init --kubernetes-version v1.27.3\n"]), NONE);
}

#[test]
fn a_template_is_not_refused_and_not_called_clean() {
    for text in [root_with("{% if caches %}\ncahce 30\n{% endif %}"), root_with("STUBDOMAINS\ncahce 30")] {
        let report = report_with("{}", &[("Corefile", &text)]);
        assert_eq!((problems(&report), report.gaps.len()), (vec![], 1), "{text}");
    }
}

#[test]
fn the_template_plugins_tags_make_no_template_of_a_quoted_corefile() {
    let corefile =
        root_with("cahce\ntemplate IN A a.example {\n    answer \"{{ .Name }} 60 IN A 192.0.2.7\"\n}");
    let quoted = serde_json::to_string(&corefile).unwrap();
    let text = format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  Corefile: {quoted}\n");
    assert_eq!(found(&[&text]), ["coredns/unknown-plugin at 4 by CoreDNS"]);
}

#[test]
fn a_missing_fallthrough_is_as_bad_as_the_names_that_it_takes() {
    let severity = |text: &str| format!("{:?}", diagnostic(&report(text), "coredns/no-fallthrough").severity);
    let hosts = "hosts {\n    192.0.2.7 git.corp.example\n}";
    assert_eq!(severity(&root_with(hosts)), "Error");
    assert_eq!(severity(&root_with("template IN A {\n    match ^git\n    rcode NXDOMAIN\n}")), "Error");
    assert_eq!(severity(&(root_with("log") + &block("corp.example", &[hosts, FORWARD]))), "Warning");
    assert_eq!(severity(&root_with(&hosts.replace("hosts", "hosts own.hosts corp.example"))), "Info");
    assert_eq!(found(&[&(root_with("log") + &block("corp.example", &[hosts]))]), NONE);
}

#[test]
fn lines_left_out_of_a_paste_may_hold_the_fallthrough() {
    assert_eq!(found(&[&root_with("hosts {\n    192.0.2.7 git.corp.example\n    ...\n}")]), NONE);
    let loose = report("hosts {\n    192.0.2.7 git.corp.example\n}\n");
    assert_eq!(format!("{:?}", diagnostic(&loose, "coredns/no-fallthrough").severity), "Warning");
}

#[test]
fn a_cache_alone_shows_the_cluster_domain() {
    let own = |zone, lines: &[&str]| block(zone, &[&["bind 169.254.25.10"], lines].concat());
    let rewrite = "rewrite name git.example.org git.tools.svc.prod.internal";
    let blocks =
        own("prod.internal in-addr.arpa", &["forward . 10.233.0.3"]) + &own(".", &[rewrite, FORWARD]);
    assert_eq!(found(&[&blocks]), ["coredns/rewrite-misses-cluster at 7"]);
}

#[test]
fn a_stub_servers_port_on_the_block_hides_the_block() {
    let stub = block("consul:8600", &["forward . 192.0.2.1"]);
    assert_eq!(found(&[&(root_with("log") + &stub)]), ["coredns/misread at 6"]);
    assert_eq!(found(&[&(root_with("forward consul 127.0.0.1:8600") + &stub)]), NONE);
}

#[test]
fn custom_keys_count_only_where_they_are_imported() {
    let custom = config_map("coredns-custom", &[("corp.override", "forward corp.example 192.0.2.1")]);
    let import = "import custom/*.override";
    assert_eq!(found(&[&custom, &root_with(import)]), NONE);
    assert_eq!(
        found(&[&custom, &block(".", &[KUBERNETES, FORWARD, import])]),
        ["coredns/forward-shadowed at 6"]
    );
    assert_eq!(found(&[&custom, &root_with("log")]), ["coredns/not-loaded at data.corp.override"]);
    assert!(report(&custom).gaps[0].what.contains("imports it above"));
    assert!(
        found(&[&custom, "az aks create -n a -g b\n"]).contains(&"coredns/forward-shadowed at 6".to_owned())
    );
}

#[test]
fn the_cache_bypasses_what_only_coredns_is_told() {
    let stub = root_with("log") + &block("corp.example", &["forward . 192.0.2.1"]);
    let hosts = root_with("hosts {\n    192.0.2.7 git.corp.example\n    fallthrough\n}");
    let told = cache(&block("corp.example", &["bind 169.254.20.10", "forward . 10.96.0.10"]));
    assert_eq!(found(&[&stub, &cache("")]), ["coredns/bypassed-by-cache at 6"]);
    assert_eq!(found(&[&hosts, &cache("")]), ["coredns/bypassed-by-cache at 3"]);
    assert_eq!(found(&[&stub, &told]), NONE);
    assert_eq!(found(&[&hosts, &told]), NONE);
    assert_eq!(found(&[&stub, &cache(""), "clusterDNS: [10.96.0.10]\nclusterDomain: cluster.local\n"]), NONE);
}

#[test]
fn a_cache_left_on_another_domain_loses_the_services() {
    let corefile = root_with("log").replace("cluster.local", "prod.internal");
    assert_eq!(found(&[&corefile, &cache("")]), ["coredns/services-unreachable at 10"]);
}

#[test]
fn a_rewritten_service_name_has_to_stay_in_the_cluster() {
    let stub = |upstream| {
        root_with("log")
            + &block(
                "corp.example",
                &["rewrite name suffix corp.example svc.cluster.local answer auto", upstream],
            )
    };
    assert_eq!(found(&[&stub(FORWARD)]), ["coredns/rewrite-misses-cluster at 7"]);
    assert_eq!(found(&[&stub("forward . 127.0.0.1")]), NONE);
    assert_eq!(found(&[&stub("forward . 10.0.0.10")]), NONE, "it may be the DNS Service");
    assert_eq!(
        found(&[&root_with("rewrite name api.example kubernetes.default")]),
        ["coredns/rewrite-misses-cluster at 2"]
    );
}

#[test]
fn mixed_upstreams_are_a_note_until_a_lookup_fails() {
    let (corefile, node) = (root_with("log"), "nameserver 10.0.0.2\nnameserver 8.8.8.8\n");
    let files = [("Corefile", &*corefile), ("resolv.conf", node)];
    let note = report_with("{}", &files);
    assert_eq!((findings(&note), problems(&note)), (vec!["coredns/mixed-upstreams at 2".to_owned()], vec![]));

    let failure = ("log.txt", "dial tcp: lookup git.corp.example on 10.96.0.10:53: no such host\n");
    let upstreams = r#"{"lookups": ["git.corp.example"], "upstreams": {"10.0.0.2": {"git.corp.example": ["10.0.0.7"]}, "8.8.8.8": {}}}"#;
    for report in [report_with("{}", &[files[0], files[1], failure]), report_with(upstreams, &files)] {
        assert!(problems(&report).contains(&"coredns/mixed-upstreams at 2".to_owned()));
    }
}

#[test]
fn an_installers_own_corefile_is_loaded_too() {
    let spec = indoc! {"
        kubeDNS:
          provider: CoreDNS
          externalCoreFile: |
            .:53 {
                kubernetes cluster.local
                proxy . /etc/resolv.conf
            }
    "};
    let spec = format!(
        "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\n...\nspec:\n  {}",
        spec.replace('\n', "\n  ")
    );
    assert!(found(&[&spec]).contains(&"coredns/unknown-plugin at 10 by CoreDNS".to_owned()));
}

#[test]
fn imports_that_multiply_come_to_an_end() {
    let mut text = block("(s0)", &["log"]);
    for level in 1..14 {
        text += &block(&format!("(s{level})"), &[&*format!("import s{}", level - 1); 8]);
    }
    let report = report_with("{}", &[("Corefile", &(text + &root_with("import s13")))]);
    assert!(report.gaps[0].what.contains("16 MiB"));
}
