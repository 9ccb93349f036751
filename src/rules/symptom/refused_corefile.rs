use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::observed::symptom::{CorefileError, Fault};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/refused-corefile",
    title: "CoreDNS cannot load its Corefile",
    severity: Severity::Error,
    summary: "CoreDNS's log shows that it cannot load its Corefile.",
    explanation: indoc! {"
        CoreDNS exits, and its pods crash. One that is running keeps its old Corefile, so the fault may
        show only at the next restart. The line number counts from the first line of the Corefile, not of
        the ConfigMap. If the Corefile is pasted as well, the finding points at the line.
    "},
    faulty: Example::of("/etc/coredns/Corefile:4 - Error during parsing: Unknown directive 'proxy'\n"),
    sound: Example::of("[INFO] plugin/reload: Running configuration\n"),
    suspect: Some(Suspect::Corefile),
    nature: Nature::Failure,
    upstream: "CoreDNS: `Parse` in `coredns/caddy/caddyfile`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let symptoms = &model.observed.symptoms;
    for error in &symptoms.corefile_errors {
        if symptoms.of(Fault::NoUpstream).any(|known| error.place.span.contains(known.place.span)) {
            continue;
        }
        let subject = match &error.line {
            Some((file, line)) => format!("line {line} of {}", quote(file)),
            None => "its Corefile".to_owned(),
        };
        let (why, help) = explain(error);
        let finding =
            findings.add(&RULE, error.place.clone(), format!("CoreDNS cannot load {subject}. {why}"));
        finding.about(error.setting.as_ref()).help(help);
        if error.setting.is_some() {
            finding.rejected_by("CoreDNS");
        }
    }
}

fn explain(error: &CorefileError) -> (String, &'static str) {
    let reason = error.reason.to_ascii_lowercase();
    let plugin = error.plugin.as_deref().map_or("a plugin".to_owned(), quote);
    let word = error.word.as_deref().map_or("a word".to_owned(), quote);
    if reason.contains("directive") && error.word.as_deref() == Some("proxy") {
        ("`proxy` was removed in CoreDNS 1.5.".to_owned(), "Write `forward` for it.")
    } else if reason.contains("directive") {
        (
            format!("This build has no plugin {word}."),
            "Check the spelling and the braces above it. Otherwise take it out, or run an image that has the plugin.",
        )
    } else if reason.starts_with("loading caddyfile") {
        (
            "The file is not in its pod, or cannot be read.".to_owned(),
            "Check that the ConfigMap has the key `Corefile`, and that it is mounted where `-conf` points.",
        )
    } else if reason.contains("used once") {
        (
            format!("A server block has {plugin} twice, perhaps once through an `import`."),
            "Keep one, or give the other a server block with a zone of its own.",
        )
    } else if reason.contains("already defined") {
        (format!("Two server blocks have the zone {word}."), "Join them, or give one another zone.")
    } else if reason.contains("not an ip address") {
        (
            format!("{word} is neither an address nor a file that it can read."),
            "Give the upstream server's address. A host name does not work here.",
        )
    } else if reason.contains("unknown property") {
        (
            format!("In this release {plugin} has no option {word}."),
            "Take the option out, or close the block above it if it was meant as a plugin.",
        )
    } else if reason.contains("unexpected") && !reason.contains("argument") {
        (
            format!("Its reason: {}.", quote(&error.reason)),
            "Check that each brace has its partner and has spaces around it.",
        )
    } else {
        (
            format!("Its reason: {}.", quote(&error.reason)),
            "Check that line's arguments against the plugin's manual for the release that runs.",
        )
    }
}
