//! Metropolis: the install command, and node parameters in protobuf text form.

use indoc::indoc;

use crate::support::{diagnostic, findings, fixed, problems, report, underlined, values};

fn install(flags: &str) -> String {
    format!("metroctl install genusb node0.img {flags}\n")
}

fn bootstrap(configuration: &str) -> String {
    format!("cluster_bootstrap {{\n  initial_cluster_configuration {{ {configuration} }}\n}}\n")
}

const POLICIES: &str = "tpm_mode: TPM_MODE_REQUIRED storage_security_policy: 2";

#[test]
fn the_chosen_domain_never_reaches_kubernetes() {
    let report = report(&install("--bootstrap --cluster prod.example.com"));
    assert_eq!(findings(&report), ["metropolis/not-the-kubernetes-domain at --cluster"]);
    let cluster = &report.clusters[0];
    assert_eq!(cluster.name.as_deref(), Some("prod.example.com"));
    assert_eq!(cluster.cluster_domain.value, "cluster.local");
    assert_eq!(cluster.dns_service_ips, None);
    assert_eq!(
        values(&cluster.api_server_sans),
        [
            "kubernetes",
            "kubernetes.default",
            "kubernetes.default.svc",
            "kubernetes.default.svc.cluster.local",
            "10.224.0.1",
            "localhost",
            "127.0.0.1",
            "metropolis-kube-apiserver"
        ]
    );
    assert_eq!(report.pods[0].dns.as_ref().unwrap().nameservers[0].value, "169.254.77.53");
}

#[test]
fn domains_are_judged_as_the_node_judges_them() {
    let (label, longest) = ("a".repeat(64), format!("{}.{}", "a".repeat(40), "b".repeat(39)));
    let verdict = |domain: &str| problems(&report(&install(&format!("--bootstrap --cluster={domain}"))));
    for domain in ["a", "1.a", "a.0xg", "a.1e", "xn--bcher-kva.example", &longest] {
        assert_eq!(verdict(domain), [""; 0], "{domain}");
    }
    for domain in ["", "A.b", "a.b.", "a..b", "-a.b", "a_b", "42", "a.0x", "a.0x1f", &label, &(longest + "b")]
    {
        assert_eq!(verdict(domain), ["field/invalid at --cluster by metroctl"], "{domain}");
    }
}

#[test]
fn only_a_bootstrap_needs_a_domain() {
    assert_eq!(findings(&report(&install("--bootstrap"))), ["field/required at --cluster by metroctl"]);
    assert_eq!(findings(&report(&install("--cluster=Not.Checked"))), [""; 0]);
    assert_eq!(findings(&report(&install("--bootstrap --cluster=$DOMAIN"))), [""; 0]);
}

#[test]
fn a_configuration_has_no_defaults_but_may_be_left_out() {
    assert_eq!(
        problems(&report(&bootstrap("cluster_domain: 'a.example' tpm_mode: TPM_MODE_INVALID"))),
        [
            "field/required at cluster_bootstrap.initial_cluster_configuration.storage_security_policy by metropolis",
            "field/invalid at cluster_bootstrap.initial_cluster_configuration.tpm_mode by metropolis"
        ]
    );
    let report = report("cluster_bootstrap { owner_public_key: <redacted> }\n");
    assert_eq!(findings(&report), [""; 0]);
    assert_eq!(report.clusters[0].name.as_deref(), Some("cluster.internal"));
}

#[test]
fn a_bare_configuration_is_read_in_any_order() {
    let text = format!("{POLICIES}\ncluster_domain: \"Lab.Example.\" # ours\n");
    let report = report(&text);
    assert_eq!(findings(&report), ["field/invalid at cluster_domain by metropolis"]);
    assert_eq!(fixed(&text, &report, "field/invalid"), text.replace("Lab.Example.", "lab.example"));
}

#[test]
fn every_spelling_of_the_text_form_is_read() {
    let text = indoc! {r#"
        network_config: <
          interface: [{ name: "a" address: ["192.168.0.2/24", "10.224." '9.9'] }, { name: "b"; }],
          nameserver { ip: "192.168.0.1:53" }
        >
    "#};
    let report = report(text);
    assert_eq!(
        findings(&report),
        [
            "network/overlaps-outside at network_config.interface[0].address[1]",
            "network/skipped-nameserver at network_config.nameserver[0].ip"
        ]
    );
    assert_eq!(fixed(text, &report, "network/skipped-nameserver"), text.replace(":53", ""));
}

#[test]
fn unknown_repeated_and_unquoted_fields_are_refused() {
    let text = indoc! {r#"
        network_config {
          nameservers { ip: "192.168.0.1" }
          nameserver { ip: 192.168.0.2 }
          interface { name: "a" name: "b" }
        }
    "#};
    assert_eq!(
        findings(&report(text)),
        [
            "field/unknown at network_config.nameservers by metroctl",
            "field/wrong-type at network_config.nameserver[0].ip by metroctl",
            "field/duplicate at network_config.interface[0].name by metroctl"
        ]
    );
}

#[test]
fn broken_text_gets_one_diagnostic_at_the_fault() {
    let text = bootstrap("cluster_domain \"é.example\"");
    let broken = report(&text);
    assert_eq!(findings(&broken), ["metropolis/syntax at 2 by metroctl"]);
    assert_eq!(underlined(&text, diagnostic(&broken, "metropolis/syntax").location.range), "\"é.example\"");

    let deep = format!("network_config {{ {}", "interface { ".repeat(10_000));
    assert!(findings(&report(&deep)).contains(&"metropolis/syntax at 1 by metroctl".to_owned()));
}
