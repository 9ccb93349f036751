//! `template CLASS TYPE [ZONES...]`.

use regex_lite::Captures;

use super::file::{RECORD_TYPES, Record};
use super::{has, usual_fallthrough, values};
use crate::base::wording::quote;
use crate::base::{Place, Replacement, among, names};
use crate::input::corefile::{Directive, Word, is_placeholder, is_template_field};
use crate::observed::corefile::loader::Loader;
use crate::observed::corefile::options::Line;
use crate::observed::corefile::pattern::Pattern;
use crate::observed::corefile::rules::INVALID_SETTING;
use crate::observed::corefile::values::Value;
use crate::observed::corefile::zones::Zones;

pub struct Template {
    pub place: Place,
    /// `ANY` for all. Empty for a class that resolvers do not ask for.
    pub record_type: String,
    pub zones: Zones,
    pub fallthrough: Zones,
    /// The edit that gives it `fallthrough`.
    pub add_fallthrough: Option<Replacement>,
    /// Empty for every name.
    pub patterns: Vec<Pattern>,
    /// It has an `expr`, which is taken to hold.
    pub has_condition: bool,
    pub answers: Vec<String>,
    pub rcode: String,
}

/// What a template's `answer` comes to.
pub enum Filled {
    /// With the canonical name that it stands under.
    Record(String, Record),
    Malformed,
    /// It uses more of Go's templates than is modelled.
    Unknown,
}

impl Template {
    pub fn read(
        directive: &Directive,
        lines: &[Line],
        block: &Zones,
        loader: &mut Loader,
    ) -> Option<Template> {
        let [class, record_type, zones @ ..] = &directive.arguments[..] else {
            loader
                .refuse(&INVALID_SETTING, directive.line(), "`template` lacks its class or type")
                .help("It starts as in `template IN A example.org`.");
            return None;
        };
        let is_valid = Value::OneOf("IN ANY CH CS HS NONE").check("template", class, loader)
            && Value::OneOf(RECORD_TYPES).check("template", record_type, loader);
        if !is_valid {
            return None;
        }
        let answers = values(lines, "answer");
        for answer in &answers {
            if !check_answer(answer, loader) {
                break;
            }
        }
        Some(Template {
            place: directive.line(),
            record_type: if class.is("IN") || class.is("ANY") { record_type.text() } else { "" }.to_owned(),
            zones: Zones::of(zones, block),
            fallthrough: usual_fallthrough(directive, lines),
            add_fallthrough: directive.add_option("fallthrough"),
            patterns: values(lines, "match").into_iter().map(|word| Pattern::read(word, loader)).collect(),
            has_condition: has(lines, "expr"),
            answers: answers.iter().map(|answer| answer.text().to_owned()).collect(),
            rcode: values(lines, "rcode").last().map_or("NOERROR", |rcode| rcode.text()).to_owned(),
        })
    }

    /// `fields` gives the value of each field such as `.Name`.
    pub fn fill(answer: &str, fields: &[(&str, &str)], groups: Option<&Captures>) -> Filled {
        let mut parts = answer.split("{{");
        let mut text = parts.next().unwrap_or("").to_owned();
        for part in parts {
            let Some((action, after)) = part.split_once("}}") else { return Filled::Unknown };
            let value = match action.split_whitespace().collect::<Vec<_>>()[..] {
                ["index", ".Match", number] => {
                    groups.and_then(|groups| groups.get(number.parse().ok()?)).map(|group| group.as_str())
                }
                [field] => match field.strip_prefix(".Group.") {
                    Some(name) => groups.and_then(|groups| groups.name(name)).map(|group| group.as_str()),
                    None => fields.iter().find(|(name, _)| *name == field).map(|&(_, value)| value),
                },
                _ => None,
            };
            let Some(value) = value else { return Filled::Unknown };
            text.push_str(value);
            text.push_str(after);
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        match words.split_first().and_then(|(owner, rest)| Some((owner, Record::parse(rest, "")?))) {
            Some((owner, record)) => Filled::Record(names::canonical(owner), record),
            None if words.iter().any(|word| is_placeholder(word) && !among(RECORD_TYPES, word)) => {
                Filled::Unknown
            }
            None => Filled::Malformed,
        }
    }
}

/// Whether the rest of the answers are worth checking.
fn check_answer(answer: &Word, loader: &mut Loader) -> bool {
    let text = answer.text();
    let is_split = !answer.is_quoted && text.contains("{{") && text.contains(char::is_whitespace);
    if is_split || text.rsplit_once("{{").is_some_and(|(_, last)| !last.contains("}}")) {
        loader
            .refuse(&INVALID_SETTING, answer.place(), "A `{{` of this answer is not closed within its word")
            .help("Put the whole record in double quotes.");
        return false;
    }
    if let Some(word) = text.split("{{").skip(1).find_map(undefined_function) {
        let fault = format!("{} is no function of Go's templates", quote(word));
        loader
            .refuse(&INVALID_SETTING, answer.place(), &fault)
            .help("A field starts with a dot, as in `{{ .Name }}`.");
        return false;
    }
    if matches!(Template::fill(text, &[(".Name", "example.org.")], None), Filled::Malformed) {
        let message = format!("{} is no DNS record, so each query that reaches it fails.", quote(text));
        loader
            .misread(answer, message)
            .help("Write one quoted record, as in `\"{{ .Name }} 60 IN A 192.0.2.1\"`.");
    }
    answer.is_quoted
}

/// The first word of an action that is applied to a field, if Go knows no such function.
fn undefined_function(action: &str) -> Option<&str> {
    const FUNCTIONS: &str = "and or not len index slice print printf println html js urlquery call eq ne lt le gt ge \
        if else with range template block parseInt";
    let mut words = action.split_whitespace();
    let (first, second) = (words.next()?, words.next()?);
    let is_call = first.starts_with(|letter: char| letter.is_ascii_alphabetic()) && !first.contains("}}");
    let has_field = second.starts_with('.') && is_template_field(second);
    (is_call && has_field && !among(FUNCTIONS, first)).then_some(first)
}
