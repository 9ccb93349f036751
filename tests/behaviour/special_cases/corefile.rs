//! Corefiles: what each plugin's setup refuses, and how its rarer rules answer.

use kubeplumb::report::{Lookup, LookupStatus};

use super::*;

/// A sound root block that starts with these lines.
fn root_with(lines: &str) -> String {
    let lines = lines.replace('\n', "\n    ");
    format!(".:53 {{\n    {lines}\n    kubernetes cluster.local in-addr.arpa\n    forward . 192.0.2.53\n}}\n")
}

fn config_map(name: &str, keys: &[(&str, &str)]) -> String {
    let mut text = format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: kube-system}}\ndata:\n"
    );
    for (key, value) in keys {
        text += &format!("  {key}: |\n    {}\n", value.trim_end().replace('\n', "\n    "));
    }
    text
}

fn marks_on(release: &str, text: &str) -> Vec<String> {
    marks_with(&format!(r#"{{"toolVersion": {{"coredns": "{release}"}}}}"#), text)
}

fn lookup(name: &str, text: &str) -> Lookup {
    let options = format!(
        r#"{{"lookups": ["{name}"], "upstreams": {{"192.0.2.53": {{"www.example.org": ["198.51.100.1"], "db.example.org": ["2001:db8::3"]}},
            "192.0.2.54": {{"www.example.org": ["198.51.100.2"], "db.example.org": ["198.51.100.3"]}}}}}}"#
    );
    report_with(&options, &[("paste.txt", text)]).pods.remove(0).lookups.remove(0)
}

/// The addresses that a name is certain to get, or else how its lookup ends.
fn answer(name: &str, text: &str) -> Vec<String> {
    let lookup = lookup(name, text);
    match lookup.status {
        LookupStatus::Assumed => vec!["Assumed".to_owned()],
        LookupStatus::Failed => vec![format!("{:?}", lookup.steps[lookup.deciding_step.unwrap()].outcome)],
        _ => lookup.addresses,
    }
}

#[test]
fn a_plugins_words_are_refused_as_its_setup_refuses_them() {
    table(
        &[
            ("loop now", &["coredns/invalid-setting now by CoreDNS"]),
            ("health {\n  lameduck 5s }", &["coredns/syntax } by CoreDNS"]),
            ("health {\n  lameduck 5d\n}", &["coredns/invalid-setting 5d by CoreDNS"]),
            ("health {\n  lameduck 1m30s\n}", &[]),
            ("health {\n  lameduck 0\n}", &[]),
            ("health {\n  lameduck {$LAMEDUCK}\n}", &[]),
            ("cache {\n  prefetch 10\n} loop", &["coredns/syntax loop by CoreDNS"]),
            ("log {\n  class error\n} errors", &["coredns/misread errors"]),
            ("acl {\n  allow type A AAAA net *\n}", &[]),
            ("acl {\n  block type ALL\n}", &["coredns/invalid-setting ALL by CoreDNS"]),
            ("acl {\n  block 192.0.2.0/24\n}", &["coredns/invalid-setting 192.0.2.0/24 by CoreDNS"]),
            ("acl {\n  block net office\n}", &["coredns/invalid-setting office by CoreDNS"]),
            ("acl {\n  POLICIES_HERE\n}", &[]),
            ("template IN", &["coredns/invalid-setting template IN by CoreDNS"]),
            (
                "template IN A lab {\n  answer \"{{ .Name 60 IN A 192.0.2.1\"\n}",
                &["coredns/invalid-setting {{ .Name 60 IN A 192.0.2.1 by CoreDNS"],
            ),
            (
                "template IN A lab {\n  answer \"{{ lower .Name }} IN A 192.0.2.1\"\n}",
                &["coredns/invalid-setting {{ lower .Name }} IN A 192.0.2.1 by CoreDNS"],
            ),
            ("template IN A lab {\n  answer \"{{ .Name }} 60 IN A {$ADDRESS}\"\n}", &[]),
            (
                "hosts {\n  192.0.2.7 db.lab\n  falthrough\n}",
                &["coredns/no-fallthrough hosts", "coredns/misread falthrough"],
            ),
        ],
        |lines| marks(&root_with(lines)),
    );
}

#[test]
fn a_rewrite_has_the_shape_of_its_type() {
    table(
        &[
            ("rewrite name old.lab", &["coredns/invalid-setting rewrite name old.lab by CoreDNS"]),
            (
                "rewrite ttl suffix .a .b 30",
                &["coredns/invalid-setting rewrite ttl suffix .a .b 30 by CoreDNS"],
            ),
            ("rewrite stop name {\n  old.lab new.lab\n}", &["coredns/invalid-setting old.lab by CoreDNS"]),
            ("rewrite name suffix .a.lab .b.lab answer name", &["coredns/invalid-setting answer by CoreDNS"]),
            (
                "rewrite name suffix .a.lab .b.lab answer auto name b a",
                &["coredns/invalid-setting auto by CoreDNS"],
            ),
            (
                "rewrite name regex (.*).a.lab {1}.{2}.lab answer auto",
                &["coredns/invalid-setting {1}.{2}.lab by CoreDNS"],
            ),
            ("rewrite name *.a.lab b.lab", &["coredns/misread *.a.lab"]),
            ("rewrite ttl suffix .lab 30", &[]),
            ("rewrite class CH IN", &[]),
            ("rewrite edns0 local replace 0xffee lab", &[]),
            ("rewrite rcode suffix .lab SERVFAIL NOERROR", &[]),
        ],
        |lines| marks(&root_with(lines)),
    );
}

#[test]
fn a_pattern_is_refused_where_go_refuses_it() {
    for (pattern, is_refused) in [
        (r"(?!www)a\.lab", true),
        (r"*\.lab", true),
        (r"[a-z\.lab", true),
        (r"(a|b\.lab", true),
        (r"a\.lab\", true),
        (r"\Qa.lab\E", false),
        (r"[[:alpha:]]+\.lab", false),
        (r"[a-z&~[]+\.lab", false),
        ("{$PATTERN}", false),
    ] {
        let report = report(&root_with(&format!("rewrite name regex {pattern} b.lab answer auto")));
        let expected: &[&str] = if is_refused { &["coredns/invalid-setting at 2 by CoreDNS"] } else { &[] };
        assert_eq!(problems(&report), expected, "{pattern}");
    }
}

#[test]
fn newer_and_removed_words_depend_on_the_release() {
    table(
        &[
            (("1.9.3", "rewrite ttl a.lab 30-300"), &["coredns/invalid-setting 30-300 by CoreDNS"]),
            (("1.9.4", "rewrite ttl a.lab 30-300"), &[]),
            (("1.10.1", "rewrite cname exact a.lab b.lab"), &["coredns/invalid-setting cname by CoreDNS"]),
            (("1.11.1", "rewrite cname exact a.lab b.lab"), &[]),
            (
                ("1.11.1", "rewrite rcode a.lab SERVFAIL NOERROR"),
                &["coredns/invalid-setting rcode by CoreDNS"],
            ),
            (("1.11.3", "rewrite rcode a.lab SERVFAIL NOERROR"), &[]),
        ],
        |(release, lines)| marks_on(release, &root_with(lines)),
    );
    let old =
        ".:53 {\n    kubernetes cluster.local {\n        upstream\n    }\n    forward . 192.0.2.53\n}\n";
    assert_eq!(marks_on("1.6.7", old), NONE);
    assert_eq!(diagnostic(&report(old), "coredns/invalid-setting").help.as_deref(), Some("Remove the line."));
    let capitals = format!("Corp.Example {{\n    forward . 192.0.2.54\n}}\n{}", root_with("errors"));
    assert_eq!(marks_on("1.14.6", &capitals), ["coredns/misread Corp.Example"]);
    assert_eq!(marks_on("1.14.7", &capitals), NONE);
}

#[test]
fn kubeadms_image_tag_is_the_release() {
    let on = |tag: &str| {
        let cluster = format!(
            "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\ndns: {{imageTag: {tag}}}\n"
        );
        marks(&(cluster + &config_map("coredns", &[("Corefile", &root_with("cache {\n  keepttl\n}"))])))
    };
    assert_eq!(on("v1.9.3"), ["coredns/invalid-setting keepttl by CoreDNS"]);
    assert_eq!(on("v1.10.1"), NONE);
}

#[test]
fn snippets_imports_and_keys_are_read_as_caddy_reads_them() {
    table(
        &[
            ("(common) {\n    errors\n}\n(common) {\n    log\n}\n", &["coredns/syntax (common) by CoreDNS"]),
            ("(common)\n    errors\n", &["coredns/syntax (common) by CoreDNS"]),
            (
                "(common) {\n    import common\n}\nlab {\n    import common\n}\n",
                &["coredns/syntax common by CoreDNS"],
            ),
            ("import custom/*.*\n", &["coredns/syntax import by CoreDNS"]),
            ("import /opt/zones/*.conf\n", &[]),
            ("a.lab,b.lab {\n    forward . 192.0.2.54\n}\n", &["coredns/misread a.lab,b.lab"]),
            ("lab {\n    forward 192.0.2.54\n}\n", &["coredns/no-upstream forward 192.0.2.54 by CoreDNS"]),
            (
                ". {\n    view office {\n        expr incidr(client_ip(), '192.0.2.0/24')\n    }\n    forward . 192.0.2.54\n}\n",
                &[],
            ),
        ],
        |blocks| marks(&config_map("coredns", &[("Corefile", &format!("{blocks}{}", root_with("errors")))])),
    );
}

#[test]
fn rules_on_the_way_decide_the_answer() {
    const WWW: &str = "198.51.100.1";
    let by_index = "template IN A lab {\n  match ^ip-([0-9]+)\\.lab\\.$\n  answer \"{{ .Name }} 60 IN A 192.0.2.{{ index .Match 1 }}\"\n}";
    table(
        &[
            (("ip-7.lab.", by_index), &["192.0.2.7"]),
            (
                ("a.lab.", "template IN A lab {\n  answer \"{{ .Name }} IN A {{ .Meta \\\"a/b\\\" }}\"\n}"),
                &["Assumed"],
            ),
            (("www.example.org.", "acl {\n  block type MX\n}"), &[WWW]),
            (("www.example.org.", "rewrite edns0 subnet set 24 56"), &[WWW]),
            // The first rule that matches is the last, unless it says `continue`.
            (("a.lab.", "rewrite edns0 subnet set 24 56\nrewrite name a.lab www.example.org"), &["Nxdomain"]),
            (
                ("a.lab.", "rewrite continue edns0 subnet set 24 56\nrewrite name a.lab www.example.org"),
                &[WWW],
            ),
            (("www.example.org.", "rewrite class IN CH"), &["Assumed"]),
            (("www.example.org", "autopath /etc/resolv.conf"), &["Assumed"]),
            (
                (
                    "a.lab.",
                    "rewrite name regex a.lab www.example.org answer name nothing a.lab answer name www.example.org a.lab",
                ),
                &[WWW],
            ),
            (
                (
                    "a.lab.",
                    "rewrite name regex a.lab www.example.org answer name \\Qwww.example.org\\E a.lab",
                ),
                &[WWW],
            ),
            (("a.lab.", "rewrite name regex (a).lab {host}.example.org answer auto"), &["Nxdomain"]),
        ],
        |(name, lines)| answer(name, &root_with(lines)),
    );
    let dropped = lookup("www.example.org.", &root_with("acl {\n  drop net *\n}"));
    assert_eq!(dropped.status, LookupStatus::Failed);
    assert!(dropped.steps[0].hops.last().unwrap().because.contains("no reply"));
}

#[test]
fn an_empty_answer_is_handed_on_where_forward_says_so() {
    table(
        &[("force_tcp", &["2001:db8::3"]), ("next_on_nodata", &["198.51.100.3", "2001:db8::3"])],
        |option| {
            let block = format!(
                "example.org {{\n    forward . 192.0.2.53 {{\n        {option}\n    }}\n    forward . 192.0.2.54\n}}\n"
            );
            answer("db.example.org.", &(root_with("errors") + &block))
        },
    );
}

#[test]
fn a_block_for_a_placeholder_with_kubernetes_serves_the_cluster_domain() {
    let text = "{$CLUSTER_DOMAIN}:53 {\n    kubernetes\n}\n.:53 {\n    forward . 192.0.2.53\n}\n";
    let text = config_map("coredns", &[("Corefile", text)]) + "$ kubeadm init\n";
    assert_eq!(marks(&text), NONE);
    assert_eq!(answer("kubernetes.default", &text), ["10.96.0.1"]);
}

#[test]
fn a_zone_file_is_read_with_its_brackets_and_needs_an_soa() {
    const SOA: &str = "@ IN SOA ns hostmaster (\n  1 7200 3600\n  1209600 3600 )\n";
    let with_zone = |zone: &str| {
        config_map("coredns", &[("Corefile", &root_with("file /etc/coredns/lab.db lab")), ("lab.db", zone)])
    };
    table(
        &[
            ("@ IN MX 10 mail\nwww IN A 192.0.2.7\n", &["192.0.2.7"]),
            ("$INCLUDE more.db\n", &["Assumed"]),
            ("www 300\n", &["Assumed"]),
        ],
        |records| answer("www.lab.", &with_zone(&format!("{SOA}{records}"))),
    );
    assert_eq!(
        answer("www.lab.", &with_zone(&format!("{SOA}{} IN A 192.0.2.7\n", "a.".repeat(130)))),
        ["Assumed"]
    );
    assert_eq!(
        marks(&with_zone("www IN A 192.0.2.7\n")),
        ["coredns/invalid-setting /etc/coredns/lab.db by CoreDNS"]
    );
}

#[test]
fn past_a_limit_the_answer_is_unknown() {
    let policies = format!("acl {{\n{}}}", "  block type MX\n".repeat(1001));
    let patterns = "rewrite name regex a\\.lab b.lab answer auto\n".repeat(300);
    for lines in [policies, patterns] {
        assert_eq!(answer("www.example.org.", &root_with(&lines)), ["Assumed"]);
    }
}

#[test]
fn the_kube_dns_config_map_counts_for_the_cache_and_not_for_coredns() {
    let stubs = |json| config_map("kube-dns", &[("stubDomains", json)]);
    assert_eq!(marks(&stubs("corp.example: [192.0.2.54]")), ["coredns/invalid-setting stubDomains"]);
    let coredns = config_map("coredns", &[("Corefile", &root_with("errors"))]);
    assert_eq!(
        marks(&(stubs(r#"{"corp.example": ["192.0.2.54"]}"#) + &coredns)),
        [r#"coredns/not-loaded "corp.example""#]
    );

    let upstreams = |json| config_map("kube-dns", &[("upstreamNameservers", json)]);
    assert_eq!(marks(&upstreams("192.0.2.54")), ["coredns/invalid-setting upstreamNameservers"]);
    let cache = "cluster.local:53 {\n    bind 169.254.20.10\n    forward . __PILLAR__CLUSTER__DNS__\n}\n\
        .:53 {\n    bind 169.254.20.10\n    forward . __PILLAR__UPSTREAM__SERVERS__\n}\n";
    let text = upstreams(r#"["192.0.2.54"]"#)
        + &config_map("node-local-dns", &[("Corefile", cache)])
        + "$ kubelet --cluster-dns=169.254.20.10\n";
    assert_eq!(answer("www.example.org.", &text), ["198.51.100.2"]);
}

#[test]
fn the_cache_has_few_plugins_and_another_server_needs_no_cluster_zone() {
    let cache = ".:53 {\n    bind 169.254.20.10\n    acl {\n        block type ANY\n    }\n    forward . 10.96.0.10\n}\n";
    assert_eq!(marks(&config_map("node-local-dns", &[("Corefile", cache)])), ["coredns/unknown-plugin acl"]);
    let other = config_map("office-dns", &[("Corefile", ".:53 {\n    forward . 192.0.2.54\n}\n")]);
    let text = other + "$ kubeadm init\n";
    assert_eq!((marks(&text), answer("kubernetes.default", &text)), (vec![], vec!["10.96.0.1".to_owned()]));
}

#[test]
fn kubesprays_old_domains_and_hosts_are_answered() {
    let variables = "cluster_name: new.lab\nenable_nodelocaldns: false\nold_dns_domains: [old.lab]\n\
        dns_etchosts: |\n  # the office\n  192.0.2.7 printer.office\n";
    assert_eq!(answer("kubernetes.default.svc.old.lab.", variables), ["10.233.0.1"]);
    assert_eq!(answer("printer.office.", variables), ["192.0.2.7"]);
}

#[test]
fn the_charts_values_may_leave_out_the_zone_and_the_port() {
    let plugins = "plugins: [{name: kubernetes, parameters: cluster.local}, {name: forward, parameters: . 192.0.2.53}, {name: cahce}]";
    let refused = ["coredns/unknown-plugin cahce by CoreDNS"];
    table(
        &[
            (("", "zones: [{use_tcp: true}], port: 53"), &refused),
            (("", "port: 53"), &refused),
            (("extraConfig: {import: {parameters: /opt/coredns/*.conf}}\n", "zones: [{zone: .}]"), &refused),
            (("", "zones: [{zone: 'dns.${DOMAIN}'}]"), &[]),
            (("extraConfig: {import: {parameters: \"a\\n${MORE}\"}}\n", "port: 53"), &[]),
        ],
        |(more, server)| {
            marks(&format!("isClusterService: true\n{more}servers:\n- {{{server}, {plugins}}}\n"))
        },
    );
}

#[test]
fn a_block_without_bind_gets_no_query_for_an_address_that_another_binds() {
    table(&[("bind 169.254.20.10", &["198.51.100.2"]), ("errors", &["198.51.100.1"])], |line| {
        let cache = format!(
            "example.org:53 {{\n    {line}\n    forward . 192.0.2.54\n}}\n\
             .:53 {{\n    bind 169.254.20.10\n    forward . 192.0.2.53\n}}\n"
        );
        let text =
            config_map("node-local-dns", &[("Corefile", &cache)]) + "$ kubelet --cluster-dns=169.254.20.10\n";
        answer("www.example.org.", &text)
    });
}

#[test]
fn answer_rules_that_lengthen_a_name_without_end_are_cut_short() {
    let rules = " answer name (.*) {1}{1}".repeat(40);
    let lookup = lookup("a.lab.", &root_with(&format!("rewrite name regex a.lab www.example.org{rules}")));
    assert_eq!(lookup.status, LookupStatus::Failed);
}

#[test]
fn imports_past_the_limit_are_not_taken_for_missing() {
    let comment = format!("# {}\n", "x".repeat(200_000));
    let corefile = root_with(&"import notes\n".repeat(100));
    assert_eq!(marks(&config_map("coredns", &[("Corefile", &corefile), ("notes", &comment)])), NONE);
}
