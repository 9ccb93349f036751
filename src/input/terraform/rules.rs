//! The faults of Terraform's language itself.

use indoc::indoc;

use crate::base::{Example, Nature, Rule, Severity};

pub static SYNTAX: Rule = Rule {
    id: "terraform/syntax",
    title: "Malformed HCL",
    severity: Severity::Error,
    summary: "Terraform text is not valid HCL.",
    explanation: indoc! {"
        Nothing in a `.tf` or `.tfvars` file with broken syntax is checked. In a paste, a few such lines are
        skipped with a warning, and whatever the blocks then lack counts as unknown. A paste may also have
        `...` for lines that were left out, and may stop before its last braces.
    "},
    faulty: Example::of("resource \"aws_eks_cluster\" \"main\" {\n  name = \"shop\n}\n"),
    sound: Example::of("resource \"aws_eks_cluster\" \"main\" {\n  name = \"shop\"\n}\n"),
    nature: Nature::Unreadable,
    upstream: "Terraform: `ParseConfig` in `hashicorp/hcl/hclsyntax`",
    ..Rule::usual()
};

pub static FAILED_CALL: Rule = Rule {
    id: "terraform/failed-call",
    title: "CIDR function fails",
    severity: Severity::Error,
    summary: "`cidrhost`, `cidrsubnet` or `cidrsubnets` is asked for something outside its CIDR.",
    explanation: indoc! {"
        Terraform stops at such a call. The second argument of `cidrsubnet` is the number of bits to add
        to the prefix length, not the new length, and with 4 bits the blocks are numbered 0 to 15.
    "},
    faulty: Example::of(indoc! {r#"
        kubernetes_network_config {
          service_ipv4_cidr = cidrsubnet("10.64.0.0/12", 4, 16)
        }
    "#}),
    sound: Example::of(indoc! {r#"
        kubernetes_network_config {
          service_ipv4_cidr = cidrsubnet("10.64.0.0/12", 4, 15)
        }
    "#}),
    upstream: "Terraform: `SubnetBig` and `HostBig` in `apparentlymart/go-cidr/cidr`",
    ..Rule::usual()
};
