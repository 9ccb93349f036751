//! The two versions of a cluster, and what all rules about a change ask of them.

use crate::base::net::{self, IpNet};
use crate::base::wording::quote;
use crate::base::{Finding, Findings, Origin, Place, Rule, Sourced};
use crate::cluster::Cluster;
use crate::cluster::change_policy::{Topic, Upkeep};
use crate::model::{Model, Transition};

/// From a place in the baseline to the same field, or the list that held it, in the new files.
pub type Counterpart<'a> = &'a dyn Fn(&Place) -> Option<NewField>;

#[derive(Clone)]
pub struct NewField {
    pub place: Place,
    /// It is a template or a blank, or has an item that is.
    pub hides_values: bool,
}

pub type Range = Sourced<IpNet>;

pub struct Review<'a> {
    pub before: &'a Model<'a>,
    pub after: &'a Model<'a>,
    /// The settings whose change a guard has objected to.
    pub guarded: Vec<Topic>,
    counterpart: Counterpart<'a>,
}

/// How the CIDR of one family changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Shift {
    Same,
    Wider,
    Narrower,
    Moved,
}

impl Shift {
    pub fn of(old: &Range, new: &Range) -> Shift {
        match (new.value.contains(&old.value), old.value.contains(&new.value)) {
            (true, true) => Shift::Same,
            (true, false) => Shift::Wider,
            (false, true) => Shift::Narrower,
            (false, false) => Shift::Moved,
        }
    }
}

impl<'a> Review<'a> {
    pub fn new(transition: &Transition<'a>, counterpart: Counterpart<'a>) -> Self {
        Review { before: transition.before, after: transition.after, guarded: Vec::new(), counterpart }
    }

    /// The old one first.
    pub fn clusters(&self) -> Option<(&'a Cluster, &'a Cluster)> {
        self.before.cluster.as_ref().zip(self.after.cluster.as_ref())
    }

    pub fn upkeep(&self) -> Upkeep {
        self.after.cluster.as_ref().map_or(Upkeep::ByOperator, |cluster| cluster.on_change.upkeep)
    }

    pub fn is_guarded(&self, topic: Topic) -> bool {
        self.guarded.contains(&topic)
    }

    /// The installer's own sentence on it, behind a space, or nothing.
    pub fn note_on(&self, topic: Topic) -> String {
        self.after.cluster.as_ref().map(|cluster| cluster.on_change.note_on(topic)).unwrap_or_default()
    }

    /// Whether both are known and accepted. No cluster ever ran with a value that is refused.
    pub fn can_compare<T>(&self, old: &[Sourced<T>], new: &[Sourced<T>]) -> bool {
        let is_usable = |values: &[Sourced<T>], model: &Model| {
            let is_doubtful =
                |value: &Sourced<T>| value.is_assumed() || model.refusals.contains(value.place.as_ref());
            !values.is_empty() && !values.iter().any(is_doubtful)
        };
        is_usable(old, self.before) && is_usable(new, self.after)
    }

    /// The old and the new CIDRs, unless a guard has spoken. A third one is a fault of its own.
    pub fn ranges(&self, topic: Topic) -> Option<(&'a [Range], &'a [Range])> {
        let of = |cluster: &'a Cluster| {
            let ranges = if topic == Topic::PodCidr { &cluster.pod_ranges } else { &cluster.service_ranges };
            &ranges[..ranges.len().min(2)]
        };
        let (old, new) = self.clusters()?;
        (!self.is_guarded(topic) && self.can_compare(of(old), of(new))).then(|| (of(old), of(new)))
    }

    /// Where the new files have what `new` is the place of, or had what `old` is the place of.
    pub fn place(&self, old: Option<&Place>, new: Option<&Place>) -> Option<Place> {
        let of_whole = || match &self.after.cluster {
            Some(cluster) => Some(cluster.place.clone()),
            None => self.after.nodes[0].kubelet.place.clone(),
        };
        new.cloned().or_else(|| Some((self.counterpart)(old?)?.place)).or_else(of_whole)
    }

    /// Whether the new files may still have the old value, behind a template or a blank.
    pub fn may_hide(&self, old: &Option<Place>) -> bool {
        old.as_ref().and_then(self.counterpart).is_some_and(|field| field.hides_values)
    }

    /// A finding at the new line, which shows the old one.
    pub fn report<'f>(
        &self,
        rule: &'static Rule,
        (old, new): (&Option<Place>, &Option<Place>),
        message: String,
        findings: &'f mut Findings,
    ) -> &'f mut Finding {
        let finding = findings.add(rule, self.place(old.as_ref(), new.as_ref()).unwrap_or_default(), message);
        finding.baseline_place.clone_from(old);
        finding
    }
}

pub fn of_family<'r>(ranges: &'r [Range], other: &Range) -> Option<&'r Range> {
    ranges.iter().find(|range| net::same_family(range.value, other.value))
}

pub fn family(range: &Range) -> &'static str {
    net::family(range.value.addr())
}

/// "from `a` to `b`.", and then the reason for a value that the new line does not spell.
pub fn from_to<T: ToString>(old: &Sourced<T>, new: &Sourced<T>) -> String {
    let shown = |value: &Sourced<T>| {
        let default = if value.origin == Origin::Default { "the default " } else { "" };
        format!("{default}{}", quote(&value.value.to_string()))
    };
    let why = if new.is_set() { String::new() } else { format!(" ({})", new.because) };
    format!("from {} to {}.{why}", shown(old), shown(new))
}

/// The first advice for any change that cannot be made.
pub fn keep<T: ToString>(old: &Sourced<T>, new: &Sourced<T>) -> String {
    let value = quote(&old.value.to_string());
    if new.is_set() { format!("Keep {value}.") } else { format!("Write out {value} to keep it.") }
}
