//! Terraform's language: what is evaluated, what is unknown, and plans and states.

use kubeplumb::Analysis;
use kubeplumb::report::ReportVerdict;

use crate::support::{NONE, diagnostic, findings, problems, report, report_with, request, underlined};

const CIDR: &str = "kubernetes_network_config.service_ipv4_cidr";

fn cluster(value: &str) -> String {
    format!(
        "resource \"aws_eks_cluster\" \"main\" {{\n  kubernetes_network_config {{\n    service_ipv4_cidr = {value}\n  }}\n}}\n"
    )
}

fn services(report: &Analysis) -> Option<&str> {
    report.clusters[0].service_cidrs.as_ref().map(|fact| fact.value[0].as_str())
}

fn with_files(value: &str, others: &[(&str, &str)]) -> Analysis {
    report_with("{}", &[&[("main.tf", &*cluster(value))], others].concat())
}

#[test]
fn the_subset_is_evaluated_and_all_else_is_unknown() {
    let declarations = r#"
        variable "on" { default = true }
        variable "none" {}
        variable "hidden" {
          default   = "10.9.0.0/16"
          sensitive = true
        }
        locals {
          second = 7
          nets   = { blue = ["10.1.0.0/16", "10.2.0.0/16"], "green" = "10.3.0.0/16" }
          a      = local.b
          b      = local.a
        }
        resource "aws_vpc" "other" { cidr_block = "10.4.0.0/16" }
    "#;
    for (value, expected) in [
        (r#""10.${local.second}.0.0/16""#, Some("10.7.0.0/16")),
        ("local.nets.blue[1]", Some("10.2.0.0/16")),
        ("local.nets.blue.0", Some("10.1.0.0/16")),
        (r#"(local.nets["green"])"#, Some("10.3.0.0/16")),
        (r#"var.on ? local.nets.green : file("x")"#, Some("10.3.0.0/16")),
        (r#""${aws_vpc.other.cidr_block}""#, Some("10.4.0.0/16")),
        (r#"cidrsubnet("10.64.0.9/12", "4", 1)"#, Some("10.65.0.0/16")),
        (r#"cidrsubnets("10.0.0.0/16", 8, 4, 8)[1]"#, Some("10.0.16.0/20")),
        (r#"cidrsubnets("10.0.0.0/16", 8, 4, 8)[2]"#, Some("10.0.32.0/24")),
        (r#""${cidrhost("10.0.1.77/24", -256)}/24""#, Some("10.0.1.0/24")),
        ("var.none", None),
        ("var.hidden", None),
        ("local.a", None),
        ("local.nets.red", None),
        ("local.nets.blue[2]", None),
        ("data.x_y.z.cidr", None),
        (r#"lower("10.0.0.0/8")"#, None),
        (r#""10.${count.index}.0.0/8""#, None),
        (r#""10.x.x.x/8""#, None),
    ] {
        let report = with_files(value, &[("other.tf", declarations)]);
        assert_eq!((services(&report), findings(&report)), (expected, vec![]), "{value}");
    }
}

#[test]
fn variable_files_count_in_terraforms_order() {
    let default = ("variables.tf", r#"variable "v" { default = "10.1.0.0/16" }"#);
    let [two, three, four] = [r#"v = "10.2.0.0/16""#, r#"v = "10.3.0.0/16""#, r#"v = "10.4.0.0/16""#];
    for (files, expected) in [
        (vec![], Some("10.1.0.0/16")),
        (vec![("terraform.tfvars", two)], Some("10.2.0.0/16")),
        (
            vec![("b.auto.tfvars", four), ("a.auto.tfvars", three), ("terraform.tfvars", two)],
            Some("10.4.0.0/16"),
        ),
        (vec![("env/prod.tfvars", three), ("terraform.tfvars", two)], Some("10.3.0.0/16")),
        (vec![("prod.tfvars", three), ("test.tfvars", three)], Some("10.3.0.0/16")),
        (vec![("prod.tfvars", three), ("test.tfvars", four)], None),
        (vec![("prod.tfvars", three), ("test.tfvars", "other = 1")], None),
        (vec![("terraform.tfvars", "v = \"10.2")], None),
        (vec![("terraform.tfvars.json", r#"{"v": "10.2.0.0/16"}"#)], Some("10.2.0.0/16")),
        (vec![("terraform.tfvars", "\0GITCRYPT\0")], None),
    ] {
        let report = with_files("var.v", &[&[default], &files[..]].concat());
        assert_eq!(services(&report), expected, "{files:?}");
    }
    let assumptions = with_files("var.v", &[default]).assumptions;
    assert!(assumptions.iter().any(|assumption| assumption.contains("default of `var.v`")));
}

#[test]
fn a_folder_is_a_module_and_its_caller_sets_its_variables() {
    let module = cluster("var.v") + r#"variable "v" { default = "10.0.0.0/8" }"#;
    let call = |value: &str| format!("module \"eks\" {{\n  source = \"../modules/eks\"\n  v = {value}\n}}\n");
    let with = |callers: &[(&str, &str)]| {
        report_with("{}", &[&[("modules/eks/main.tf", &*module)], callers].concat())
    };
    let (prod, test) = (call("local.own") + r#"locals { own = "10.5.0.0/16" }"#, call(r#""10.6.0.0/16""#));
    assert_eq!(services(&with(&[("prod/main.tf", &prod)])), Some("10.5.0.0/16"));
    let both = with(&[("prod/main.tf", &prod), ("test/main.tf", &test)]);
    assert_eq!((services(&both), problems(&both)), (None, vec![]));
    let apart = with_files("local.own", &[("other/main.tf", &prod)]);
    assert_eq!(services(&apart), None);
}

#[test]
fn a_fault_points_at_the_attribute_and_at_its_value() {
    // As long as the expression, so that only the place tells that a fix must not overwrite it.
    let locals = r#"locals { abcdefg = "10.100.0.0/12" }"#;
    let report = with_files("local.abcdefg", &[("locals.tf", locals)]);
    assert_eq!(findings(&report), [format!("network/host-bits at {CIDR} by terraform")]);
    let found = &report.diagnostics[0];
    assert_eq!(underlined(&cluster("local.abcdefg"), found.location.range), "local.abcdefg");
    assert_eq!(underlined(locals, found.related[0].range), "10.100.0.0/12");
    assert_eq!(found.fix, None);
}

#[test]
fn a_call_outside_its_cidr_is_refused() {
    for call in [
        r#"cidrsubnet("10.0.0.0/16", 24, 0)"#,
        r#"cidrhost("10.0.0.0/24", 256)"#,
        r#"cidrhost("10.0.0.0", 1)"#,
    ] {
        assert_eq!(findings(&report(&cluster(call))), ["terraform/failed-call at 3 by terraform"], "{call}");
    }
}

#[test]
fn doubling_expressions_end_as_unknown() {
    let steps: String =
        (0..200).map(|step| format!("  a{step} = \"${{local.a{0}}}${{local.a{0}}}\"\n", step + 1)).collect();
    let lists: String =
        (0..200).map(|step| format!("  a{step} = [local.a{0}, local.a{0}]\n", step + 1)).collect();
    for locals in [steps, lists] {
        let report = with_files(
            "local.a188",
            &[("locals.tf", &format!("locals {{\n{locals}  a200 = \"{}\"\n}}\n", "x.".repeat(4000)))],
        );
        assert_eq!((services(&report), findings(&report)), (None, vec![]));
    }
}

#[test]
fn a_paste_may_be_cut_and_a_file_may_not() {
    let start = "resource \"azurerm_kubernetes_cluster\" \"main\" {\n  network_profile {\n    service_cidr = \"10.2.0.0/16\"\n";
    for rest in ["", "    ...\n  }\n}\n", "    # ...\n  }\n}\n", "    dns_service_ip = <redacted>\n  }\n}\n"]
    {
        let report = report(&format!("This is ours:\n```hcl\n{start}{rest}```\n"));
        assert_eq!((services(&report), findings(&report)), (Some("10.2.0.0/16"), vec![]), "{rest}");
    }
    assert_eq!(problems(&report_with("{}", &[("main.tf", start)])), ["terraform/syntax at 3"]);
    let lone =
        report("network_profile {\n  service_cidr = \"10.2.0.0/16\"\n  dns_service_ip = \"10.0.0.10\"\n}\n");
    assert_eq!(findings(&lone), ["field/invalid at network_profile.dns_service_ip by aks"]);
}

#[test]
fn a_cluster_that_count_switches_off_is_not_judged() {
    let text = cluster(r#""10.0.0.0/8""#).replacen('\n', "\n  count = var.on ? 1 : 0\n", 1)
        + r#"variable "on" { default = false }"#;
    let report = report_with("{}", &[("main.tf", &text)]);
    assert_eq!((report.clusters.len(), problems(&report)), (0, vec![]));
}

#[test]
fn a_plans_configuration_tells_a_default_from_an_unknown_value() {
    let plan = |profile: &str| {
        report(&format!(
            r#"{{"planned_values": {{"root_module": {{"child_modules": [{{"resources": [
              {{"address": "module.a[0].azurerm_subnet.s", "type": "azurerm_subnet", "values": {{"address_prefixes": ["10.0.8.0/22"]}}}},
              {{"address": "module.a[0].azurerm_kubernetes_cluster.c", "type": "azurerm_kubernetes_cluster",
                "values": {{"default_node_pool": [{{}}], "network_profile": [{{"network_plugin": "azure"}}]}}}}]}}]}}}},
            "configuration": {{"root_module": {{"module_calls": {{"a": {{"module": {{"resources": [
              {{"address": "azurerm_kubernetes_cluster.c", "expressions": {{
                "default_node_pool": [{{"vnet_subnet_id": {{"references": ["azurerm_subnet.s.id", "azurerm_subnet.s"]}}}}],
                "network_profile": [{{{profile}}}]}}}}]}}}}}}}}}}}}"#
        ))
    };
    assert_eq!(findings(&plan("")), ["network/refused-overlap at address_prefixes by aks"]);
    let unknown = plan(
        r#""service_cidr": {"references": ["data.x.y"]}, "dns_service_ip": {"references": ["data.x.y"]}"#,
    );
    assert_eq!((services(&unknown), findings(&unknown)), (None, vec![]));
}

const SECRETS: [&str; 6] = [
    "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL",
    "correct-horse-1",
    "correct-horse-2",
    "correct-horse-3",
    "correct-horse-4",
    "correct-horse-5",
];

fn files_with_secrets() -> [(&'static str, String); 4] {
    let [key, one, two, three, four, five] = SECRETS;
    let values = format!(
        r#"{{"id": "a", "name": "shop", "kube_config": [{{"client_key": "{key}", "password": "{one}"}}],
          "kube_config_raw": "users:\n- user:\n    token: {two}\n", "custom_data": "{three}",
          "network_profile": [{{"network_plugin": "azure", "service_cidr": "172.16.0.0/16", "dns_service_ip": "172.16.0.10"}}]}}"#
    );
    let kind = r#""mode": "managed", "type": "azurerm_kubernetes_cluster", "name": "main""#;
    let outputs = format!(r#""outputs": {{"a": {{"value": "{four}", "sensitive": true}}}}"#);
    let state = format!(
        r#"{{"version": 4, "terraform_version": "1.11.5", {outputs}, "resources": [{{{kind}, "instances": [{{"attributes": {values},
          "sensitive_attributes": [[{{"type": "get_attr", "value": "custom_data"}}]]}}]}}]}}"#
    );
    let plan = format!(
        r#"{{"format_version": "1.2", "variables": {{"b": {{"value": "{five}"}}}},
          "planned_values": {{{outputs}, "root_module": {{"resources": [{{{kind}, "values": {values}, "sensitive_values": {{"custom_data": true}}}}]}}}},
          "resource_changes": [{{{kind}, "change": {{"after": {values}, "after_sensitive": {{"custom_data": true}}}}}}],
          "configuration": {{"root_module": {{"variables": {{"b": {{"sensitive": true}}}}}}}}}}"#
    );
    let hcl = format!(
        "resource \"azurerm_kubernetes_cluster\" \"main\" {{\n  service_principal {{\n    client_secret = \"{one}\"\n  }}\n}}\n\
         variable \"admin_password\" {{\n  default = \"{two}\"\n}}\nvariable \"c\" {{\n  sensitive = true\n  default = \"{three}\"\n}}\n"
    );
    let tfvars = format!("```\n$ cat terraform.tfvars\nclient_secret = \"{one}\"\n```\n{}", cluster("null"));
    [("terraform.tfstate", state), ("plan.json", plan), ("main.tf", hcl), ("paste", tfvars)]
}

#[test]
fn no_secret_reaches_a_report_or_a_link() {
    for (name, text) in files_with_secrets() {
        let report = report_with("{}", &[(name, &text)]);
        assert_eq!((report.clusters.len(), problems(&report)), (1, vec![]), "{name}");
        let shared = kubeplumb::redact(&text).text;
        for secret in SECRETS {
            assert!(!format!("{report:?}").contains(secret), "{secret} is in the report of {name}");
            assert!(!shared.contains(secret), "{secret} is in the link of {name}");
        }
        assert_eq!(services(&report_with("{}", &[(name, &shared)])), services(&report), "{name}");
    }
}

#[test]
fn an_object_with_too_many_keys_is_not_parsed() {
    let keys: String = (0..5000).map(|key| format!("k{key} = 1\n")).collect();
    let report = with_files("null", &[("big.tf", &format!("locals {{\n a = {{\n{keys}}}\n}}\n"))]);
    assert!(diagnostic(&report, "input/over-limit").message.contains("4,000 keys"));
    assert_eq!(findings(&with_files("null", &[])), NONE);
}

#[test]
fn an_object_may_repeat_a_key() {
    let locals = |repeats: usize| {
        format!(
            "locals {{\n nets = {{\n  own = \"10.1.0.0/16\"\n{}}}\n}}\n",
            "  \"a\" = \"10.2.0.0/16\"\n".repeat(repeats + 1)
        )
    };
    let report = with_files("local.nets.own", &[("locals.tf", &locals(3))]);
    assert_eq!((services(&report), findings(&report)), (Some("10.1.0.0/16"), vec![]));
    assert_eq!(services(&with_files("local.nets.a", &[("locals.tf", &locals(3))])), None);
    assert_eq!(findings(&with_files("null", &[("locals.tf", &locals(30))])), ["input/over-limit at 29"]);
}

#[test]
fn a_template_or_an_encrypted_file_is_no_syntax_error() {
    for text in [
        "{% for a in b %}\nv = 1\n{% endfor %}\n",
        "v = {{ a }}\n",
        "{\n\"data\": \"ENC[AES256_GCM,data:YQ==]\"\n}\n",
    ] {
        assert_eq!(problems(&with_files("null", &[("prod.tfvars", text)])), NONE, "{text}");
    }
}

#[test]
fn an_attribute_that_is_not_known_keeps_the_verdict_open() {
    assert_eq!(with_files("data.a_b.c.cidr", &[]).verdict, ReportVerdict::Inconclusive);
    let other = (
        "network/main.tf",
        "variable \"subnet_cidr\" {\n  validation { error_message = \"It failed.\" }\n}\n",
    );
    assert_eq!(with_files(r#""10.1.0.0/16""#, &[other]).verdict, ReportVerdict::Clean);
}

#[test]
fn a_module_is_known_by_any_spelling_of_its_source() {
    for (source, clusters) in [
        ("registry.opentofu.org/terraform-aws-modules/eks/aws", 1),
        ("git::https://github.com/terraform-aws-modules/terraform-aws-eks.git?ref=v21.1.0", 1),
        ("git@github.com:terraform-aws-modules/terraform-aws-eks.git", 1),
        ("terraform-aws-modules/eks/aws//modules/karpenter", 0),
        ("github.com/other/terraform-aws-eks", 0),
    ] {
        let report = report(&format!("module \"eks\" {{\n  source = \"{source}\"\n}}\n"));
        assert_eq!(report.clusters.len(), clusters, "{source}");
    }
}

#[test]
fn a_printed_plan_gives_the_values_after_it() {
    let plan = r#"  # aws_eks_cluster.main must be replaced
-/+ resource "aws_eks_cluster" "main" {
      ~ id       = "shop" -> (known after apply)
      - tags     = {} -> null
      - identity = [
          - "a",
        ] -> (known after apply)
        # (3 unchanged attributes hidden)

      ~ kubernetes_network_config {
          ~ service_ipv4_cidr = "172.20.0.0/16" -> "100.64.0.0/16" # forces replacement
          + service_ipv6_cidr = (known after apply)
        }
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;
    let report = report(plan);
    assert_eq!(findings(&report), [format!("field/invalid at {CIDR} by terraform")]);
    assert_eq!(underlined(plan, report.diagnostics[0].location.range), "100.64.0.0/16");
}

#[test]
fn a_printed_state_shows_a_cluster_that_exists() {
    let report = report(
        "resource \"google_container_cluster\" \"main\" {\n    cluster_ipv4_cidr = \"10.4.0.0/14\"\n    id = \"a\"\n    \
         ip_allocation_policy {\n        services_ipv4_cidr_block = \"10.8.0.0/20\"\n    }\n    key = (sensitive value)\n}\n",
    );
    assert_eq!((services(&report), findings(&report)), (Some("10.8.0.0/20"), vec![]));
}

#[test]
fn a_link_holds_only_the_clusters_and_networks_of_a_state() {
    let state = r#"{"version": 4, "terraform_version": "0.13.7", "outputs": {"a": {"value": "plain one"}}, "resources": [
      {"mode": "managed", "type": "random_string", "instances": [{"attributes": {"result": "plain two"}}]},
      {"mode": "managed", "type": "aws_eks_cluster", "instances": [{"private": "plain three",
        "attributes": {"id": "a", "kubernetes_network_config": [{"service_ipv4_cidr": "10.9.0.0/16"}]}}]}]}"#;
    let shared = kubeplumb::redact(state).text;
    assert!(!shared.contains("plain"), "{shared}");
    assert_eq!(services(&report(&shared)), Some("10.9.0.0/16"));
}

#[test]
fn in_a_folder_only_a_clusters_module_has_to_be_valid() {
    let found = |files: &[(&str, &str)]| {
        let mut request = request("{}", files);
        request.files.iter_mut().for_each(|file| file.found = true);
        kubeplumb::analyze(&request).unwrap()
    };
    let (sound, broken) = (cluster(r#""10.1.0.0/16""#), "locals {\n  subnet = \"\n}\n");
    let apart = found(&[("eks/main.tf", &sound), ("dns/main.tf", broken)]);
    assert_eq!((apart.verdict, apart.inputs.len()), (ReportVerdict::Clean, 2));
    assert_eq!(
        findings(&found(&[("eks/main.tf", &sound), ("eks/locals.tf", broken)])),
        ["terraform/syntax at 2"]
    );
    assert_eq!(findings(&found(&[("eks/main.tf", &sound.replace("16\"", "16"))])), ["terraform/syntax at 3"]);
    let overridden = found(&[("eks/main.tf", &sound), ("eks/override.tf", &cluster(r#""10.0.0.0/8""#))]);
    assert_eq!(overridden.verdict, ReportVerdict::Inconclusive);
}
