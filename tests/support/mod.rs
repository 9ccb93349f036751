//! The few functions that all Rust tests go through, so that internals can change freely.
#![allow(dead_code, reason = "each test binary uses its own part")]

mod random;

#[allow(unused_imports, reason = "each test binary uses its own part")]
pub use random::Random;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use kubeplumb::report::{Diagnostic, Fact, TextRange};
use kubeplumb::{Analysis, File, Request, analyze, apply_edits, rules};

/// An empty list of findings.
pub const NONE: [&str; 0] = [];

/// The report for one paste.
pub fn report(text: &str) -> Analysis {
    report_with("{}", &[("paste.txt", text)])
}

/// The report for named files, with the request's other fields as JSON.
pub fn report_with(options: &str, files: &[(&str, &str)]) -> Analysis {
    let report = analyze(&request(options, files)).unwrap();
    assert_eq!(undeclared_fixes(&report), NONE, "set `has_fix`");
    report
}

/// The rules that offer a fix here, though their page says that they have none.
pub fn undeclared_fixes(report: &Analysis) -> Vec<&str> {
    static DECLARED: LazyLock<BTreeSet<String>> =
        LazyLock::new(|| rules().into_iter().filter(|rule| rule.has_fix).map(|rule| rule.id).collect());
    let fixed = report.diagnostics.iter().filter(|diagnostic| diagnostic.fix.is_some());
    fixed.map(|diagnostic| diagnostic.rule.as_str()).filter(|rule| !DECLARED.contains(*rule)).collect()
}

/// The report for files that were come upon in a folder.
pub fn in_folder(files: &[(&str, &str)]) -> Analysis {
    let mut request = request("{}", files);
    request.files.iter_mut().for_each(|file| file.found = true);
    analyze(&request).unwrap()
}

pub fn request(options: &str, files: &[(&str, &str)]) -> Request {
    let mut fields: serde_json::Value = serde_json::from_str(options).unwrap();
    fields["files"] = serde_json::json!([]);
    let files = files.iter().map(|(name, text)| File::new(name, text)).collect();
    Request { files, ..serde_json::from_value(fields).unwrap() }
}

/// Each diagnostic as `rule at path` or `rule at line`, then ` by program` for a refusal.
pub fn findings(report: &Analysis) -> Vec<String> {
    report.diagnostics.iter().map(summary).collect()
}

/// The same for errors and warnings alone.
pub fn problems(report: &Analysis) -> Vec<String> {
    let is_problem = |diagnostic: &&Diagnostic| diagnostic.severity != kubeplumb::report::Severity::Info;
    report.diagnostics.iter().filter(is_problem).map(summary).collect()
}

fn summary(Diagnostic { rule, location, rejected_by, .. }: &Diagnostic) -> String {
    let place = location.path.clone().unwrap_or_else(|| location.range.start.line.to_string());
    let program = rejected_by.as_ref().map(|program| format!(" by {program}")).unwrap_or_default();
    format!("{rule} at {place}{program}")
}

#[track_caller]
pub fn diagnostic<'a>(report: &'a Analysis, rule: &str) -> &'a Diagnostic {
    let found = report.diagnostics.iter().find(|diagnostic| diagnostic.rule == rule);
    found.unwrap_or_else(|| panic!("no {rule} among {:?}", findings(report)))
}

/// The text after the fix of this rule's first diagnostic.
#[track_caller]
pub fn fixed(text: &str, report: &Analysis, rule: &str) -> String {
    apply_edits(text, &diagnostic(report, rule).fix.as_ref().expect("a fix").edits).unwrap()
}

/// The text that a range underlines.
pub fn underlined(text: &str, range: TextRange) -> String {
    let mark =
        |at| kubeplumb::report::Edit { range: TextRange { start: at, end: at }, text: "\u{e000}".into() };
    let marked = apply_edits(text, &[mark(range.start), mark(range.end)]).unwrap();
    marked.split('\u{e000}').nth(1).unwrap().to_owned()
}

pub fn values(facts: &[Fact<String>]) -> Vec<&str> {
    facts.iter().map(|fact| fact.value.as_str()).collect()
}

/// The cases of every suite in `tests/conformance`, in order of file name.
pub fn conformance_cases() -> Vec<serde_json::Value> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance")).unwrap();
    let mut suites: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    suites.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    suites.sort();
    let text: String = suites.iter().map(|suite| std::fs::read_to_string(suite).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The rules whose examples are inputs that may stand in any file, so all but those of `kubeplumb.yaml`.
pub fn rules_of_inputs() -> Vec<kubeplumb::report::RulePage> {
    kubeplumb::rules().into_iter().filter(|rule| !rule.id.starts_with("config/")).collect()
}

/// None where they are not known.
pub fn cidrs(fact: &Option<Fact<Vec<String>>>) -> Vec<String> {
    fact.as_ref().map(|fact| fact.value.clone()).unwrap_or_default()
}
