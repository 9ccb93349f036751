//! A spec under construction, written out as YAML in which every value points back at its flag.

use std::rc::Rc;

use crate::base::{Index, Place, Span, Token, sorted_by};
use crate::input::Excerpt;

/// A blank, for what the command does not tell.
pub const UNKNOWN: &str = "<unknown>";

#[derive(Default)]
pub struct Draft {
    fields: Vec<Field>,
    /// From a path to the last field that sets it.
    positions: Index,
}

struct Field {
    /// With a dot after every key, so that a field sorts next to those below it.
    path: String,
    /// The flag that it comes from.
    flag: Option<Rc<str>>,
    /// Stretches of one line of YAML, each with the text that it stands for.
    parts: Vec<(String, Span)>,
}

impl Draft {
    /// Of two fields at one path the later counts, and one below another replaces it.
    pub fn yaml(&mut self, path: &str, yaml: &str, from: &Place) {
        self.parts(path, vec![(yaml.to_owned(), from.span)], from);
    }

    pub fn string(&mut self, path: &str, value: &Token) {
        self.parts(path, quoted(value).into(), &value.place);
    }

    /// `item` gives the YAML of one entry, in which `@` stands for the value.
    pub fn list(&mut self, path: &str, values: &[Token], item: &str) {
        let Some(first) = values.first() else { return };
        let mut parts = vec![("[".to_owned(), first.place.span)];
        for value in values {
            for (index, stretch) in item.split('@').enumerate() {
                if index > 0 {
                    parts.extend(quoted(value));
                }
                parts.push((stretch.to_owned(), value.place.span));
            }
            parts.push((",".to_owned(), value.place.span));
        }
        parts.push(("]".to_owned(), first.place.span));
        self.parts(path, parts, &first.place);
    }

    fn parts(&mut self, path: &str, parts: Vec<(String, Span)>, from: &Place) {
        self.positions.insert(path.to_owned(), self.fields.len());
        self.fields.push(Field { path: format!("{path}."), flag: from.path.clone(), parts });
    }

    /// The flag behind a path of the written spec.
    pub fn flag_at(&self, path: &str) -> Option<&Rc<str>> {
        self.fields[*self.positions.get(path.split('[').next()?)?].flag.as_ref()
    }

    /// Keys stand for `whole`, since the command does not spell them.
    pub fn write(&self, whole: Span) -> Excerpt {
        let fields = sorted_by(self.fields.iter().collect(), |a, b| a.path.cmp(&b.path));
        let mut text = Excerpt::default();
        let mut previous = "";
        for (index, field) in fields.iter().enumerate() {
            if fields.get(index + 1).is_some_and(|next| next.path.starts_with(&field.path)) {
                continue;
            }
            let shared = field.path.split('.').zip(previous.split('.')).take_while(|(a, b)| a == b).count();
            let span = field.parts.first().map_or(whole, |(_, span)| *span);
            for (depth, key) in field.path.split_terminator('.').enumerate().skip(shared) {
                let is_last = depth + 1 == field.path.matches('.').count();
                text.push_text(
                    &format!("\n{}{key}: ", " ".repeat(depth)),
                    if is_last { span } else { whole },
                );
            }
            field.parts.iter().for_each(|(part, span)| text.push_text(part, *span));
            previous = &field.path;
        }
        text
    }
}

/// A shell variable's value is not known, so it becomes a blank.
fn quoted(value: &Token) -> [(String, Span); 3] {
    let Span { start, end } = value.place.span;
    let is_known = !value.text.contains(|character: char| character == '$' || character.is_control());
    let text = if is_known { value.text.replace('\'', "''") } else { UNKNOWN.to_owned() };
    [
        ("'".to_owned(), Span { start, end: start }),
        (text, value.place.span),
        ("'".to_owned(), Span { start: end, end }),
    ]
}
