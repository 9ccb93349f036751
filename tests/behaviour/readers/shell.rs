//! Conditions, variables and quoting in scripts.

use super::*;
use crate::support::*;

const CREATE: &str = "kubectl create namespace kube-system";

fn script(text: &str) -> Analysis {
    report_with("{}", &[("setup.sh", text)])
}

#[test]
fn a_command_may_fail_in_a_condition_or_behind_one() {
    for (text, is_fault) in [
        (format!("{CREATE}\n"), true),
        (format!("if {CREATE}; then\n  echo made\nfi\n"), false),
        (format!("if ! kubectl get ns kube-system; then\n  {CREATE}\nfi\n"), false),
        (format!("if [ -n \"$A\" ]; then\n  echo a\nfi\n{CREATE}\n"), true),
        (format!("if [ -n \"$A\" ]; then echo a; elif [ -n \"$B\" ]; then echo b; fi\n{CREATE}\n"), true),
        (format!("for node in a b; do\n  {CREATE}\ndone\n"), true),
    ] {
        for report in [script(&text), report(&text)] {
            assert_eq!(problems(&report).len(), usize::from(is_fault), "{text}{:?}", findings(&report));
        }
    }
}

#[test]
fn a_variable_is_gone_once_it_is_unset() {
    let with = |line: &str| {
        script(&format!(
            "export INSTALL_K3S_EXEC='--service-cidr 10.50.0.0/16'\n{line}\ncurl -sfL https://get.k3s.io | sh -\n"
        ))
    };
    assert_eq!(service_cidr(&with("unset OTHER")), Some("10.50.0.0/16"));
    assert_eq!(service_cidr(&with("unset OTHER INSTALL_K3S_EXEC")), Some("10.43.0.0/16"));
}

#[test]
fn a_value_is_read_through_its_quoting() {
    for text in [
        "kubeadm init --service-cidr \"10.32.\\\n0.0/16\"\n",
        "kubeadm init --service-cidr ‘10.32.0.0/16’\n",
        "echo -e cluster-init: true\\\\nservice-cidr: 10.32.0.0/16 > /etc/rancher/k3s/config.yaml\n",
    ] {
        assert_eq!(service_cidr(&script(text)), Some("10.32.0.0/16"), "{text}");
    }
}

#[test]
fn what_commands_inherit_counts_against_the_limit_on_variables() {
    let report = script(&format!("export A={}\n{}", "a".repeat(100_000), "kubectl get pods\n".repeat(200)));
    assert_eq!(problems(&report), ["input/over-limit at 169"]);
}
