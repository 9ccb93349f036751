//! Terraform's rarer expressions, and the forms of its plans.

use kubeplumb::{File, FileContent, analyze};
use serde_json::{Value, json};

use super::*;
use crate::support::*;

fn cluster(value: &str) -> String {
    format!(
        "resource \"aws_eks_cluster\" \"main\" {{\n  kubernetes_network_config {{\n    service_ipv4_cidr = {value}\n  }}\n}}\n"
    )
}

#[test]
fn what_depends_on_an_unknown_is_unknown_and_no_fault() {
    let declarations = "variable \"none\" {}\nresource \"aws_vpc\" \"own\" {\n  count = 1\n  cidr_block = \"10.4.0.0/16\"\n}\n";
    for (value, expected) in [
        ("aws_vpc.own[0].cidr_block", Some("10.4.0.0/16")),
        (r#"var.none ? "10.1.0.0/16" : "10.2.0.0/16""#, None),
        ("cidrsubnet(var.none, 4, 1)", None),
        (r#"cidrsubnet("10.0.0.0/8", var.none, 1)"#, None),
        (r#"cidrsubnet("10.0.0.0/8", 4)"#, None),
        (r#""10.%{ if var.none }1%{ else }2%{ endif }.0.0/16""#, None),
    ] {
        let report = report_with("{}", &[("main.tf", &(cluster(value) + declarations))]);
        assert_eq!((service_cidr(&report), findings(&report)), (expected, vec![]), "{value}");
    }
}

#[test]
fn variable_files_have_to_agree_on_lists_and_objects_too() {
    let default = r#"variable "v" { default = { a = "10.1.0.0/16" } }"#;
    let list = r#"v = ["10.2.0.0/16"]"#;
    for (value, prod, test, expected) in [
        ("var.v[0]", list, list, Some("10.2.0.0/16")),
        ("var.v[0]", list, r#"v = ["10.3.0.0/16"]"#, None),
        ("var.v[0]", list, "v = null", None),
        ("var.v[0]", r#"v = ["10.2.0.0/16", null]"#, r#"v = ["10.2.0.0/16", null]"#, Some("10.2.0.0/16")),
        ("var.v.a", "other = 1", "other = 2", Some("10.1.0.0/16")),
        ("var.v.a", "other = 1", r#"v = { a = "10.3.0.0/16" }"#, None),
    ] {
        let files = [("main.tf", &*(cluster(value) + default)), ("prod.tfvars", prod), ("test.tfvars", test)];
        assert_eq!(service_cidr(&report_with("{}", &files)), expected, "{prod}, {test}");
    }
}

#[test]
fn a_variable_file_that_cannot_be_read_may_replace_any_default() {
    let main = cluster("var.v") + r#"variable "v" { default = "10.1.0.0/16" }"#;
    let git_crypt: Vec<u8> = b"\0GITCRYPT\0".iter().copied().chain((0..=255).rev()).collect();
    for (name, bytes) in [
        ("terraform.tfvars", &git_crypt[..]),
        ("terraform.tfvars.json", &git_crypt),
        ("terraform.tfvars.json", br#"{"v": "10.2.0.0/16", "w": ["#),
        ("terraform.tfvars.json", br#"{"v": "ENC[AES256_GCM,data:YQ==]", "sops": {"mac": "ENC[a]"}}"#),
        ("terraform.tfvars.json", br#"["10.2.0.0/16"]"#),
    ] {
        let mut request = request("{}", &[("main.tf", &main)]);
        request.files.push(File { text: FileContent::Bytes(bytes.to_vec()), ..File::new(name, "") });
        assert_eq!(
            service_cidr(&analyze(&request).unwrap()),
            None,
            "{name}: {}",
            String::from_utf8_lossy(bytes)
        );
    }
}

#[test]
fn a_module_from_github_is_known_by_its_repository_and_folder() {
    for (address, clusters) in [
        ("terraform-aws-eks.git", 1),
        ("terraform-aws-eks.git//", 1),
        ("terraform-aws-eks.git//.", 1),
        ("terraform-aws-eks.git//modules/karpenter", 0),
        ("eks.git", 0),
    ] {
        let source = format!("git::https://github.com/terraform-aws-modules/{address}?ref=v21.0.0");
        let text = format!("module \"eks\" {{\n  source = \"{source}\"\n}}\n");
        assert_eq!(report_with("{}", &[("main.tf", &text)]).clusters.len(), clusters, "{address}");
    }
}

#[test]
fn too_much_to_evaluate_is_reported() {
    let doublings: String =
        (1..20).map(|level| format!("  a{level} = [local.a{0}, local.a{0}]\n", level - 1)).collect();
    let clusters: String =
        (0..120).map(|index| cluster("local.a19").replace("main", &format!("c{index}"))).collect();
    let gke = "resource \"google_container_cluster\" \"last\" {}\n";
    let report =
        report_with("{}", &[("main.tf", &format!("locals {{\n  a0 = 1\n{doublings}}}\n{clusters}{gke}"))]);
    assert!(diagnostic(&report, "input/over-limit").message.contains("too long to evaluate"));
}

#[test]
fn too_many_repeated_keys_in_a_paste_are_reported() {
    let text =
        format!("{}locals {{\n  tags = {{\n{}  }}\n}}\n", cluster("null"), "    team = 1\n".repeat(30));
    assert_eq!(diagnostic(&report(&text), "input/over-limit").location.range.start.line, 33);
}

fn plan(plan: Value) -> Analysis {
    report_with("{}", &[("plan.json", &serde_json::to_string_pretty(&plan).unwrap())])
}

fn eks_values() -> Value {
    json!({
        "name": "shop",
        "tags": null,
        "enabled_cluster_log_types": ["api"],
        "kubernetes_network_config": [{"service_ipv4_cidr": "10.7.0.0/16"}],
    })
}

#[test]
fn a_plan_s_changes_are_read_where_it_has_no_planned_values() {
    let change = |mode, after, sensitive| {
        let change = json!({"after": after, "after_sensitive": sensitive});
        json!({"address": "aws_eks_cluster.main", "mode": mode, "type": "aws_eks_cluster", "change": change})
    };
    for (is_sensitive, expected) in [(false, Some("10.7.0.0/16")), (true, None)] {
        let mask = json!({
            "enabled_cluster_log_types": [false],
            "kubernetes_network_config": [{"service_ipv4_cidr": is_sensitive}],
        });
        let deleted = change("managed", Value::Null, json!(false));
        let looked_up = change("data", eks_values(), json!({}));
        let report =
            plan(json!({"resource_changes": [deleted, looked_up, change("managed", eks_values(), mask)]}));
        assert_eq!((report.clusters.len(), service_cidr(&report)), (1, expected));
    }
}

#[test]
fn a_plan_s_reference_to_a_counted_resource_leads_to_its_first_instance() {
    let resource = |address: &str, values| json!({"address": address, "type": address.split('.').next(), "values": values});
    let refers = |address| json!({"references": [address]});
    let report = plan(json!({
        "planned_values": {"root_module": {"resources": [
            resource("aws_vpc.own", json!({"cidr_block": "10.7.0.0/16"})),
            resource("aws_subnet.own[0]", json!({"cidr_block": "10.7.1.0/24"})),
            resource("aws_eks_cluster.main", json!({
                "kubernetes_network_config": [{"service_ipv4_cidr": "10.7.0.0/16"}],
                "vpc_config": [{}],
            })),
        ]}},
        "configuration": {"root_module": {"resources": [
            {"address": "aws_subnet.own", "expressions": {"vpc_id": refers("aws_vpc.own")}},
            {"address": "aws_eks_cluster.main", "expressions": {"vpc_config": [{"subnet_ids": refers("aws_subnet.own")}]}},
        ]}},
    }));
    assert_eq!(
        problems(&report),
        ["network/refused-overlap at kubernetes_network_config.service_ipv4_cidr by eks"]
    );
}

#[test]
fn in_a_state_an_id_leads_to_the_resource_of_the_type_that_is_meant() {
    let resource = |kind, attributes| json!({"type": kind, "instances": [{"attributes": attributes}]});
    let with = |vpc_id| {
        let cluster = json!({
            "kubernetes_network_config": [{"service_ipv4_cidr": "10.7.0.0/16"}],
            "vpc_config": [{"subnet_ids": ["subnet-1"]}],
        });
        problems(&plan(json!({"terraform_version": "1.9.0", "resources": [
            resource("aws_vpc", json!({"id": "vpc-1", "cidr_block": "10.7.0.0/16"})),
            resource("aws_vpc", json!({"id": "vpc-2", "cidr_block": "10.8.0.0/16"})),
            resource("aws_default_route_table", json!({"id": "vpc-1"})),
            resource("aws_subnet", json!({"id": "subnet-1", "vpc_id": vpc_id})),
            resource("aws_eks_cluster", cluster),
        ]})))
    };
    assert_eq!(
        with("vpc-1"),
        ["network/refused-overlap at kubernetes_network_config.service_ipv4_cidr by eks"]
    );
    assert_eq!(with("vpc-2"), NONE);
}
