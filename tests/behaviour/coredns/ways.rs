//! The stops on a query's way, and what the request's `upstreams` does.

use kubeplumb::analyze;
use kubeplumb::report::{Lookup, LookupStatus};

use super::*;

const NODE: &str = "nameserver 192.0.2.53\n";

fn lookup(name: &str, options: &str, texts: &[&str]) -> Lookup {
    let names = ["a.txt", "b.txt", "c.txt", "d.txt"];
    let files: Vec<_> = names.into_iter().zip(texts.iter().copied()).collect();
    report_with(&format!(r#"{{"lookups": ["{name}"] {options}}}"#), &files).pods.remove(0).lookups.remove(0)
}

/// The deciding query's stops as `label@line`, with `!` where it breaks.
fn way(lookup: &Lookup) -> String {
    let stops = lookup.steps[lookup.deciding_step.unwrap()].hops.iter().map(|hop| {
        assert!(hop.because.ends_with('.'), "{hop:?}");
        let line = hop.location.as_ref().map(|location| format!("@{}", location.range.start.line));
        format!("{}{}{}", hop.label, line.unwrap_or_default(), if hop.breaks { "!" } else { "" })
    });
    stops.collect::<Vec<_>>().join(" > ")
}

#[test]
fn every_stop_has_its_line() {
    let texts =
        [&root_with("rewrite name api.example kubernetes.default.svc.cluster.local"), &*cache(""), NODE];
    assert_eq!(
        way(&lookup("kubernetes", "", &texts)),
        "10.96.0.10 > cluster.local:53@6 > forward@8 > .:53@1 > kubernetes@3 > default/kubernetes"
    );
    assert_eq!(way(&lookup("api.example", "", &texts)), "10.96.0.10 > .:53@10 > forward@12 > 192.0.2.53@1");
    assert_eq!(
        way(&lookup("api.example", "", &texts[..1])),
        "10.96.0.10 > .:53@1 > rewrite@2 > kubernetes@3 > default/kubernetes"
    );
}

#[test]
fn a_broken_chain_fails_where_it_breaks() {
    let kubelet = "kubeadm init\n---\nclusterDNS: [10.96.0.11]\nclusterDomain: cluster.local\n";
    for (name, text, stops) in [
        ("kubernetes.default", kubelet.to_owned(), "10.96.0.11@3!"),
        ("kubernetes.default", root_with("cahce"), "10.96.0.10 > Corefile@2!"),
        ("kubernetes.default", root_with("hosts"), "10.96.0.10 > .:53@1 > hosts@2!"),
        ("example.org", block(".", &[KUBERNETES]), "10.96.0.10 > .:53@1!"),
        (
            "example.org",
            block(".", &[KUBERNETES, "forward . ::1"]),
            "10.96.0.10 > .:53@1 > forward@3 > .:53@1!",
        ),
        ("kubernetes.default", block(".", &[KUBERNETES, "forward . ::1", "loop"]), "10.96.0.10 > CoreDNS@3!"),
    ] {
        let lookup = lookup(name, "", &[&text]);
        assert_eq!((way(&lookup).as_str(), lookup.status), (stops, LookupStatus::Failed), "{text}");
    }
}

#[test]
fn without_the_kubernetes_plugin_no_service_is_answered() {
    let corefile = config_map("coredns", &[("Corefile", &block(".", &[FORWARD]))]);
    assert!(!lookup("kubernetes.default", "", &[&corefile]).is_answered);
}

#[test]
fn a_short_name_that_is_not_in_the_input_is_not_answered_from_outside() {
    for (name, is_answered) in
        [("db.shop", false), ("db-0.db.default", false), ("example.de", true), ("a.b.shop", true)]
    {
        assert_eq!(lookup(name, "", &[NODE]).is_answered, is_answered, "{name}");
    }
}

#[test]
fn the_default_corefile_stands_in_and_the_report_says_so() {
    let report = report_with(r#"{"lookups": ["kubernetes"]}"#, &[("resolv.conf", NODE)]);
    assert!(report.assumptions.iter().any(|text| text.contains("no Corefile")));
    assert_eq!(way(&report.pods[0].lookups[0]), "10.96.0.10 > .:53 > kubernetes > default/kubernetes");
}

#[test]
fn an_installers_settings_shape_the_default() {
    let inventory = indoc! {"
        kube_service_addresses: 10.233.0.0/18
        upstream_dns_servers: [192.0.2.1]
        nodelocaldns_external_zones:
        - {zones: [corp.example], nameservers: [192.0.2.2]}
        dns_etchosts: |
          192.0.2.7 git.example.org
    "};
    let author = |name| lookup(name, "", &[inventory]).steps.pop().unwrap().answered_by.unwrap();
    assert_eq!(
        ["example.org", "a.corp.example", "git.example.org", "kubernetes"].map(author),
        ["192.0.2.1", "192.0.2.2", "hosts", "kubernetes"]
    );
}

#[test]
fn what_is_not_modelled_makes_the_step_assumed() {
    for plugin in ["dns64", "rewrite name regex \\p{Greek} a.example answer auto", "rewrite type A AAAA"] {
        assert_eq!(lookup("kubernetes", "", &[&root_with(plugin)]).status, LookupStatus::Assumed, "{plugin}");
    }
}

#[test]
fn a_pod_asks_its_next_nameserver_after_a_failure() {
    let pod = "dnsPolicy: None\ndnsConfig:\n  nameservers: [192.0.2.1, 192.0.2.2]\n";
    let given = |first| {
        format!(r#", "upstreams": {{"192.0.2.1": {first}, "192.0.2.2:53": {{"a.example": ["192.0.2.7"]}}}}"#)
    };
    let found = lookup("a.example", &given(r#""unreachable""#), &[pod]);
    assert_eq!(
        (found.steps[0].answered_by.as_deref(), &*found.addresses[0]),
        (Some("192.0.2.2:53"), "192.0.2.7")
    );
    assert_eq!(lookup("a.example", &given("{}"), &[pod]).status, LookupStatus::Failed);
}

#[test]
fn a_zone_is_still_the_whole_of_dns() {
    let found = lookup("a.example.", r#", "zone": {"a.example": ["192.0.2.7"]}"#, &[&root_with("hosts")]);
    assert_eq!((found.status, &found.steps[0].answered_by), (LookupStatus::Resolved, &None));
}

#[test]
fn a_malformed_upstream_is_refused_by_name() {
    let field =
        |upstreams| analyze(&request(&format!(r#"{{"upstreams": {upstreams}}}"#), &[])).unwrap_err().field;
    assert_eq!(field(r#"{"dns.example": {}}"#), "upstreams");
    assert_eq!(field(r#"{"192.0.2.1": {"a.example": ["x"]}}"#), "upstreams.192.0.2.1.a.example");
}
