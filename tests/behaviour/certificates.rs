//! Pasted certificates, error lines, and the request's `verify`.

use kubeplumb::report::Verdict::{self, Fails, Unknown, Verifies};
use kubeplumb::{Override, ReadAs};

use crate::support::{
    NONE, diagnostic, findings, problems, report, report_with, request, underlined, values,
};

/// Holds the four names under `cluster.local`, `*.example.com`, 10.96.0.1 and 2001:db8::11.
const LEAF: &str = "\
-----BEGIN CERTIFICATE-----
MIICFDCCAbugAwIBAgIUV2qES3/kNs9LNf0n2OfnIQ0yLO4wCgYIKoZIzj0EAwIw
FTETMBEGA1UEAwwKa3ViZXJuZXRlczAeFw0yNjEyMjUwNjA1NDNaFw0zNjEyMjIw
NjA1NDNaMBkxFzAVBgNVBAMMDmt1YmUtYXBpc2VydmVyMFkwEwYHKoZIzj0CAQYI
KoZIzj0DAQcDQgAEPQIEYMUGsmafY8LiLciB7NlNhhcVv+DE9bVPGOsAWXQl7moK
p9HnftuctxHrTmjSSWRP1SrHTVc2Yvlg022ASKOB5DCB4TAdBgNVHQ4EFgQUIIbA
S23BNsBEaJSc28WnXY8wHfEwHwYDVR0jBBgwFoAUJP8MbC05zpI6jU7d4Y9DGypM
4OMwDAYDVR0TAQH/BAIwADCBkAYDVR0RBIGIMIGFggprdWJlcm5ldGVzghJrdWJl
cm5ldGVzLmRlZmF1bHSCFmt1YmVybmV0ZXMuZGVmYXVsdC5zdmOCJGt1YmVybmV0
ZXMuZGVmYXVsdC5zdmMuY2x1c3Rlci5sb2NhbIINKi5leGFtcGxlLmNvbYcECmAA
AYcQIAENuAAAAAAAAAAAAAAAETAKBggqhkjOPQQDAgNHADBEAiAvUaHr6QsX3vsU
6pclk2dnaCNU4M/FHR+H/0QtFz+EYwIgICfv6pv+G3dJCxRufVQxFLftALzNbTyJ
pE89STGyRSA=
-----END CERTIFICATE-----
";

/// Its subject and its one SAN are `kubernetes`, as with the CA that kubeadm makes.
const AUTHORITY: &str = "\
-----BEGIN CERTIFICATE-----
MIIBlzCCATygAwIBAgIUJwWEruGuOvkAxcrwh9zmL1VepLswCgYIKoZIzj0EAwIw
FTETMBEGA1UEAwwKa3ViZXJuZXRlczAeFw0yNjEyMjUwNjA1NDNaFw0zNjEyMjIw
NjA1NDNaMBUxEzARBgNVBAMMCmt1YmVybmV0ZXMwWTATBgcqhkjOPQIBBggqhkjO
PQMBBwNCAATLTcYbzcg6YbJZVREvtmlxu8BjMl+CiDdKbW/5oQfO3HQUrZUvjjfr
Rf/7ohMXUqQbK4I0XtxVZIfQ5YQ9poLXo2owaDAdBgNVHQ4EFgQUJP8MbC05zpI6
jU7d4Y9DGypM4OMwHwYDVR0jBBgwFoAUJP8MbC05zpI6jU7d4Y9DGypM4OMwDwYD
VR0TAQH/BAUwAwEB/zAVBgNVHREEDjAMggprdWJlcm5ldGVzMAoGCCqGSM49BAMC
A0kAMEYCIQDeH4/uMmGzDIwcod/t/w4AT0+jpDNHVJ7C/eIMdjEZTQIhAP5dBCBb
2XmTnkBrkQNgLQiRZtn3UVVTGvDMBxQ/DMSp
-----END CERTIFICATE-----
";

/// From `openssl req -x509`, which sets the CA flag. Holds `k8s.example.com` and 192.0.2.10.
const SELF_SIGNED: &str = "\
-----BEGIN CERTIFICATE-----
MIIBrDCCAVGgAwIBAgIUMxhoXKMfAdlMqT15fFJWbvmIvsYwCgYIKoZIzj0EAwIw
GjEYMBYGA1UEAwwPazhzLmV4YW1wbGUuY29tMB4XDTI2MTIyNTExMzkwN1oXDTI3
MDEyNDExMzkwN1owGjEYMBYGA1UEAwwPazhzLmV4YW1wbGUuY29tMFkwEwYHKoZI
zj0CAQYIKoZIzj0DAQcDQgAEwyvo5vE+hRwTQwXB/l1iuNML1HNDDQIYEGuF/9Xi
DKRMh07qyAgciB1MlJRFMxMLrPulHHcc61eQrxRlQYbeLaN1MHMwHQYDVR0OBBYE
FLnUQkSabqs3r42Bydg1pi9kDnzbMB8GA1UdIwQYMBaAFLnUQkSabqs3r42Bydg1
pi9kDnzbMA8GA1UdEwEB/wQFMAMBAf8wIAYDVR0RBBkwF4IPazhzLmV4YW1wbGUu
Y29thwTAAAIKMAoGCCqGSM49BAMCA0kAMEYCIQDbpNP1lu5nMIyBFiTxdZidSn4U
g9oxmEs6OOiTkN1NtwIhAMrWNF5bX4BlPf9UEnqIdXtAq7MtbIfHwzSgdZKPj9rK
-----END CERTIFICATE-----
";

const SHORT_NAMES: &str = "DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc";

fn kubeadm(lines: &str) -> String {
    format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n{lines}")
}

fn beside(spec: &str, certificate: &str) -> kubeplumb::Analysis {
    report_with("{}", &[("kubeadm.yaml", &kubeadm(spec)), ("pasted", certificate)])
}

fn verdicts(names: &str, text: &str) -> Vec<Verdict> {
    let report = report_with(&format!(r#"{{"verify": {names}}}"#), &[("paste", text)]);
    report.verifications.iter().map(|verification| verification.verdict).collect()
}

#[test]
fn a_chain_gives_its_leaf_beside_the_required_names() {
    let report = beside("controlPlaneEndpoint: api.example.com\n", &format!("{AUTHORITY}{LEAF}"));
    assert_eq!(findings(&report), NONE);
    let [certificate] = &report.certificates[..] else { panic!("{:?}", report.certificates) };
    assert_eq!(values(&certificate.sans)[4..], ["*.example.com", "10.96.0.1", "2001:db8::11"]);
    assert_eq!(values(&certificate.missing), NONE);
    assert_eq!(certificate.extra, ["2001:db8::11"]);
}

#[test]
fn a_ca_or_another_servers_certificate_is_not_compared() {
    for text in [AUTHORITY, "DNS:shop.example.com, DNS:www.example.com\n"] {
        let report = beside("", text);
        assert_eq!((findings(&report).len(), report.certificates.len()), (0, 0), "{text}");
    }
}

#[test]
fn a_moved_range_is_named_with_the_steps_that_reissue() {
    let report = beside("networking:\n  serviceSubnet: 10.32.0.0/16\n", LEAF);
    assert_eq!(findings(&report), ["certificate/missing-name at 1"]);
    assert_eq!(values(&report.certificates[0].missing), ["10.32.0.1"]);
    let missing = &report.diagnostics[0];
    assert!(missing.message.contains("starts at `10.96.0.0`"), "{}", missing.message);
    assert!(missing.help.as_ref().unwrap().contains("kubeadm init phase certs apiserver"));
    assert_eq!(missing.related[0].path.as_deref(), Some("networking.serviceSubnet"));
}

#[test]
fn a_wildcard_covers_one_label() {
    let report = beside("controlPlaneEndpoint: api.eu.example.com\n", LEAF);
    assert_eq!(findings(&report), ["certificate/missing-name at 1"]);
    assert!(report.diagnostics[0].message.contains("exactly one label"));
}

#[test]
fn an_address_written_as_a_dns_name_covers_nothing() {
    let report =
        beside("", &format!("{SHORT_NAMES}, DNS:kubernetes.default.svc.cluster.local, DNS:10.96.0.1\n"));
    assert_eq!(values(&report.certificates[0].missing), ["10.96.0.1"]);
    assert!(!report.diagnostics[0].message.contains("been issued for"));
}

#[test]
fn what_is_cut_or_blanked_is_not_missing() {
    for list in ["DNS:kubernetes, ...", "DNS:kubernetes, DNS:<redacted>, IP Address:10.x.x.x"] {
        let report = beside("", &format!("X509v3 Subject Alternative Name:\n    {list}\n"));
        assert_eq!(findings(&report), NONE, "{list}");
        assert!(report.certificates[0].is_partial);
        assert!(report.gaps[0].what.contains("`10.96.0.1`"), "{list}");
    }
}

#[test]
fn a_wrapped_list_is_one_certificate() {
    let text =
        format!("X509v3 Subject Alternative Name:\n    {SHORT_NAMES},\n    IP Address:FD00:0:0:0:0:0:0:1\n");
    assert_eq!(values(&report(&text).certificates[0].sans)[2..], ["kubernetes.default.svc", "fd00::1"]);
}

#[test]
fn names_that_no_search_path_leads_to_are_pointed_out() {
    let text = format!(
        "{SHORT_NAMES}, DNS:kubernetes.default.svc.cluster, DNS:kubernetes.svc.cluster.local, \
         DNS:kubernetes.default.svc.cluster.local\n"
    );
    let report = report(&text);
    assert_eq!(findings(&report), ["certificate/unreachable-name at 1"]);
    assert_eq!(
        report.certificates[0].unreachable,
        ["kubernetes.default.svc.cluster", "kubernetes.svc.cluster.local"]
    );
}

#[test]
fn an_error_line_is_read_however_it_is_wrapped() {
    for (text, wanted) in [
        ("x509: certificate is valid for 10.96.0.1, 10.0.0.4, not 203.0.113.7.\n", "203.0.113.7"),
        (
            "E0102 10:11:12.000001 1 run.go:7] err=\"x509: certificate is valid for 10.96.0.1, not ::1\"\n",
            "::1",
        ),
        (
            "x509: certificate is\nvalid for kubernetes,\nkubernetes.default, not\napi.example.com\n",
            "api.example.com",
        ),
        ("I get `x509: certificate is valid for 10.96.0.1, not <public ip>` each time.\n", "<public ip>"),
        (
            "x509: cannot validate certificate for 10.0.0.4 because it doesn't contain any IP SANs\n",
            "10.0.0.4",
        ),
        ("x509: certificate is not valid for any names, but wanted to match api\n", "api"),
        ("x509: certificate is valid for 120 names, but none matched api\n", "api"),
    ] {
        let report = report(text);
        assert_eq!(report.diagnostics.len(), 1, "{text}: {:?}", findings(&report));
        assert_eq!(underlined(text, diagnostic(&report, "certificate/name-refused").location.range), wanted);
    }
}

#[test]
fn an_error_line_about_addresses_says_nothing_of_names_and_is_reported_once() {
    let report = beside("", &"x509: certificate is valid for 10.96.0.1, not 203.0.113.7\n".repeat(3));
    assert_eq!(findings(&report), ["certificate/name-refused at 1"]);
    assert_eq!(values(&report.certificates[0].missing), NONE);
    assert!(report.diagnostics[0].help.as_ref().unwrap().contains("`apiServer.certSANs`"));
}

#[test]
fn an_error_line_alone_suggests_a_moved_range() {
    let report = report("x509: certificate is valid for 127.0.0.1, 10.32.0.1, not 10.96.0.1\n");
    assert_eq!(findings(&report), ["certificate/name-refused at 1"]);
    assert!(report.diagnostics[0].message.contains("starts at `10.32.0.0`"));
}

#[test]
fn a_sentence_is_no_error_line_and_no_command() {
    for sentence in
        ["The certificate is valid for one year, not two.", "kube-apiserver keeps crashing with --v=2"]
    {
        assert_eq!(problems(&report(&format!("{sentence}\nnameserver 10.0.0.1\n"))), NONE, "{sentence}");
    }
}

#[test]
fn a_private_key_is_warned_of_and_never_shown() {
    let key = "c2VjcmV0IHNlY3JldCBzZWNyZXQgc2VjcmV0IHNlY3JldA==";
    let report =
        report(&format!("-----BEGIN EC PRIVATE KEY-----\n{key}\n-----END EC PRIVATE KEY-----\n{LEAF}"));
    assert_eq!(findings(&report), ["certificate/private-key at 1"]);
    assert_eq!(report.certificates.len(), 1);
    assert!(!serde_json::to_string(&report).unwrap().contains(&key[..12]));
}

#[test]
fn a_lost_line_is_an_error_and_an_elision_is_not() {
    let without_line =
        |replacement: &str| LEAF.replace(LEAF.split_inclusive('\n').nth(3).unwrap(), replacement);
    assert_eq!(problems(&report(&without_line(""))), ["certificate/unreadable at 1"]);
    let shortened = report(&without_line("...\n"));
    assert_eq!(findings(&shortened), ["certificate/unreadable at 1"]);
    assert_eq!(problems(&shortened), NONE);
}

#[test]
fn any_changed_character_gives_names_or_a_diagnostic() {
    for at in LEAF.find('\n').unwrap()..LEAF.find("-----END").unwrap() {
        for character in ["A", "/"] {
            let mut text = LEAF.to_owned();
            text.replace_range(at..=at, character);
            let report = report(&text);
            assert!(!report.certificates.is_empty() || !report.diagnostics.is_empty(), "{text}");
        }
    }
}

#[test]
fn verify_goes_by_a_pasted_certificate() {
    let names =
        r#"["https://API.example.com.:6443/api", "[2001:DB8:0::11]:6443", "a.b.example.com", "10.96.0.2"]"#;
    assert_eq!(verdicts(names, LEAF), [Verifies, Verifies, Fails, Fails]);
    let line = "x509: certificate is valid for 10.96.0.1, not 10.0.0.9\n";
    assert_eq!(verdicts(r#"["10.96.0.1", "10.0.0.9", "kubernetes"]"#, line), [Verifies, Fails, Unknown]);
}

#[test]
fn verify_falls_back_on_the_derived_names() {
    let names = r#"["10.96.0.1", "api.example.com", "localhost", "192.168.1.10"]"#;
    let spec = kubeadm("apiServer:\n  certSANs: [\"*.example.com\"]\n");
    assert_eq!(verdicts(names, &spec), [Verifies, Verifies, Fails, Unknown]);
    assert_eq!(
        verdicts(r#"["10.96.0.1"]"#, "kube-apiserver --service-cluster-ip-range=10.96.0.0/12\n"),
        [Unknown]
    );
}

#[test]
fn a_self_signed_certificate_is_tested_and_not_taken_for_a_ca() {
    let names = r#"["k8s.example.com", "192.0.2.10", "kubernetes.default"]"#;
    assert_eq!(verdicts(names, SELF_SIGNED), [Verifies, Verifies, Fails]);
    assert_eq!(verdicts(names, &format!("{}\n{SELF_SIGNED}", kubeadm(""))), [Verifies, Verifies, Fails]);
    assert_eq!(verdicts(r#"["kubernetes.default"]"#, &format!("{}\n{AUTHORITY}", kubeadm(""))), [Verifies]);

    let named = report_with("{}", &[("kubeadm.yaml", &kubeadm("")), ("apiserver.crt", SELF_SIGNED)]);
    assert_eq!(problems(&named), ["certificate/missing-name at 1"]);
}

#[test]
fn the_guess_at_whose_certificate_it_is_can_be_overruled() {
    let (ours, other) = (ReadAs::ApiServerCertificate, ReadAs::OtherCertificate);
    let chain = format!("{AUTHORITY}{LEAF}");
    for (text, guess, read_as, compared, verdict) in [
        (SELF_SIGNED, other, ours, 1, Fails),
        (SELF_SIGNED, other, other, 0, Verifies),
        (AUTHORITY, other, ours, 1, Fails),
        (&chain, ours, ours, 1, Verifies),
        (LEAF, ours, other, 0, Verifies),
    ] {
        let mut request =
            request(r#"{"verify": ["10.96.0.1"]}"#, &[("kubeadm.yaml", &kubeadm("")), ("pasted", text)]);
        assert_eq!(kubeplumb::analyze(&request).unwrap().inputs[1].read_as, Some(guess));
        request.files[1].overrides.push(Override { line: Some(2), read_as });
        let report = kubeplumb::analyze(&request).unwrap();
        assert_eq!(report.inputs[1].read_as, Some(read_as));
        assert_eq!(
            (report.certificates.len(), report.verifications[0].verdict),
            (compared, verdict),
            "{text}"
        );
    }
}

#[test]
fn a_name_that_fails_gets_the_setting_and_the_steps_to_reissue() {
    let because = |text: &str| {
        let report =
            report_with(r#"{"verify": ["203.0.113.7"]}"#, &[("a.yaml", &kubeadm("")), ("pasted", text)]);
        assert_eq!(report.verifications[0].verdict, Fails, "{text}");
        report.verifications[0].because.clone()
    };
    for text in [LEAF, "x509: certificate is valid for 10.96.0.1, ..., not 203.0.113.7\n"] {
        let because = because(text);
        assert!(because.contains("`apiServer.certSANs`") && because.contains("certs apiserver"), "{because}");
    }
    assert!(because(SELF_SIGNED).contains("`subjectAltName=IP:203.0.113.7`"));
}
