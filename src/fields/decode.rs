//! Checks a document against a `Schema`, as a Go program does while it loads one.

use super::rules::{DUPLICATE_KEY, UNKNOWN_KEY, WRONG_TYPE};
use super::schema::{Field, OPEN, Schema};
use super::{subject, units};
use crate::base::wording::quote;
use crate::base::{Findings, Version, names};
use crate::input::yaml::{Kind, Node};

/// One program's way of loading one format.
#[derive(Clone, Copy)]
pub struct Decoder<'a> {
    pub schema: &'static Schema,
    /// The `rejectedBy` of its refusals.
    pub program: &'static str,
    pub release: Version,
    pub api_version: &'a str,
    /// Unknown keys are refused, rather than dropped.
    pub refuses_unknown_keys: bool,
    /// Even then, a known key in the wrong letter case is only dropped.
    pub drops_miscased_keys: bool,
    pub refuses_repeated_keys: bool,
    /// Any scalar will do for a string, as with Go's YAML library when used directly.
    pub takes_scalars_as_strings: bool,
}

impl<'a> Decoder<'a> {
    /// The usual way: types are exact, unknown keys are dropped, and the last of a key wins.
    pub fn new(
        schema: &'static Schema,
        program: &'static str,
        release: Version,
        api_version: &'a str,
    ) -> Self {
        Decoder {
            schema,
            program,
            release,
            api_version,
            refuses_unknown_keys: false,
            drops_miscased_keys: false,
            refuses_repeated_keys: false,
            takes_scalars_as_strings: false,
        }
    }

    /// Reports wrong types, and unknown and repeated keys, in `node` taken as the type `name`.
    pub fn check(&self, node: Node, name: &'static str, findings: &mut Findings) {
        if node.parent().is_none() && node.is_present() {
            self.repeated_keys(node, findings);
        }
        TypeCheck { decoder: self, findings }.value(node, name);
    }

    fn repeated_keys(&self, root: Node, findings: &mut Findings) {
        for (lost, kept) in root.tree().repeated_keys() {
            let outcome = if self.refuses_repeated_keys {
                "which is refused"
            } else {
                "and all that the earlier one holds is lost"
            };
            let message = format!("{} is written twice, {outcome}.", quote(kept.key()));
            let finding = findings.add(&DUPLICATE_KEY, kept.key_place(), message);
            finding.related(Some(&lost), "The earlier one").help("Join the two under one key.");
            if self.refuses_repeated_keys {
                finding.rejected_by(self.program);
            }
        }
    }
}

struct TypeCheck<'w> {
    decoder: &'w Decoder<'w>,
    findings: &'w mut Findings,
}

impl TypeCheck<'_> {
    fn value(&mut self, node: Node, kind: &'static str) {
        if matches!(node.kind(), Kind::Absent | Kind::Blank) {
            return;
        }
        if let Some(wanted) = self.mismatch(node, kind) {
            self.wrong_type(node, wanted);
        } else if let Some(element) = kind.strip_prefix("[]").or_else(|| kind.strip_prefix("{}")) {
            node.items().chain(node.fields()).for_each(|child| self.value(child, element));
        } else if kind.starts_with(|first: char| first.is_ascii_uppercase()) {
            self.mapping(node, kind);
        }
    }

    /// What the field needs, if the node is not that.
    fn mismatch(&self, node: Node, kind: &str) -> Option<Wanted> {
        let is_string =
            node.kind() == Kind::String || (self.decoder.takes_scalars_as_strings && node.text().is_some());
        let (fits, wanted) = match kind {
            "any" => return None,
            "string" => (is_string, Wanted::String),
            "bool" => (node.kind() == Kind::Bool, Wanted::Bool),
            "int" => (
                node.int().is_some_and(|number| i32::try_from(number).is_ok()),
                Wanted::Number("a whole number of at most 32 bits"),
            ),
            "int64" => (node.int().is_some(), Wanted::Number("a whole number")),
            "float" => (node.number().is_some(), Wanted::Number("a number")),
            "int-or-string" => {
                (is_string || node.int().is_some(), Wanted::Number("a whole number or a string"))
            }
            "duration" => (
                is_string && units::duration(node.str()).is_some(),
                Wanted::Form("a duration such as `90s` or `24h`"),
            ),
            "quantity" => (
                node.number().or_else(|| units::quantity(node.str())).is_some(),
                Wanted::Form("a quantity such as `500m` or `2Gi`"),
            ),
            _ if kind.starts_with("[]") => (node.kind() == Kind::List, Wanted::List),
            _ => (node.kind() == Kind::Map, Wanted::Mapping),
        };
        if fits { None } else { Some(wanted) }
    }

    /// The value is not quoted in the message, since it may be a secret.
    fn wrong_type(&mut self, node: Node, wanted: Wanted) {
        let wants_number = matches!(wanted, Wanted::Number(_));
        let found = match node.kind() {
            Kind::Bool => "YAML reads this as a boolean",
            Kind::Int | Kind::Float if wants_number => "this number is not one",
            Kind::Int | Kind::Float => "YAML reads this as a number",
            Kind::List => "this is a list",
            Kind::Map => "this is a mapping",
            _ if matches!(wanted, Wanted::Form(_)) => "this is not one",
            _ => "this is a string",
        };
        let place = node.place();
        let message = format!("{} must be {}, but {found}.", subject(&place), wanted.words());
        let finding = self.findings.add(&WRONG_TYPE, place, message).rejected_by(self.decoder.program);
        let Some(text) = node.text() else { return };
        let is_number = text.parse::<i32>().is_ok() && wants_number;
        if wanted == Wanted::String {
            finding.help("Put it in quotes.").fix("Add quotes", &[node.set_string(text)]);
        } else if node.is_quoted()
            && (is_number || (matches!(text, "true" | "false") && wanted == Wanted::Bool))
        {
            finding.help("Take the quotes away.").fix("Remove the quotes", &[node.set_yaml(text)]);
        } else if wanted == Wanted::List {
            finding.help("Write it as a list, even with one item.");
        }
    }

    fn mapping(&mut self, node: Node, name: &'static str) {
        let Decoder { schema, release, api_version, .. } = *self.decoder;
        let fields = schema.fields(name);
        for child in node.fields() {
            let key = child.key();
            let is_it = |field: &&Field| {
                field.name.len() == key.len() && field.name == key && field.is_in(release, api_version)
            };
            match fields.iter().find(is_it) {
                Some(field) if key != OPEN => self.value(child, field.kind),
                _ if child.has_computed_key() => {}
                // The directives of a strategic merge patch, such as `$patch`, belong to no type.
                _ if key.starts_with('$') && node.tree().is_fragment => {}
                _ => self.unknown_key(child, node, fields),
            }
        }
    }

    fn unknown_key(&mut self, field: Node, parent: Node, fields: &[Field]) {
        let Decoder { release, api_version, .. } = *self.decoder;
        let mut known =
            fields.iter().filter(|known| known.is_in(release, api_version)).map(|known| known.name);
        let is_open = known.clone().any(|name| name == OPEN);
        let elsewhere = fields.iter().find(|other| other.name == field.key());
        let meant = names::closest(field.key(), &mut known).filter(|&meant| meant != OPEN);
        if is_open && meant.is_none() && elsewhere.is_none() {
            return;
        }
        let Decoder { program, refuses_unknown_keys, drops_miscased_keys, .. } = *self.decoder;
        let is_miscased = meant.is_some_and(|meant| meant.eq_ignore_ascii_case(field.key()));
        let is_refused = refuses_unknown_keys && !(drops_miscased_keys && is_miscased);
        let outcome = if is_refused { "refuses it" } else { "drops it, so its value has no effect" };
        let message = format!("{program} does not know the key {} here, and {outcome}.", quote(field.key()));
        let finding = self.findings.add(&UNKNOWN_KEY, field.key_place(), message);
        if is_refused {
            finding.rejected_by(program);
        }
        let belongs = elsewhere.and_then(|other| match (other.first, other.last) {
            _ if ![api_version, ""].contains(&other.api_version) => {
                Some(format!("It belongs to the API version `{}`.", other.api_version))
            }
            (Some(first), _) if release < first => Some(format!("It exists from {program} {first}.")),
            (_, last) => last.map(|last| format!("It exists up to {program} {last}.")),
        });
        let suggestion = meant.map(|meant| format!("Did you mean `{meant}`?"));
        let advice: Vec<String> = belongs.into_iter().chain(suggestion).collect();
        finding.help(if advice.is_empty() {
            "Check its spelling and its indentation.".to_owned()
        } else {
            advice.join(" ")
        });
        if let Some(meant) = meant.filter(|meant| parent.fields().all(|other| other.key() != *meant)) {
            finding.fix(format!("Rename it to `{meant}`"), &[field.rename_key(meant)]);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    String,
    Bool,
    List,
    Mapping,
    Number(&'static str),
    /// A string in a small language of its own.
    Form(&'static str),
}

impl Wanted {
    fn words(self) -> &'static str {
        match self {
            Wanted::String => "a string",
            Wanted::Bool => "true or false",
            Wanted::List => "a list",
            Wanted::Mapping => "a mapping",
            Wanted::Number(words) | Wanted::Form(words) => words,
        }
    }
}
