//! Secrets in the rarer places.

use kubeplumb::redact;

const POD: &str = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: db\n";

#[test]
fn a_secret_is_blanked_and_nothing_around_it() {
    let nested = (0..5).fold("password: §\nport: 1\n".to_owned(), |inner, _| {
        format!("values: |\n  {}\n", inner.trim_end().replace('\n', "\n  "))
    });
    let encoded_key = "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlFb3dJQkFBS0NBUUVB";
    for (shape, secret) in [
        (format!("{POD}    command: [mysql, -uroot, -p§]\n"), "hunter2"),
        ("It has password: '§' in it\n".into(), "hunter''2x"),
        ("password_hash: §\n".into(), "hunter2"),
        ("db:\n  password: ${DB_PASSWORD:-§}\n".into(), "hunter2"),
        ("url: https://§@git.example.com/shop.git\n".into(), "x7kq2mvn9lp4rt8wz1"),
        ("tls.crt: §\n".into(), encoded_key),
        (
            "kind: Secret\nstringData:\n  app.yaml: |\n    §\n  other: §\nmetadata: [\n".into(),
            "data: hunter2",
        ),
        (nested, "hunter2"),
    ] {
        assert_eq!(redact(&shape.replace('§', secret)).text, shape.replace('§', "REDACTED"));
    }
}

#[test]
fn a_look_alike_stays() {
    for text in [
        "url: https://example.com/users/a:b@c\n",
        "image: docker://registry.example.com:5000@sha256:0a1b\n",
        "Pass it with `--token`, as in the manual.\n",
        "The flag (--token) takes one\n",
    ] {
        assert_eq!(redact(text).text, text);
    }
}

#[test]
fn a_value_whose_parts_have_no_place_is_blanked_whole() {
    let blanked = redact("url: |1-\n   https://admin:hunter2@example.com\n").text;
    assert_eq!(blanked, "url: |1-\n   REDACTED\n");
}
