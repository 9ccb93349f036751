//! Checks that hold for every rule: its examples do what they say, and its fixes work.

mod safe_fixes;
mod support;

use std::collections::BTreeSet;

use kubeplumb::report::{Diagnostic, RuleExample, Severity};
use kubeplumb::{Analysis, FileContent, Request, analyze, apply_edits, rules};
use serde_json::{Value, json};

#[test]
fn ids_are_unique_and_of_one_form() {
    let mut seen = BTreeSet::new();
    for rule in rules() {
        let is_word = |part: &str| {
            !part.is_empty() && part.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        };
        assert!(
            rule.id.split_once('/').is_some_and(|(family, fault)| is_word(family) && is_word(fault)),
            "{}",
            rule.id
        );
        assert!(rule.summary.ends_with('.') && !rule.explanation.is_empty(), "{}", rule.id);
        let words = rule.title.split(' ').count();
        let is_own_title = rule.title != rule.summary.trim_end_matches('.');
        assert!(is_own_title && (2..=7).contains(&words), "{} needs a short `title`", rule.id);
        let source = std::fs::read_to_string(&rule.source).unwrap();
        assert!(source.contains(&rule.title), "{} is not declared in {}", rule.id, rule.source);
        assert!(seen.insert(rule.id.clone()), "{} is declared twice", rule.id);
    }
}

#[test]
fn each_faulty_example_draws_its_rule_and_no_sound_one_does() {
    let mut failures = Vec::new();
    for rule in rules() {
        for (example, expected) in [(&rule.faulty, true), (&rule.sound, false)] {
            let report = analyze(&request_of(example)).unwrap();
            if report.diagnostics.iter().any(|diagnostic| diagnostic.rule == rule.id) != expected {
                let which = if expected { "faulty" } else { "sound" };
                failures.push(format!(
                    "{}: the {which} example gives {:?}",
                    rule.id,
                    support::findings(&report)
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_diagnostic_has_a_listed_rule_and_every_refusal_is_an_error() {
    let listed: BTreeSet<String> = rules().into_iter().map(|rule| rule.id).collect();
    for (name, request) in inputs() {
        for diagnostic in analyze(&request).unwrap().diagnostics {
            assert!(listed.contains(&diagnostic.rule), "{name}: {} is not listed", diagnostic.rule);
            assert!(diagnostic.rejected_by.is_none() || diagnostic.severity == Severity::Error, "{name}");
        }
    }
}

#[test]
fn every_fix_parses_mends_its_finding_and_settles() {
    let (mut checked, mut failures) = (0, Vec::new());
    for (name, request) in inputs() {
        let report = analyze(&request).unwrap();
        failures
            .extend(support::undeclared_fixes(&report).iter().map(|rule| format!("{rule} needs `has_fix`")));
        for diagnostic in report.diagnostics.iter().filter(|diagnostic| diagnostic.fix.is_some()) {
            checked += 1;
            if let Err(failure) = check_fix(&request, &report, diagnostic) {
                failures.push(format!("{name}: the fix of {} {failure}", diagnostic.rule));
            }
        }
        if !settles(request) {
            failures.push(format!("{name}: fixing never ends"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(checked > 0, "no fix was offered");
}

fn check_fix(request: &Request, before: &Analysis, diagnostic: &Diagnostic) -> Result<(), String> {
    let fixed = with_fix(request, diagnostic);
    let after = analyze(&fixed).unwrap();
    let count = |report: &Analysis, test: &dyn Fn(&Diagnostic) -> bool| {
        report.diagnostics.iter().filter(|d| test(d)).count()
    };
    let is_syntax = |other: &Diagnostic| other.rule.starts_with("yaml/");
    let is_same = |other: &Diagnostic| other.rule == diagnostic.rule && other.message == diagnostic.message;
    if count(&after, &is_syntax) > count(before, &is_syntax) {
        return Err("breaks the syntax".into());
    }
    if count(&after, &is_same) >= count(before, &is_same) {
        return Err("leaves the finding".into());
    }
    if line_ends(&fixed) != line_ends(request) {
        return Err("mixes line ends".into());
    }
    if !diagnostic.fix.as_ref().unwrap().safe {
        return Ok(());
    }
    safe_fixes::check(text_of(request, diagnostic), text_of(&fixed, diagnostic), before, diagnostic)?;
    // A file that does not parse has no derived values to keep.
    if !is_syntax(diagnostic) && derived(before) != derived(&after) {
        return Err(format!("is marked safe, but turns {} into {}", derived(before), derived(&after)));
    }
    Ok(())
}

fn settles(mut request: Request) -> bool {
    for _ in 0..50 {
        match analyze(&request).unwrap().diagnostics.iter().find(|diagnostic| diagnostic.fix.is_some()) {
            Some(diagnostic) => request = with_fix(&request, diagnostic),
            None => return true,
        }
    }
    false
}

fn with_fix(request: &Request, diagnostic: &Diagnostic) -> Request {
    let fix = diagnostic.fix.as_ref().unwrap();
    let mut request = request.clone();
    let position = request.files.iter().position(|file| file.name.as_ref() == Some(&fix.file));
    let FileContent::Text(text) = &mut request.files[position.unwrap()].text else { unreachable!() };
    *text = apply_edits(text, &fix.edits).unwrap();
    request
}

/// The text of the file that a diagnostic's fix edits.
fn text_of<'r>(request: &'r Request, diagnostic: &Diagnostic) -> &'r str {
    let name = &diagnostic.fix.as_ref().unwrap().file;
    let file = request.files.iter().find(|file| file.name.as_ref() == Some(name));
    let FileContent::Text(text) = &file.unwrap().text else { unreachable!() };
    text
}

/// For each file, whether it has CRLF and bare LF side by side.
fn line_ends(request: &Request) -> Vec<bool> {
    let is_mixed = |text: &str| text.contains("\r\n") && text.replace("\r\n", "").contains('\n');
    request.files.iter().map(|file| matches!(&file.text, FileContent::Text(text) if is_mixed(text))).collect()
}

/// The values of the running cluster and its pods, without their reasons.
fn derived(report: &Analysis) -> Value {
    let clusters = report.clusters.iter().map(|cluster| {
        let lists = [&cluster.service_cidrs, &cluster.pod_cidrs, &cluster.dns_service_ips];
        let lists = lists.map(|fact| fact.as_ref().map(|fact| &fact.value));
        json!([cluster.cluster_domain.value, lists, support::values(&cluster.api_server_sans)])
    });
    let pods = report.pods.iter().map(|pod| json!(pod.dns.as_ref().map(|dns| &dns.resolv_conf)));
    clusters.chain(pods).collect()
}

fn request_of(example: &RuleExample) -> Request {
    support::request(&example.options, &[("example", &example.text)])
}

/// Every rule's faulty example, also with CRLF, with comments and beside other documents, then the
/// inputs that tempt a fix to do harm, and every conformance case.
fn inputs() -> Vec<(String, Request)> {
    let mut inputs = Vec::new();
    for rule in rules() {
        let crlf = RuleExample { text: rule.faulty.text.replace('\n', "\r\n"), ..rule.faulty.clone() };
        inputs.push((format!("{} with CRLF", rule.id), request_of(&crlf)));
        for (variant, text) in safe_fixes::variants(&rule.faulty.text) {
            inputs.push((
                format!("{} {variant}", rule.id),
                request_of(&RuleExample { text, ..rule.faulty.clone() }),
            ));
        }
        inputs.push((rule.id, request_of(&rule.faulty)));
    }
    for (options, text) in safe_fixes::tempting_inputs() {
        inputs.push((format!("{text:?}"), support::request(options, &[("example", &text)])));
    }
    for case in support::conformance_cases() {
        let mut request: Request = serde_json::from_value(case["request"].clone()).unwrap();
        for (index, file) in request.files.iter_mut().enumerate() {
            file.name.get_or_insert(format!("input-{}", index + 1));
        }
        inputs.push((case["id"].as_str().unwrap().to_owned(), request));
    }
    inputs
}
