//! YAML's rarer syntax, read as Go reads it, with exact places.

use super::*;
use crate::support::*;

fn file(text: &str) -> Analysis {
    report_with("{}", &[("spec.yaml", text)])
}

#[test]
fn a_value_keeps_its_place_behind_any_syntax() {
    for (above, between) in [
        ("%YAML 1.1\n---\n", ""),
        ("", "maxPods: !!int \"110\"\n"),
        ("", "providerID: 212345678901234567890123456789012345678\n"),
        ("", "providerID: -99999999999999999999\n"),
        ("", "providerID: \"one\n  {{ two }}\"\n"),
    ] {
        let text = format!("{above}{KUBELET}{between}clusterDomain: .local\n");
        let report = file(&text);
        let found = diagnostic(&report, "kubelet/malformed-domain");
        assert_eq!(underlined(&text, found.location.range), ".local", "{text}");
    }
}

#[test]
fn a_number_may_have_any_radix() {
    let with = |port| {
        problems(&file(&format!(
            "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnetworking:\n  apiServerPort: {port}\n"
        )))
    };
    assert_eq!(["0o177777", "0b1111111111111111"].map(with), [NONE; 2]);
    assert_eq!(
        ["0o200000", "0b10000000000000000"].map(with),
        [["field/invalid at networking.apiServerPort by kind"]; 2]
    );
}

#[test]
fn of_several_merged_mappings_the_first_wins() {
    let report = file(&format!(
        "{KUBEADM}networking:\n  <<: [{{serviceSubnet: 10.32.0.0/16}}, {{serviceSubnet: 10.64.0.0/16, dnsDomain: corp.test}}]\n"
    ));
    assert_eq!(service_cidr(&report), Some("10.32.0.0/16"));
    assert_eq!(report.clusters[0].cluster_domain.value, "corp.test");
}

#[test]
fn aliases_count_against_the_limit_on_nesting() {
    let nest = |inner: &str| format!("{}{inner}{}", "[".repeat(60), "]".repeat(60));
    let report = file(&format!("a: &a {}\nb: {}\n", nest("1"), nest("*a")));
    assert_eq!(problems(&report), ["input/over-limit at 2"]);
}

#[test]
fn a_file_in_a_quoted_string_keeps_its_places_behind_escapes() {
    // kubectl prints a ConfigMap in this way once a line of it ends in a space.
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: coredns, namespace: kube-system}\ndata:\n  \
        Corefile: \"# \\U0001F680 \\n.:53 {\\n    errors\\n\\\n    \\    cahce 30\\n    forward . 192.0.2.1\\n}\\n\"\n";
    assert_eq!(fixed(text, &file(text), "coredns/unknown-plugin"), text.replace("cahce", "cache"));
}

#[test]
fn a_value_with_both_kinds_of_quote_is_not_put_in_quotes_by_a_fix() {
    let report = file(&format!("{KUBELET}providerID: it's \"a\": b\n"));
    let found = diagnostic(&report, "yaml/syntax");
    assert_eq!((found.location.range.start.line, found.fix.is_some()), (3, false));
}

#[test]
fn a_string_of_two_lines_is_not_blamed_for_a_fault_below_it() {
    let report =
        file(&format!("{KUBELET}providerID: \"one\n  two\"\nclusterDNS:\n  - 10.96.0.10\n - 10.96.0.11\n"));
    assert_eq!(diagnostic(&report, "yaml/syntax").location.range.start.line, 7);
}

#[test]
fn no_break_spaces_in_the_margin_of_a_block_of_text_are_damage() {
    let text = format!("{KUBELET}providerID: |\n\u{a0}\u{a0}one\u{a0}two\n");
    let repaired = fixed(&text, &file(&text), "input/invisible-character");
    assert_eq!(repaired, format!("{KUBELET}providerID: |\n  one\u{a0}two\n"));
}

#[test]
fn a_long_list_with_a_long_header_is_read_in_full() {
    let padding = "a".repeat(5_000);
    let item = |name: &str| {
        format!(
            "- apiVersion: v1\n  kind: Namespace\n  metadata: {{name: {name}, annotations: {{a: {padding}}}}}\n"
        )
    };
    let items: String = (0..110).map(|index| item(&format!("team-{index}"))).collect();
    let report = file(&format!(
        "apiVersion: v1\nkind: List\nmetadata: {{continue: {padding}}}\nitems:\n{items}{}",
        item("Db")
    ));
    assert_eq!(problems(&report), ["field/invalid at items[110].metadata.name by kube-apiserver"]);
}

#[test]
fn a_tag_on_a_further_line_of_a_string_makes_a_template() {
    let report = file(&format!("{KUBELET}providerID: \"one\n  {{{{ two }}}}\"\n"));
    assert_eq!(findings(&report), ["input/template at 4"]);
}

#[test]
fn a_comment_of_jinja_s_is_no_prompt_and_no_json() {
    let networking = "networking:\n  serviceSubnet: 10.32.0.0/16\n";
    for text in [
        format!("{{# the cluster #}}\n{KUBEADM}{networking}"),
        format!("{KUBEADM}{{# the ranges #}}\n{networking}"),
        format!("{KUBEADM}{{#- the ranges -#}}\n{networking}"),
        format!("{KUBEADM}{networking}  {{# podSubnet: 10.32.0.0/16 #}}\n"),
    ] {
        for name in ["kubeadm.yaml.j2", "kubeadm.yaml", "paste"] {
            let report = report_with("{}", &[(name, &text)]);
            assert_eq!(kinds(&report), ["kubeadm ClusterConfiguration"], "{name}: {text}");
            assert_eq!((service_cidr(&report), problems(&report)), (Some("10.32.0.0/16"), vec![]), "{text}");
        }
    }
}

#[test]
fn a_value_in_its_key_s_column_is_not_a_key_without_a_colon() {
    for value in ["{}", "[a, b]", "{a: b}"] {
        let report = report(&format!(
            "apiVersion: v1\nkind: Service\nspec:\n  selector:\n  {value}\n  type: ClusterIP\n"
        ));
        let error = diagnostic(&report, "yaml/syntax");
        assert!(error.message.starts_with("This value is where a key belongs"), "{value}: {}", error.message);
        assert_eq!((error.location.range.start.line, &error.fix), (5, &None));
    }
}
