//! What the analysis has to say, gathered as it goes.

use serde::Serialize;

use super::{Place, Rule, Set, Severity, Span, Text, Version};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub rejected_by: Option<&'static str>,
    pub from_version: Option<Version>,
    /// The fault and its harm, with the user's own values. Code stands in backticks.
    pub message: Text,
    /// The next step.
    pub help: Option<Text>,
    pub place: Place,
    pub related: Vec<(Place, Text)>,
    pub repair: Option<Repair>,
}

#[derive(Clone, Debug)]
pub struct Repair {
    pub title: Text,
    /// Every derived value of the running cluster stays as it is.
    pub safe: bool,
    pub replacements: Vec<Replacement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    pub span: Span,
    pub text: String,
}

impl Finding {
    pub fn is(&self, rule: &Rule) -> bool {
        self.rule.id == rule.id
    }

    pub fn help(&mut self, help: impl Into<Text>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    /// Only where that real program refuses the input. A refusal is always an error.
    pub fn rejected_by(&mut self, program: &'static str) -> &mut Self {
        self.rejected_by = Some(program);
        self.severity(Severity::Error)
    }

    /// Names another side of the fault. A side with no place, such as a built-in value, is skipped.
    pub fn related(&mut self, place: Option<&Place>, message: impl Into<Text>) -> &mut Self {
        self.related.extend(place.map(|place| (place.clone(), message.into())));
        self
    }

    /// A fix that changes what the cluster does. It is offered only if every edit could be made.
    pub fn fix(&mut self, title: impl Into<Text>, edits: &[Option<Replacement>]) -> &mut Self {
        self.offer(title.into(), false, edits)
    }

    /// A fix that leaves every derived value as it is.
    pub fn safe_fix(&mut self, title: impl Into<Text>, edits: &[Option<Replacement>]) -> &mut Self {
        self.offer(title.into(), true, edits)
    }

    /// Names what was most likely meant, and offers the edit that writes it.
    pub fn suggest(&mut self, meant: &str, edit: Option<Replacement>) -> &mut Self {
        self.help(format!("Did you mean `{meant}`?")).fix(format!("Write `{meant}`"), &[edit])
    }

    fn offer(&mut self, title: Text, safe: bool, edits: &[Option<Replacement>]) -> &mut Self {
        if !edits.is_empty() && edits.iter().all(Option::is_some) {
            let replacements = edits.iter().flatten().cloned().collect();
            self.repair = Some(Repair { title, safe, replacements });
        }
        self
    }
}

/// Something that had to be supposed.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    pub text: Text,
    /// The one command whose output would settle it. It never holds the user's text.
    pub command: Option<&'static str>,
}

/// How much of a piece of input was looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    Checked,
    Partial,
    Skipped,
}

/// What a piece was taken to be.
#[derive(Clone, Debug)]
pub struct Reading {
    pub piece: usize,
    pub kind: Text,
    pub coverage: Coverage,
    /// What was left unchecked, or how a guess was made.
    pub note: Option<Text>,
}

impl Reading {
    pub fn partial(&mut self, note: impl Into<Text>) -> &mut Self {
        self.coverage = Coverage::Partial;
        self.note(note)
    }

    pub fn skipped(&mut self, note: impl Into<Text>) -> &mut Self {
        self.coverage = Coverage::Skipped;
        self.note(note)
    }

    pub fn note(&mut self, note: impl Into<Text>) -> &mut Self {
        self.note = Some(note.into());
        self
    }
}

#[derive(Debug, Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    pub assumptions: Vec<Assumption>,
    pub readings: Vec<Reading>,
    /// Where the refusals among the first `indexed` findings point.
    refused: Set,
    indexed: usize,
}

impl Findings {
    pub fn add(&mut self, rule: &'static Rule, place: Place, message: impl Into<Text>) -> &mut Finding {
        self.push(rule, place, message.into())
    }

    fn push(&mut self, rule: &'static Rule, place: Place, message: Text) -> &mut Finding {
        let index = self.list.len();
        self.list.push(Finding {
            rule,
            severity: rule.severity,
            rejected_by: None,
            from_version: None,
            message,
            help: None,
            place,
            related: Vec::new(),
            repair: None,
        });
        &mut self.list[index]
    }

    /// Whether a refusal already points here, so that a shared rule would only say it again.
    pub fn is_refused(&mut self, place: Option<&Place>) -> bool {
        let key = |place: &Place| format!("{} {}", place.span.start, place.path.as_deref().unwrap_or(""));
        for finding in self.list.iter().skip(self.indexed) {
            if finding.rejected_by.is_some() && finding.from_version.is_none() {
                self.refused.insert(key(&finding.place));
            }
        }
        self.indexed = self.list.len();
        place.is_some_and(|place| self.refused.contains(&key(place)))
    }

    /// Says what was supposed, and what to paste or set in order to know. Repeats are shown once.
    pub fn assume(&mut self, text: impl Into<Text>, command: Option<&'static str>) {
        self.assumptions.push(Assumption { text: text.into(), command });
    }

    /// Says what a piece was taken to be. The last word on a piece stands.
    pub fn identify(&mut self, piece: usize, kind: impl Into<Text>) -> &mut Reading {
        let index = self.readings.len();
        self.readings.push(Reading { piece, kind: kind.into(), coverage: Coverage::Checked, note: None });
        &mut self.readings[index]
    }
}
