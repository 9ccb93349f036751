//! The rarer forms that each reader takes, mostly as tables of an input and all of its problems.

mod clouds;
mod corefile;
mod distributions;
mod error_lines;
mod k3s;
mod kops;
mod kubeadm;
mod kubectl;
mod nodes;
mod objects;
mod talos;

use std::fmt::Debug;

use kubeplumb::Analysis;
use kubeplumb::report::Severity;

use crate::support::*;

/// Holds each case to its whole list, and shows all that differ.
#[track_caller]
fn table<Case: Copy + Debug>(cases: &[(Case, &[&str])], run: impl Fn(Case) -> Vec<String>) {
    let mut failures = String::new();
    for &(case, expected) in cases {
        let actual = run(case);
        if actual != expected {
            failures += &format!("\n{case:?}\n  gives    {actual:?}\n  expected {expected:?}");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// Each error and warning as its rule and the text that it underlines, then ` by program` for a refusal.
fn marks_with(options: &str, text: &str) -> Vec<String> {
    let mut marks = Vec::new();
    for found in report_with(options, &[("paste.txt", text)]).diagnostics {
        if found.severity != Severity::Info {
            let program = found.rejected_by.map(|program| format!(" by {program}")).unwrap_or_default();
            marks.push(format!("{} {}{program}", found.rule, underlined(text, found.location.range)));
        }
    }
    marks
}

fn marks(text: &str) -> Vec<String> {
    marks_with("{}", text)
}

fn on_release(release: &str, text: &str) -> Analysis {
    report_with(&format!(r#"{{"toolVersion": "{release}"}}"#), &[("paste.txt", text)])
}

/// What each piece was taken for.
fn kinds(text: &str) -> Vec<String> {
    report(text).inputs.into_iter().map(|input| input.kind).collect()
}

fn sans(report: &Analysis) -> Vec<&str> {
    values(&report.clusters[0].api_server_sans)
}

/// How many nodes the first cluster has room for.
fn node_room(report: &Analysis) -> Option<&str> {
    Some(&report.clusters[0].capacity.nodes.as_ref()?.value)
}

/// Those of the first pod.
fn nameservers(report: &Analysis) -> Vec<String> {
    report.pods[0].dns.as_ref().unwrap().nameservers.iter().map(|word| word.value.clone()).collect()
}

#[track_caller]
fn is_left_open(report: &Analysis, words: &str) {
    assert!(report.gaps.iter().any(|gap| gap.what.contains(words)), "{:?}", report.gaps);
}

#[track_caller]
fn is_assumed(report: &Analysis, words: &str) {
    assert!(report.assumptions.iter().any(|text| text.contains(words)), "{:?}", report.assumptions);
}
