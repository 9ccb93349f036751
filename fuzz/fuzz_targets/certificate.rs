//! A certificate as DER, as PEM, as openssl prints it, and as a TLS error or kubeadm's log lists it.
#![no_main]

use base64::prelude::{BASE64_STANDARD, Engine};
use kubeplumb_fuzz::check;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let encoded = BASE64_STANDARD.encode(data);
    check("pem", &[b"-----BEGIN CERTIFICATE-----\n", encoded.as_bytes(), b"\n-----END CERTIFICATE-----\n"]);
    check("pem", &[b"-----BEGIN CERTIFICATE-----\n", data]);
    check("text", &[b"Certificate:\n    Data:\n        ", data]);
    check("text", &[b"X509v3 Subject Alternative Name:\n    ", data]);
    check("error", &[b"x509: certificate is valid for ", data]);
    check("log", &[b"[certs] apiserver serving cert is signed for DNS names [", data]);
});
