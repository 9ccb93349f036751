//! Text that is filled in, decrypted or patched before a program is given it.

use indoc::indoc;
use kubeplumb::Analysis;

use crate::support::*;

const TALOS: &str = "cluster:\n  network:\n    podSubnets: [10.50.0.0/16]\n    serviceSubnets:\n";
const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n";

fn file(name: &str, text: &str) -> Analysis {
    report_with("{}", &[(name, text)])
}

#[test]
fn a_value_that_is_filled_in_later_is_unknown() {
    let spellings = [
        "${SERVICE_CIDR}",
        "${SERVICE_CIDR:=10.96.0.0/12}",
        "$SERVICE_CIDR",
        "$(SERVICE_CIDR)",
        "10.${SITE}.0.0/16",
        "${var.big ? \"10.0.0.0/12\" : \"10.0.0.0/16\"}",
        "{{ .Values.cidr | default \"10.0.0.0/16\" }}",
        "\"{{ index .Values \"service-cidr\" }}\"",
        "{{ cidr\n          | default('x') }}",
        "{% if big %}10.0.0.0/12{% else %}10.0.0.0/16{% endif %}",
        "\"#{ cidr }#\"",
        "<%= cidr %>",
        "#@ data.values.cidr",
        "__SERVICE_CIDR__",
        "ENC[AES256_GCM,data:AAAA,iv:BBBB,tag:CCCC,type:str]",
        "op://cluster/network/cidr",
    ];
    for value in spellings {
        let report = file("patch.yaml", &format!("{TALOS}      - {value}\n"));
        assert_eq!(problems(&report), NONE, "{value}");
        assert_eq!(cidrs(&report.clusters[0].pod_cidrs), ["10.50.0.0/16"], "{value}");
        assert_eq!(cidrs(&report.clusters[0].service_cidrs), NONE, "{value}");
    }
    assert_eq!(problems(&file("patch.yaml", &format!("{TALOS}      - SERVICE_CIDR\n"))).len(), 1);
}

#[test]
fn kubeadm_gets_the_variables_of_a_named_file_as_they_are() {
    let text = format!("{KUBEADM}networking:\n  serviceSubnet: ${{SERVICE_CIDR}}\n");
    assert_eq!(
        problems(&file("kubeadm.yaml", &text)),
        ["network/malformed-range at networking.serviceSubnet by kubeadm"]
    );
    assert_eq!(problems(&file("kubeadm.yaml.tpl", &text)), NONE);
    assert_eq!(problems(&in_folder(&[("kubeadm.yaml", &text)])), NONE);
}

#[test]
fn the_lines_below_a_tag_are_still_checked() {
    let constructs = [
        "  labels: {{- include \"labels\" . | nindent 4 }}\n    app: web\n",
        "  labels:\n    {{ .key }}: {{ .value | quote }}\n    {{ .key }}: b\n",
        "  {{ .field }}: |\n    text\n",
        "  labels:\n    {{- toYaml (dict\n      \"a\" 1\n    ) | nindent 4 }}\n",
        "{{/*\nold: [\n---\nolder: ]\n*/}}\n",
        "{# a: [\n#}\n",
        "  {{- if .a }}\n  namespace: a\n  {{- else }}\n  namespace: B_\n  {{- end }}\n",
        "  {{- if .a }}\n  namespace: a\n  {{- end }}\n  {{- if .b }}\n  namespace: b\n  {{- end }}\n",
        "%{ if a ~}\n  namespace: a\n%{ endif ~}\n",
        "  #% if a %#\n  namespace: a\n  #% else %#\n  namespace: B_\n  #% endif %#\n",
        "  finalizers: [{{ .a }}, \"b\"]\n",
        "  finalizers: [${A}]\n",
        "  ${indent(2, extra)}\n",
    ];
    for construct in constructs {
        let report = file("web.yaml", &format!("{SERVICE}{construct}spec:\n  clusterIP: 10.0.0\n"));
        assert_eq!(problems(&report), ["field/invalid at spec.clusterIP"], "{construct}");
    }
}

#[test]
fn a_template_that_cannot_be_read_says_so_and_is_not_broken_yaml() {
    let text = format!("{KUBEADM}networking:\n  podSubnet: 10.0.0.0/33\n[[ if a ]]\n  b: [\n");
    let report = file("kubeadm.yaml.j2", &text);
    assert_eq!(findings(&report), ["network/malformed-range at networking.podSubnet", "input/template at 5"]);
    assert!(diagnostic(&report, "input/template").message.contains("was not checked"));
    assert_eq!(report.gaps.len(), 1);
}

#[test]
fn braces_inside_strings_do_not_excuse_broken_yaml() {
    let text =
        format!("{SERVICE}  annotations:\n    summary: \"{{{{ $labels.pod }}}} is down\"\n   bad: 1\n");
    assert_eq!(problems(&file("web.yaml", &text)), ["yaml/syntax at 7"]);
}

#[test]
fn a_patch_of_kind_may_hold_variables() {
    let script = indoc! {"
        cat <<EOF | kind create cluster --config=-
        kind: Cluster
        apiVersion: kind.x-k8s.io/v1alpha4
        kubeadmConfigPatches:
        - |
          kind: ClusterConfiguration
          networking:
            dnsDomain: lab.example
          controlPlaneEndpoint: ${ENDPOINT}
          ${MORE}
        EOF
    "};
    let report = file("up.sh", script);
    assert_eq!(problems(&report), NONE);
    assert_eq!(report.clusters[0].cluster_domain.value, "lab.example");
}

/// Each whole document that a conformance case has a program refuse.
fn refused_documents() -> Vec<(String, String)> {
    let mut documents = Vec::new();
    for case in conformance_cases().iter().filter(|case| case["expect"]["rejected"] == true) {
        let [file] = case["request"]["files"].as_array().unwrap().as_slice() else { continue };
        let text = file["text"].as_str().unwrap();
        if text.starts_with("apiVersion: ") && text.ends_with('\n') && !text.contains("\n---") {
            documents.push((case["id"].as_str().unwrap().to_owned(), text.to_owned()));
        }
    }
    assert!(documents.len() > 300);
    documents
}

fn refusals(report: &Analysis) -> Vec<String> {
    findings(report).into_iter().filter(|finding| finding.contains(" by ")).collect()
}

#[test]
fn no_refusal_is_claimed_for_a_template_or_a_patch() {
    for (id, text) in refused_documents() {
        let is_loaded =
            |report: &Analysis| report.diagnostics.iter().all(|found| found.rule != "yaml/syntax");
        for (open, close) in [("{{- if .on }}", "{{- end }}"), ("{% if on %}", "{% endif %}")] {
            let report = file("cluster.yaml", &format!("{open}\n{text}{close}\n"));
            assert!(refusals(&report).is_empty() && is_loaded(&report), "{id}: {:?}", findings(&report));
        }
        let report = file("cluster.yaml.j2", &text);
        assert!(refusals(&report).is_empty() && is_loaded(&report), "{id}: {:?}", findings(&report));

        let report =
            report_with("{}", &[("kustomization.yaml", "patches:\n- path: a.yaml\n"), ("a.yaml", &text)]);
        assert_eq!(refusals(&report), NONE, "{id}");
    }
}

#[test]
fn no_refusal_is_claimed_for_an_encrypted_value_or_a_variable() {
    let mut replaced = 0;
    for (id, text) in refused_documents() {
        for refusal in file("a.yaml", &text).diagnostics.iter().filter(|found| found.rejected_by.is_some()) {
            let value = underlined(&text, refusal.location.range);
            let line = text.lines().nth(refusal.location.range.start.line as usize - 1).unwrap_or("");
            let is_plain_value = line.ends_with(&format!(": {value}")) && !line.contains('#');
            if !is_plain_value || !line.starts_with(' ') || refusal.rule.starts_with("yaml/") {
                continue;
            }
            for stand_in in ["ENC[AES256_GCM,data:AAAA,type:str]", "${VALUE}"] {
                let edit =
                    kubeplumb::report::Edit { range: refusal.location.range, text: stand_in.to_owned() };
                let report = in_folder(&[("a.yaml", &kubeplumb::apply_edits(&text, &[edit]).unwrap())]);
                let blames_it = |found: &kubeplumb::report::Diagnostic| {
                    found.rejected_by.is_some() && found.location.range.start == refusal.location.range.start
                };
                assert!(!report.diagnostics.iter().any(blames_it), "{id}: {:?}", findings(&report));
                replaced += 1;
            }
        }
    }
    assert!(replaced > 200, "{replaced}");
}

#[test]
fn no_refusal_is_claimed_for_a_guess_from_one_key() {
    let faults = [
        ("service-cidr: 10.43.0.0/33\n", "cluster-cidr: 10.42.0.0/16\n"),
        ("kube_service_addresses: 10.43.0.0/33\n", "kube_network_plugin: calico\n"),
        ("controlPlaneEndpoint: a:b\n", "certificatesDir: /etc/kubernetes/pki\n"),
    ];
    for (fault, company) in faults {
        let alone = file("settings.yaml", fault);
        assert!(problems(&alone).len() == 1 && refusals(&alone).is_empty(), "{fault}");
        assert_eq!(refusals(&file("settings.yaml", &[fault, company].concat())).len(), 1, "{fault}");
    }
}

#[test]
fn lines_that_a_condition_indents_wrongly_do_not_change_the_type_above() {
    let spec =
        "spec:\n  clusterIP: {{ .ip }}\n  {{- if .dual }}\n    ipFamilyPolicy: {{ .policy }}\n  {{- end }}\n";
    assert_eq!(problems(&file("web.yaml", &format!("{SERVICE}{spec}"))), NONE);
}

#[test]
fn a_tag_of_cloud_init_makes_no_template() {
    let text = "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata:\n  annotations:\n    \
        host: '{{ ds.meta_data.hostname }}'\nspec:\n  clusterNetwork:\n    pods: {cidrBlocks: [10.0.0.0/33]}\n";
    assert_eq!(
        findings(&file("cluster.yaml", text)),
        ["network/malformed-range at spec.clusterNetwork.pods.cidrBlocks[0] by cluster-api"]
    );
}
