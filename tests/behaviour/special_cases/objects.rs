//! Services, kubeconfigs and certificates.

use super::*;

fn printed_certificate(extensions: &str, names: &str) -> String {
    format!(
        "Certificate:\n    Data:\n        Subject: CN = api\n        X509v3 extensions:\n{extensions}            \
         X509v3 Subject Alternative Name:\n                {names}\n"
    )
}

#[test]
fn a_services_addresses_and_families_must_agree() {
    table(
        &[
            (
                "clusterIP: None, clusterIPs: [None, 10.96.0.7]",
                &["field/invalid at spec.clusterIPs by kube-apiserver"],
            ),
            (
                "clusterIP: 10.96.0.7, clusterIPs: [10.96.0.7, 10.96.0.8]",
                &["field/invalid at spec.clusterIPs by kube-apiserver"],
            ),
            ("ipFamilies: [IPv4, IPv4]", &["field/invalid at spec.ipFamilies by kube-apiserver"]),
            (
                "clusterIP: 10.96.0.7, ipFamilies: [IPv6]",
                &["field/invalid at spec.ipFamilies[0] by kube-apiserver"],
            ),
        ],
        |spec| {
            problems(&report(&format!(
                "apiVersion: v1\nkind: Service\nmetadata: {{name: db}}\nspec: {{ports: [{{port: 80}}], ipFamilyPolicy: PreferDualStack, {spec}}}\n"
            )))
        },
    );
}

#[test]
fn a_kubeconfig_that_chooses_no_cluster_is_skipped() {
    let report = report(
        "apiVersion: v1\nkind: Config\nclusters:\n- {name: a, cluster: {server: 'https://a.example:6443'}}\n\
         - {name: b, cluster: {server: 'https://b.example:6443'}}\n",
    );
    assert_eq!(
        (&*report.inputs[0].kind, report.inputs[0].status),
        ("kubeconfig", kubeplumb::report::Coverage::Skipped)
    );
}

#[test]
fn a_self_signed_certificate_with_the_apis_name_is_the_api_servers() {
    let authority = "            X509v3 Basic Constraints: critical\n                CA:TRUE\n";
    let text = printed_certificate(authority, "DNS:kubernetes.default.svc, IP Address:10.96.0.1");
    assert_eq!(kinds(&text), ["API server certificate"]);
}

#[test]
fn certificates_past_the_limit_are_said_to_be_unchecked() {
    let one = |number| printed_certificate("", &format!("DNS:kubernetes.default.svc, DNS:cp{number}"));
    is_left_open(&report(&(0..33).map(one).collect::<String>()), "first 32");
}

#[test]
fn a_name_that_was_asked_for_to_list_the_names_is_no_failure() {
    let error = "Unable to connect to the server: tls: failed to verify certificate: x509: certificate is valid for \
        kubernetes, kubernetes.default, kubernetes.default.svc, kubernetes.default.svc.cluster.local, not probe\n";
    assert_eq!(problems(&report(&format!("$ kubectl get --raw / --tls-server-name probe\n{error}"))), NONE);
    assert_eq!(
        problems(&report(&format!("$ kubectl get --raw /\n{error}"))),
        ["certificate/name-refused at 2"]
    );
}
