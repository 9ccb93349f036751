//! The declaration of a rule. The reference, `rules()` and `explain` are all made from it.

use serde::Serialize;

use super::Suspect;

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A real program refuses it, or breakage is certain.
    Error,
    /// Harm is likely.
    Warning,
    /// Worth knowing.
    Info,
}

/// A fault that a user might look up or switch off.
#[derive(Debug)]
pub struct Rule {
    /// `family/fault`. It names the fault, never the cure, and never changes once released.
    pub id: &'static str,
    /// The fault in two to seven words, with no full stop. It heads each finding.
    pub title: &'static str,
    /// The usual severity. A finding may be milder or worse where the input shows that.
    pub severity: Severity,
    pub summary: &'static str,
    /// Markdown paragraphs and lists: what happens, why it hurts, what to do.
    pub explanation: &'static str,
    /// Draws this rule. The tests run it, and check its fix if it has one.
    pub faulty: Example,
    /// Does not draw it.
    pub sound: Example,
    /// The usual cause of a failure that its fault is. The conclusion looks for the cause among these.
    pub suspect: Option<Suspect>,
    /// The real program's function that decides the outcome, where there is one.
    pub upstream: &'static str,
    /// Some of its findings come with a fix. The tests hold each rule to this.
    pub has_fix: bool,
    /// The file that declares it.
    pub source: &'static str,
    pub nature: Nature,
    /// It says what is wrong with a value's spelling or type, so any other finding there only follows.
    pub explains_value: bool,
    /// It judges keys and types, and so is only as sure as the format is.
    pub is_about_form: bool,
    /// The harm depends on what is done with the file, which a repository does not show. In a folder it is a note.
    pub depends_on_use: bool,
}

impl Rule {
    /// What most rules leave unsaid. End a rule with `..Rule::usual()`.
    #[track_caller]
    pub const fn usual() -> Rule {
        Rule {
            id: "",
            title: "",
            severity: Severity::Warning,
            summary: "",
            explanation: "",
            faulty: Example::of(""),
            sound: Example::of(""),
            suspect: None,
            upstream: "",
            has_fix: false,
            source: std::panic::Location::caller().file(),
            nature: Nature::Harm,
            explains_value: false,
            is_about_form: false,
            depends_on_use: false,
        }
    }

    /// Its title, or else its summary.
    pub fn heading(&self) -> &'static str {
        if self.title.is_empty() { self.summary.trim_end_matches('.') } else { self.title }
    }
}

/// What a finding is about, which decides how it is headed and what it means for the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// What a program will do with a setting.
    Harm,
    /// What an edit does to a cluster that already runs.
    Change,
    /// An edit that a running cluster does not follow.
    FixedSetting,
    /// Output that shows something failing now.
    Failure,
    /// Text whose syntax is broken.
    Unreadable,
    /// Something that kubeplumb could not look at.
    NotChecked,
}

/// A paste that shows a rule, with the request's options that it needs.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub text: &'static str,
    /// Fields of a request as JSON members, such as `"toolVersion": "1.37"`.
    pub options: &'static str,
}

impl Example {
    pub const fn of(text: &'static str) -> Example {
        Example { text, options: "" }
    }

    pub const fn with(options: &'static str, text: &'static str) -> Example {
        Example { text, options }
    }
}
