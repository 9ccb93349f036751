//! Labels and their selectors, of which the input may show only a part.

use crate::base::Place;
use crate::input::is_blank;
use crate::input::yaml::{Kind, Node};

/// Ordered so that `min` is "and" and `max` is "or".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Unknown,
    Yes,
}

impl From<bool> for Answer {
    fn from(is_so: bool) -> Answer {
        if is_so { Answer::Yes } else { Answer::No }
    }
}

/// Each selector is held against each set of labels, so longer ones count as shown in part.
const MOST_LABELS: usize = 64;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Labels {
    pairs: Vec<(String, String)>,
    /// A label that is not among them is absent.
    pub is_complete: bool,
}

impl Labels {
    pub fn of_map(map: Node) -> Labels {
        let is_complete = !map.is_unknown() && !map.tree().is_fragment;
        let mut labels = Labels { is_complete, ..Labels::default() };
        for field in map.fields() {
            labels.add(field.key(), field.text());
        }
        labels
    }

    /// `a=b,c=d` or `<none>`, in one part or several.
    pub fn of_text<'t>(parts: impl Iterator<Item = &'t str>) -> Labels {
        let mut labels = Labels { is_complete: true, ..Labels::default() };
        for pair in parts.flat_map(|part| part.split(',')).filter(|pair| !matches!(*pair, "" | "<none>")) {
            let (key, value) = pair.split_once('=').unzip();
            labels.add(key.unwrap_or(pair), value.filter(|value| !is_blank(value)));
        }
        labels
    }

    /// These and no others.
    pub fn whole(labels: Labels) -> Labels {
        Labels { is_complete: true, ..labels }
    }

    pub fn add(&mut self, key: &str, value: Option<&str>) {
        match value {
            Some(value) if self.pairs.len() < MOST_LABELS => {
                self.pairs.push((key.to_owned(), value.to_owned()));
            }
            _ => self.is_complete = false,
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// As kubectl prints them.
    pub fn text(&self) -> String {
        self.pairs.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
    }
}

/// With no requirement it selects everything.
#[derive(Clone, Default)]
pub struct Selector {
    pub place: Place,
    requirements: Vec<Requirement>,
    /// Some requirement is blanked out, or cannot be read.
    is_partial: bool,
}

#[derive(Clone)]
struct Requirement {
    key: String,
    /// Empty where any value will do.
    values: Vec<String>,
    is_negated: bool,
}

impl Selector {
    /// A Service's, which is a plain map.
    pub fn of_map(map: Node) -> Selector {
        let place = map.fields().next().map_or_else(|| map.place(), Node::place);
        let mut selector = Selector { place, is_partial: map.kind() == Kind::Blank, ..Selector::default() };
        for field in map.fields() {
            selector.require(field.key(), field.text().map(|value| vec![value]), false);
        }
        selector
    }

    /// With `matchLabels` and `matchExpressions`.
    pub fn of_manifest(node: Node) -> Selector {
        let mut selector = Selector::of_map(node.get("matchLabels"));
        let is_known = |field: Node| matches!(field.key(), "matchLabels" | "matchExpressions");
        selector.is_partial |= node.is_unknown() || !node.fields().all(is_known);
        for expression in node.get("matchExpressions").items() {
            let operator = expression.get("operator").str();
            let values = match operator {
                "In" | "NotIn" => expression.get("values").items().map(Node::text).collect(),
                "Exists" | "DoesNotExist" => Some(Vec::new()),
                _ => None,
            };
            selector.require(expression.get("key").str(), values, operator.contains("Not"));
        }
        selector
    }

    /// As kubectl prints and takes one: `a=b,c!=d,e in (f,g),h,!i`, or `<none>`.
    pub fn of_text(text: &str, place: Place) -> Selector {
        let mut selector = Selector { place, ..Selector::default() };
        let mut rest = if text.starts_with("<none>") { "" } else { text };
        while !rest.is_empty() {
            let first = rest.split(',').next().unwrap_or(rest);
            let length = if first.contains('(') { rest.find(')').unwrap_or(rest.len()) } else { first.len() };
            selector.read_term(rest[..length].trim());
            rest = rest[length..].trim_start_matches([')', ',']);
        }
        selector
    }

    fn read_term(&mut self, term: &str) {
        if let Some((head, list)) = term.split_once('(') {
            let key = head.split(' ').next().unwrap_or(head);
            return self.require(
                key,
                Some(list.split(',').map(str::trim).collect()),
                head.contains(" notin"),
            );
        }
        match term.split_once('=') {
            Some((_, value)) if is_blank(value) => self.is_partial = true,
            Some((key, value)) => {
                let values = vec![value.trim_start_matches('=')];
                self.require(key.trim_end_matches('!'), Some(values), key.ends_with('!'));
            }
            None => self.require(term.trim_start_matches('!'), Some(Vec::new()), term.starts_with('!')),
        }
    }

    fn require(&mut self, key: &str, values: Option<Vec<&str>>, is_negated: bool) {
        match values {
            Some(values) if self.requirements.len().max(values.len()) < MOST_LABELS && !is_blank(key) => {
                let values = values.into_iter().map(str::to_owned).collect();
                self.requirements.push(Requirement { key: key.to_owned(), values, is_negated });
            }
            _ => self.is_partial = true,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty() && !self.is_partial
    }

    pub fn matches(&self, labels: &Labels) -> Answer {
        let mut answer = if self.is_partial { Answer::Unknown } else { Answer::Yes };
        for Requirement { key, values, is_negated } in &self.requirements {
            answer = answer.min(match labels.get(key) {
                Some(value) => {
                    let is_listed = values.is_empty() || values.iter().any(|listed| listed == value);
                    Answer::from(is_listed != *is_negated)
                }
                None if labels.is_complete => Answer::from(*is_negated),
                None => Answer::Unknown,
            });
        }
        answer
    }

    /// Labels that whatever it selects has, or may have.
    pub fn implied_labels(&self) -> Labels {
        let mut labels = Labels::default();
        for requirement in self.requirements.iter().filter(|requirement| !requirement.is_negated) {
            labels.add(&requirement.key, Some(requirement.values.first().map_or("", String::as_str)));
        }
        labels
    }
}
