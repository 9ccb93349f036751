//! What the analysis has to say, gathered as it goes.

use super::consequences::{self, Refusals};
use super::doubt::{self, Doubt};
use super::{
    Coverage, Finding, Place, PlaceKey, Reading, Replacement, Rule, RuledOut, Set, Severity, Span, Suspect,
    Text, Version, set_of, sorted_by,
};

/// Something that had to be supposed.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    pub text: Text,
    /// The one command whose output would settle it. It never holds the user's text.
    pub command: Option<&'static str>,
    pub cluster: Option<usize>,
    /// Whether the text may hold something that is written in a file.
    pub may_quote: bool,
}

/// Something that keeps a result from being clean, though no rule reports it.
#[derive(Clone, Debug)]
pub struct Gap {
    /// What was not read, or what fails with no known cause.
    pub what: Text,
    /// What to add or do in order to know.
    pub to_add: Text,
    pub place: Option<Place>,
    pub cluster: Option<usize>,
    /// Words that tell of a failure. Any finding that is its cause closes it.
    pub is_complaint: bool,
}

/// A step only adds to these. One that has to reword or sift what a check finds gives the check a list
/// of its own, and passes on what it keeps.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    list: Vec<Finding>,
    assumptions: Vec<Assumption>,
    ruled_out: Vec<RuledOut>,
    readings: Vec<Reading>,
    gaps: Vec<Gap>,
    doubts: Vec<(Span, Doubt)>,
}

/// A point in the list, from which to ask what a check has found.
#[derive(Clone, Copy)]
pub struct Mark(usize);

/// What tells a finding at a later release from those that are known already.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Its rule, place and severity. An installer words one fault differently at each release.
    Place,
    /// Its message too, since a rule's changes only with the values that it is about.
    Message,
}

impl Findings {
    pub fn add(&mut self, rule: &'static Rule, place: Place, message: impl Into<Text>) -> &mut Finding {
        self.push(Finding::new(rule, place, message.into()))
    }

    pub fn push(&mut self, finding: Finding) -> &mut Finding {
        let index = self.list.len();
        self.list.push(finding);
        &mut self.list[index]
    }

    /// Takes over all that another list holds.
    pub fn append(&mut self, other: Findings) {
        self.append_with(other, |_| {});
    }

    /// The same, with a last word on each finding.
    pub fn append_with(&mut self, mut other: Findings, amend: impl FnMut(&mut Finding)) {
        other.list.iter_mut().for_each(amend);
        self.list.append(&mut other.list);
        self.assumptions.append(&mut other.assumptions);
        self.ruled_out.append(&mut other.ruled_out);
        self.readings.append(&mut other.readings);
        self.gaps.append(&mut other.gaps);
        self.doubts.append(&mut other.doubts);
    }

    /// Marks all that it holds as found in one cluster, by that one's position in the report.
    pub fn assign_to(&mut self, cluster: Option<usize>) {
        self.list.iter_mut().for_each(|finding| finding.cluster = cluster);
        self.assumptions.iter_mut().for_each(|assumption| assumption.cluster = cluster);
        self.gaps.iter_mut().for_each(|gap| gap.cluster = cluster);
    }

    /// Adds what is found at a later release and is not known yet, marked with that release.
    pub fn add_from_release(&mut self, release: Version, later: Findings, likeness: Likeness) {
        let identity = |finding: &Finding| -> (&str, PlaceKey, Severity, Option<Text>) {
            let message = (likeness == Likeness::Message).then(|| finding.message.clone());
            (finding.rule.id, finding.place.key(), finding.severity, message)
        };
        let mut known = set_of(self.list.iter().map(identity));
        for finding in later.without_consequences() {
            if known.insert(identity(&finding)) {
                let from_version = Some(Version::series(release.major, release.minor));
                self.list.push(Finding { from_version, ..finding });
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.list.iter()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.list.len())
    }

    pub fn since(&self, Mark(start): Mark) -> &[Finding] {
        &self.list[start..]
    }

    /// The values that programs have refused so far.
    pub fn refusals(&self) -> Refusals {
        Refusals::among(&self.list)
    }

    /// Leaves out what only follows from values that another list refuses.
    pub fn drop_consequences_of(&mut self, refusals: &Refusals) {
        self.list.retain(|finding| !refusals.explain(finding));
    }

    /// Takes back what was found in text that turns out to be none of our business.
    pub fn drop_those_in(&mut self, is_unrelated: &dyn Fn(Span) -> bool) {
        self.list.retain(|finding| !is_unrelated(finding.place.span));
    }

    /// The last pass: one broken value gives one finding, which says no more than its text bears out.
    pub fn without_consequences(self) -> Vec<Finding> {
        let mut list = consequences::drop_from(self.list);
        doubt::weaken(&mut list, &self.doubts);
        list
    }

    /// Holds for all that is found in this text, before or after.
    pub fn doubt(&mut self, span: Span, doubt: Doubt) {
        self.doubts.push((span, doubt));
    }

    /// Nothing is known of what an edit does to text that was not checked, so such a fix is not safe.
    pub fn keep_safe_fixes_out_of(&mut self, unchecked: Vec<Span>) {
        let unchecked = sorted_by(unchecked, |a, b| a.start.cmp(&b.start));
        let touches = |edit: &Replacement| {
            let before = unchecked.partition_point(|span| span.start < edit.span.end);
            unchecked[..before].last().is_some_and(|span| edit.span.start < span.end)
        };
        for repair in self.list.iter_mut().filter_map(|finding| finding.repair.as_mut()) {
            repair.safe &= !repair.replacements.iter().any(touches);
        }
    }

    /// Says what was supposed, and what to paste or set in order to know. Repeats are shown once.
    pub fn assume(&mut self, text: impl Into<Text>, command: Option<&'static str>) {
        let text = text.into();
        let may_quote = !is_literal(&text);
        self.assumptions.push(Assumption { text, command, cluster: None, may_quote });
    }

    /// The same for a text that has nothing of the input but the names of files.
    pub fn assume_of_paths(&mut self, text: String) {
        self.assumptions.push(Assumption {
            text: text.into(),
            command: None,
            cluster: None,
            may_quote: false,
        });
    }

    /// Those of the assumptions, and of the words for what was read, that cannot hold a secret.
    pub fn own_words(&self) -> Set {
        let of_readings =
            self.readings.iter().flat_map(|reading| [Some(&reading.kind), reading.note.as_ref()]);
        let assumed = self.assumptions.iter().filter(|assumption| !assumption.may_quote);
        let mut words = Set::default();
        for text in of_readings
            .flatten()
            .filter(|text| is_literal(text))
            .chain(assumed.map(|assumption| &assumption.text))
        {
            words.insert(text.to_string());
        }
        words
    }

    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }

    /// Says that the input shows enough of a suspect, and that all of it is in order. Where a finding
    /// blames the same suspect, that stands.
    pub fn rule_out(&mut self, suspect: Suspect, because: impl Into<Text>) {
        self.ruled_out.push(RuledOut { suspect, because: because.into() });
    }

    pub fn ruled_out(&self) -> &[RuledOut] {
        &self.ruled_out
    }

    /// Keeps the verdict from being clean.
    pub fn leave_open(&mut self, what: impl Into<Text>, to_add: impl Into<Text>, place: Option<Place>) {
        self.gaps.push(Gap {
            what: what.into(),
            to_add: to_add.into(),
            place,
            cluster: None,
            is_complaint: false,
        });
    }

    pub fn leave_complaint_open(&mut self, what: &'static str, to_add: &'static str, place: Option<Place>) {
        self.gaps.push(Gap {
            what: what.into(),
            to_add: to_add.into(),
            place,
            cluster: None,
            is_complaint: true,
        });
    }

    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// Says what a piece was taken to be. The last word on a piece stands.
    pub fn identify(&mut self, piece: usize, kind: impl Into<Text>) -> &mut Reading {
        let index = self.readings.len();
        let coverage = Coverage::Checked;
        self.readings.push(Reading { piece, kind: kind.into(), coverage, note: None, read_as: None });
        &mut self.readings[index]
    }

    /// The last word on each of a request's pieces, by its id.
    pub fn readings(&self, piece_count: usize) -> Vec<Option<&Reading>> {
        let mut last_words = vec![None; piece_count];
        for reading in &self.readings {
            last_words[reading.piece] = Some(reading);
        }
        last_words
    }
}

fn is_literal(text: &Text) -> bool {
    matches!(text, Text::Borrowed(_))
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}
