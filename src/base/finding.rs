//! One fault, or one thing worth knowing.

use super::{Nature, Place, PlaceKey, Rule, Severity, Span, Suspect, Text, Version};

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
    /// Where the baseline had the value. Its span counts in the baseline's files.
    pub baseline_place: Option<Place>,
    /// It says that a CIDR at one of its places shares addresses with something else.
    pub is_overlap: bool,
    /// A rule for the same fault at the level of the cluster. Ignoring that one silences this too.
    pub twin: Option<&'static str>,
    /// The usual cause of a failure that it is. At first that is its rule's.
    pub suspect: Option<Suspect>,
    /// The input shows it failing now.
    pub is_seen: bool,
    /// The error line in which a program refuses the value at `place`.
    pub(super) witness: Option<Place>,
    /// The position in the report of the cluster that it was found in.
    pub cluster: Option<usize>,
    /// The values that it takes for accepted.
    pub(super) premises: Vec<PlaceKey>,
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
    pub(super) fn new(rule: &'static Rule, place: Place, message: Text) -> Finding {
        Finding {
            rule,
            severity: rule.severity,
            rejected_by: None,
            from_version: None,
            message,
            help: None,
            related: source_of_value(&place).into_iter().collect(),
            place,
            repair: None,
            baseline_place: None,
            is_overlap: false,
            twin: None,
            cluster: None,
            suspect: rule.suspect,
            is_seen: rule.nature == Nature::Failure,
            witness: None,
            premises: Vec::new(),
        }
    }

    pub fn is(&self, rule: &Rule) -> bool {
        self.rule.id == rule.id
    }

    /// It is about the paste, and not about the cluster.
    pub fn is_about_input(&self) -> bool {
        self.rejected_by.is_none() && matches!(self.rule.nature, Nature::Unreadable | Nature::NotChecked)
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

    pub fn blames(&mut self, suspect: Option<Suspect>) -> &mut Self {
        self.suspect = suspect;
        self
    }

    /// It is known from a program's output, and not from a setting.
    pub fn seen(&mut self) -> &mut Self {
        self.is_seen = true;
        self
    }

    /// Moves a finding from an error line to the pasted setting that the line is about. If a check
    /// refuses that setting too, the two become one finding.
    pub fn about(&mut self, setting: Option<&Place>) -> &mut Self {
        if let Some(setting) = setting {
            self.witness = Some(std::mem::replace(&mut self.place, setting.clone()));
        }
        self
    }

    /// It only follows if a program refuses the value at this place, and is then left out.
    pub fn unless_refused(&mut self, place: Option<&Place>) -> &mut Self {
        self.premises.extend(place.map(Place::key));
        self
    }

    /// The same for its own place.
    pub fn unless_refused_here(&mut self) -> &mut Self {
        self.premises.push(self.place.key());
        self
    }

    pub fn twin_of(&mut self, rule_id: &'static str) -> &mut Self {
        self.twin = Some(rule_id);
        self
    }

    /// Has a free CIDR proposed for one of its sides.
    pub fn overlap(&mut self) -> &mut Self {
        self.is_overlap = true;
        self
    }

    /// Names another side of the fault. A side with no place, such as a built-in value, is skipped.
    pub fn related(&mut self, place: Option<&Place>, message: impl Into<Text>) -> &mut Self {
        self.related.extend(place.map(|place| (place.clone(), message.into())));
        self.related.extend(place.and_then(source_of_value));
        self
    }

    /// A fix that changes what the cluster does. It is offered only if every edit could be made.
    pub fn fix(&mut self, title: impl Into<Text>, edits: &[Option<Replacement>]) -> &mut Self {
        self.offer(title.into(), false, edits)
    }

    /// A fix that leaves every derived value, every other field and every comment as it is.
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

fn source_of_value(place: &Place) -> Option<(Place, Text)> {
    let written = place.value_from.filter(|&written| !place.span.contains(written))?;
    let name = place.path.as_deref().unwrap_or("this");
    Some((written.into(), format!("The value of `{name}` comes from here").into()))
}
