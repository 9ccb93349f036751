//! Blanking out keys, tokens and passwords.

use kubeplumb::redact;

use crate::marks::marks;

#[test]
fn secrets_are_blanked_and_nothing_else() {
    let encoded = "c2VjcmV0IHNlY3JldCBzZWNyZXQgMTIzNDU2Nzg5MDE=";
    let secrets = [
        ("kubeadm join cp:6443 --token @ --certificate-key=@\n", "f00d"),
        ("The token @ has expired.\n", "abc123.0123456789abcdef"),
        ("curl -sfL https://get.k3s.io | K3S_TOKEN='@' sh -s - agent -t @\n", "hunter2"),
        ("datastore-endpoint: mysql://k3s:@@tcp(db:3306)/k3s\n", "hunter2"),
        (
            "machine:\n  token: @ # note\n  ca:\n    key: @\ncluster:\n  id: @\n  secretboxEncryptionSecret: @\n",
            encoded,
        ),
        ("users:\n- user: {client-key-data: @, token: \"@\"}\n", "aGVsbG8="),
        ("env:\n- name: DB_PASSWORD\n  value: @\n- name: HOST\n  value: db\n", "hunter2"),
        (
            "apiVersion: v1\ndata:\n  a: @\n  b: |\n    @\nkind: Secret\n---\ndata:\n  a: kept\nkind: ConfigMap\n",
            "aGVsbG8=",
        ),
        ("{\"data\":{\"a\":\"@\",\"b\":\"@\"},\"kind\":\"Secret\"}\n", "aGVsbG8="),
        ("> -----BEGIN EC PRIVATE KEY-----\n> @\n> -----END EC PRIVATE KEY-----\n", "MHcCAQEE\n> oAoGCCqG"),
    ];
    for (shape, secret) in secrets {
        let with = |value: &str| shape.replace("@@", "@\u{1}").replace('@', value).replace('\u{1}', "@");
        assert_eq!(redact(&with(secret)).text, with("REDACTED"));
    }
    let plain = "automountServiceAccountToken: false\nsecret:\n  secretName: tls\n- key: app\n--token-ttl=0 --token $TOKEN\ncannot get token: lookup sts failed\n";
    assert_eq!(redact(plain).text, plain);
}

#[test]
fn blanked_text_analyses_the_same() {
    let text = "kubeadm init --token abc123.0123456789abcdef --service-cidr=10.96.0.0/33\n";
    assert_eq!(marks(&redact(text).text), marks(text));
}
