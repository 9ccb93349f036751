//! Lookups where no zone is given, so the cluster's own records and stated assumptions answer.

use indoc::indoc;
use kubeplumb::Resolver;
use kubeplumb::report::{Lookup, LookupStatus, Outcome};

use crate::support::{findings, report_with};

const NODE: &str = "search localhost\nnameserver 192.0.2.53\n";
const PLAIN_NODE: &str = "nameserver 192.0.2.53\n";
const SERVICE: &str = indoc! {"
    apiVersion: v1
    kind: Service
    metadata: {name: db, namespace: shop}
    spec: {clusterIP: 10.96.4.7}
"};

fn lookup(name: &str, files: &[(&str, &str)]) -> Lookup {
    report_with(&format!(r#"{{"lookups": ["{name}"]}}"#), files).pods.remove(0).lookups.remove(0)
}

fn last_query(lookup: &Lookup) -> &str {
    &lookup.steps.last().unwrap().query
}

#[test]
fn search_localhost_ends_at_loopback_and_says_on_what_that_depends() {
    let caught = lookup("api.example.com", &[("resolv.conf", NODE)]);
    assert_eq!(
        (last_query(&caught), caught.status, caught.queries),
        ("api.example.com.localhost", LookupStatus::Assumed, 8)
    );
    assert_eq!(caught.addresses, ["::1", "127.0.0.1"]);
    assert!(caught.because.contains("Unbound") && caught.because.contains("dnsmasq"));
    assert_eq!(caught.differing, []);

    let spared = lookup("api.example.com.", &[("resolv.conf", NODE)]);
    assert_eq!((last_query(&spared), spared.queries, spared.addresses.len()), ("api.example.com", 2, 0));
}

#[test]
fn a_pasted_service_answers_its_short_name_but_its_full_name_is_caught() {
    let files = [("resolv.conf", NODE), ("service.yaml", SERVICE)];
    let short = lookup("db.shop", &files);
    assert_eq!((short.status, short.steps.len()), (LookupStatus::Resolved, 2));
    assert_eq!(short.addresses, ["10.96.4.7"]);
    assert_eq!(
        last_query(&lookup("db.shop.svc.cluster.local", &files)),
        "db.shop.svc.cluster.local.localhost"
    );
}

#[test]
fn musl_stops_at_a_name_that_is_a_namespace() {
    let found = lookup("kube-system", &[("resolv.conf", PLAIN_NODE)]);
    assert_eq!(found.steps[1].outcome, Outcome::Nodata);
    let [musl] = &found.differing[..] else { panic!("{:?}", found.differing) };
    assert_eq!((musl.resolver, musl.status), (Resolver::Musl, LookupStatus::Failed));
    assert_eq!(last_query(musl), "kube-system.svc.cluster.local");
}

#[test]
fn a_pod_name_spells_its_address() {
    assert_eq!(lookup("10-244-1-5.default.pod", &[("resolv.conf", PLAIN_NODE)]).addresses, ["10.244.1.5"]);
}

#[test]
fn a_pod_on_the_nodes_dns_finds_no_service() {
    let files = [("pod.yaml", "dnsPolicy: Default\n"), ("service.yaml", SERVICE)];
    assert_eq!(lookup("db.shop.svc.cluster.local.", &files).steps[0].outcome, Outcome::Nxdomain);
}

#[test]
fn a_domain_that_cluster_dns_does_not_serve_has_no_services() {
    let corefile = ".:53 {\n  kubernetes prod.internal in-addr.arpa\n  forward . /etc/resolv.conf\n}\n";
    let files = [("Corefile", corefile), ("kubelet.yaml", "clusterDomain: cluster.local\n")];
    let short = lookup("kubernetes", &files);
    assert!(short.steps.iter().all(|step| step.outcome == Outcome::Nxdomain));
    assert!(short.steps[0].because.contains("prod.internal"));
    assert_eq!(lookup("kubernetes.default.svc.prod.internal", &files).status, LookupStatus::Resolved);
}

#[test]
fn a_host_alias_needs_no_query() {
    let found = lookup("DB", &[("pod.yaml", "hostAliases:\n- {ip: 192.0.2.9, hostnames: [db]}\n")]);
    assert_eq!((found.status, found.queries), (LookupStatus::Resolved, 0));
    assert_eq!(found.addresses, ["192.0.2.9"]);
}

#[test]
fn a_search_domain_is_at_fault_only_where_the_zone_shows_it_taking_an_outside_name() {
    let found = |zone: &str| {
        let options = format!(r#"{{"lookups": ["git.eu"], "zone": {{{zone}}}}}"#);
        findings(&report_with(&options, &[("resolv.conf", "search corp.example\nnameserver 192.0.2.53\n")]))
    };
    assert_eq!(found(r#""git.eu.corp.example": ["192.0.2.1"]"#), [""; 0]);
    assert_eq!(
        found(r#""git.eu.corp.example": ["192.0.2.1"], "git.eu": ["192.0.2.2"]"#),
        ["resolv/search-wildcard at 1"]
    );
    assert_eq!(found(r#""*.example": ["192.0.2.1"]"#), ["resolv/search-wildcard at 1"]);
    assert_eq!(found(r#""git.eu.corp.example": "SERVFAIL""#), ["resolv/search-dead-end at 1"]);
}

#[test]
fn a_low_ndots_costs_musl_the_short_names_of_services() {
    let pod = "dnsConfig:\n  options: [{name: ndots, value: '1'}]\n";
    let found = lookup("db.shop", &[("pod.yaml", pod), ("service.yaml", SERVICE)]);
    assert_eq!((last_query(&found), found.steps.len()), ("db.shop.svc.cluster.local", 3));
    let [musl] = &found.differing[..] else { panic!("{:?}", found.differing) };
    assert_eq!((musl.resolver, last_query(musl)), (Resolver::Musl, "db.shop"));
}

/// As glibc 2.36 answered.
#[test]
fn glibc_reads_short_octal_and_hexadecimal_addresses() {
    let addresses = |name| lookup(name, &[("resolv.conf", PLAIN_NODE)]).addresses;
    for (name, address) in
        [("123", "0.0.0.123"), ("1.2.3", "1.2.0.3"), ("0x7f.1", "127.0.0.1"), ("010.1.1.1", "8.1.1.1")]
    {
        assert_eq!(addresses(name), [address]);
    }
    for name in ["1.2.3.256", "1.2.3.4.5", "1.2.3.4."] {
        assert_eq!(addresses(name), [""; 0], "{name}");
    }
}

#[test]
fn a_blanked_ndots_is_not_read_as_zero() {
    let pod = "dnsConfig:\n  options:\n  - name: ndots\n    value: <n>\n";
    let report = report_with(r#"{"lookups": ["db"]}"#, &[("pod.yaml", pod)]);
    let lookup = &report.pods[0].lookups[0];
    assert_eq!(lookup.steps[0].query, "db.default.svc.cluster.local");
    assert!(lookup.because.contains("`ndots` is blanked out and taken to be 5"));
}
