//! What all steps of loading one Corefile share, and the faults of its grammar.

use super::deployment::Build;
use super::mounts::Mounts;
use super::rules::{DUPLICATE, MISREAD, SYNTAX};
use crate::base::wording::quote;
use crate::base::{Finding, Findings, Origin, Place, Rule, Severity, Version};
use crate::input::corefile::plugins::Releases;
use crate::input::corefile::{Fault, Word, written};

const PROGRAM: &str = "CoreDNS";

pub struct Loader<'l, 'm> {
    pub findings: Findings,
    pub build: &'l Build,
    pub mounts: &'l mut Mounts<'m>,
    /// Lines may be missing, so a line that seems out of place may not be.
    pub is_cut: bool,
}

impl Loader<'_, '_> {
    /// `fault` is a sentence without its full stop.
    pub fn refuse(&mut self, rule: &'static Rule, place: Place, fault: &str) -> &mut Finding {
        self.findings.add(rule, place, format!("{fault}, so CoreDNS does not start.")).rejected_by(PROGRAM)
    }

    pub fn misread(&mut self, word: &Word, message: String) -> &mut Finding {
        self.findings.add(&MISREAD, word.place(), message)
    }

    pub fn release(&self) -> Version {
        self.build.release.value
    }

    /// Where the first refusal is.
    pub fn refusal(&self) -> Option<Place> {
        self.findings
            .iter()
            .find(|finding| finding.rejected_by.is_some())
            .map(|finding| finding.place.clone())
    }

    /// Reports `what` if this release lacks it. Nothing is too new for a release that is only assumed.
    pub fn check_release(
        &mut self,
        rule: &'static Rule,
        place: Place,
        what: &str,
        releases: Releases,
    ) -> Option<&mut Finding> {
        let release = &self.build.release;
        if releases.include(release.value) {
            return None;
        }
        let finding = match (releases, release.origin) {
            (Releases::Before(minor, patch), _) => {
                self.refuse(rule, place, &format!("{what} was removed in CoreDNS 1.{minor}.{patch}"))
            }
            (Releases::Since(minor, patch), Origin::Set | Origin::Default) => {
                let fault = format!("{what} needs CoreDNS 1.{minor}.{patch}, and this is {}", release.value);
                self.refuse(rule, place, &fault).help(release.because.clone())
            }
            (Releases::Since(minor, patch), Origin::Derived) => {
                let message = format!(
                    "{what} needs CoreDNS 1.{minor}.{patch}. This is likely {}, which does not start with it.",
                    release.value
                );
                let help = format!("{} Add the CoreDNS Deployment to show its image.", release.because);
                self.findings.add(rule, place, message).severity(Severity::Warning).help(help)
            }
            _ => return None,
        };
        Some(finding.related(release.place.as_ref(), "The release of CoreDNS follows from this"))
    }

    /// Points at the later of two, unless that is a default Corefile's.
    pub fn refuse_twice(&mut self, first: &Place, second: &Place, fault: &str) -> &mut Finding {
        let (here, other) = if written(second).is_some() { (second, first) } else { (first, second) };
        let fault = match written(other) {
            Some(_) => fault.to_owned(),
            None => format!("{fault}, counting the default Corefile that imports this"),
        };
        self.refuse(&DUPLICATE, here.clone(), &fault).related(written(other), "The other one")
    }

    pub fn report_fault(&mut self, fault: &Fault) {
        let mut refuse = |word: &Word, fault: &str, help: &'static str| {
            self.refuse(&SYNTAX, word.place(), &fault.replace("WORD", &quote(word.text()))).help(help);
        };
        match fault {
            Fault::Unclosed(word) => {
                refuse(word, "The braces of WORD are never closed", "Add `}` on a line of its own.");
            }
            Fault::ClosingAfterPlugin(word) => refuse(
                word,
                "A block's closing brace follows a plugin on its line",
                "Give each plugin, and the brace, a line of its own. In YAML, start the text with `|`.",
            ),
            Fault::Unopened(word) => refuse(word, "No brace follows the snippet's name WORD", "Add ` {`."),
            Fault::TrailingComma(word) => refuse(word, "No zone follows WORD", "Remove the comma."),
            Fault::SnippetTwice(word) => {
                refuse(word, "The snippet WORD is defined twice", "Rename one of them.")
            }
            Fault::BadImport(word) => {
                refuse(word, "WORD takes one name, with at most one `*`", "Write an `import` line for each.");
            }
            Fault::ImportMissing(word) => refuse(
                word,
                "WORD is neither a snippet above this line nor a key of the ConfigMap",
                "Define it first. Only a pattern with `*` may match nothing.",
            ),
            Fault::ImportCycle(word) => refuse(word, "WORD imports itself", "Remove this import."),
            Fault::OpenQuote(place) => {
                self.refuse(&SYNTAX, place.clone(), "This quotation is never closed")
                    .help("Add the closing quote.");
            }
            Fault::TouchingBrace(word) => {
                let fault =
                    format!("With no space before it, the brace is part of the word {}", quote(word.text()));
                self.refuse(&SYNTAX, word.place(), &fault).fix("Add a space", &[word.detach_brace()]);
            }
        }
    }
}
