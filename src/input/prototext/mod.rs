//! Protocol buffers in text form, in which Metropolis's node parameters are written. It looks like
//! YAML and is not: colons before braces are optional, fields repeat, and lines mean nothing.

mod lexer;
mod recogniser;

use lexer::{Lexer, PUNCTUATION, QUOTES};
pub use recogniser::RECOGNISER;

use super::{Excerpt, is_blank};
use crate::base::{Place, Span, Token};

/// A bare cluster configuration is told by these, since `cluster_domain` alone may well be YAML.
const CONFIGURATION_SIGNS: &[&str] = &["tpm_mode", "storage_security_policy"];

/// These bound the length of a path, which every field carries.
const DEEPEST: usize = 16;
const LONGEST_NAME: usize = 100;

pub fn is_configuration_field(name: &str) -> bool {
    name == "cluster_domain" || CONFIGURATION_SIGNS.contains(&name)
}

/// A field with a message or a scalar in it. The root is a message with no name.
pub struct Field {
    /// Its place has the whole path, such as `network_config.interface[0].name`.
    pub name: Token,
    pub value: Value,
}

pub enum Value {
    Message(Vec<Field>),
    /// Without its quotes.
    String(Token),
    /// A number, or a member of an enumeration.
    Word(Token),
    Blank,
}

impl Field {
    pub fn fields(&self) -> &[Field] {
        match &self.value {
            Value::Message(fields) => fields,
            _ => &[],
        }
    }

    pub fn all<'f>(&'f self, name: &'static str) -> impl Iterator<Item = &'f Field> {
        self.fields().iter().filter(move |field| field.name.text == name)
    }

    pub fn get(&self, name: &'static str) -> Option<&Field> {
        self.all(name).next()
    }

    pub fn string(&self) -> Option<&Token> {
        match &self.value {
            Value::String(token) => Some(token),
            _ => None,
        }
    }

    /// Where to point for a field that this message lacks.
    pub fn place_of_missing(&self, name: &str) -> Place {
        Place::named(self.name.place.span, &join(self.name.place.path.as_deref().unwrap_or(""), name))
    }
}

pub struct Parsed {
    /// All that stands before the fault, if there is one.
    pub root: Field,
    pub fault: Option<Fault>,
    /// A `...` stands for fields that were left out.
    pub is_elided: bool,
}

pub struct Fault {
    pub span: Span,
    pub expected: &'static str,
    /// The text ends too early, as it does when only its top was pasted.
    pub is_at_end: bool,
}

/// `repeated` names the fields that are lists, whose paths get an index.
pub fn parse(text: &Excerpt, repeated: &[&str]) -> Parsed {
    let mut parser = Parser { text, lexer: Lexer(text.text()), repeated, fault: None, is_elided: false };
    let name = Token::new("", parser.span(parser.lexer.peek()).into());
    let root = Field { name, value: Value::Message(parser.message("", "", 0)) };
    Parsed { root, fault: parser.fault, is_elided: parser.is_elided }
}

struct Parser<'t> {
    text: &'t Excerpt,
    lexer: Lexer<'t>,
    repeated: &'t [&'t str],
    fault: Option<Fault>,
    is_elided: bool,
}

impl<'t> Parser<'t> {
    fn message(&mut self, path: &str, closer: &str, depth: usize) -> Vec<Field> {
        let mut fields = Vec::new();
        let mut counts = vec![0; self.repeated.len()];
        while self.fault.is_none() {
            match self.lexer.next() {
                word if word == closer => break,
                "," | ";" => {}
                "..." => self.is_elided = true,
                "" => self.fail("", "a closing brace"),
                name if !is_name(name) => self.fail(name, "a field's name"),
                name if depth == DEEPEST => self.fail(name, "messages that are nested less deeply"),
                name => self.field(name, &join(path, name), depth, &mut counts, &mut fields),
            }
        }
        fields
    }

    /// Adds a field for the value, or one for each item of a list in brackets.
    fn field(&mut self, name: &str, path: &str, depth: usize, counts: &mut [usize], fields: &mut Vec<Field>) {
        let has_colon = self.lexer.take(":");
        let is_list = self.lexer.take("[");
        while self.fault.is_none() && !(is_list && self.lexer.take("]")) {
            let mut path = path.to_owned();
            if let Some(list) = self.repeated.iter().position(|repeated| *repeated == name) {
                path += &format!("[{}]", counts[list]);
                counts[list] += 1;
            }
            let Some(value) = self.value(&path, has_colon, depth) else { return };
            fields.push(Field { name: Token::new(name, Place::named(self.span(name), &path)), value });
            if !is_list {
                return;
            }
            self.lexer.take(",");
        }
    }

    fn value(&mut self, path: &str, has_colon: bool, depth: usize) -> Option<Value> {
        let word = self.lexer.next();
        let expected = match word {
            "{" => return Some(Value::Message(self.message(path, "}", depth + 1))),
            "<" => return Some(Value::Message(self.message(path, ">", depth + 1))),
            _ if !has_colon => "a colon or an opening brace",
            _ if is_blank(word) => return Some(Value::Blank),
            _ if word.starts_with(QUOTES) => return self.string(word, path),
            _ if word.is_empty() || word.starts_with(PUNCTUATION) => "a value",
            _ => return Some(Value::Word(Token::new(word, Place::named(self.span(word), path)))),
        };
        self.fail(word, expected);
        None
    }

    /// Strings that follow each other are one. Escapes stay as written: only keys have any.
    fn string(&mut self, mut word: &'t str, path: &str) -> Option<Value> {
        let (mut text, mut whole) = (String::new(), None);
        loop {
            let Some(inner) = word[1..].strip_suffix(&word[..1]) else {
                self.fail(word.trim_end(), "a closing quote on this line");
                return None;
            };
            text += inner;
            let span = whole.get_or_insert(self.span(inner)).to(self.span(inner));
            if !self.lexer.peek().starts_with(QUOTES) {
                let token = Token { text, place: Place::named(span, path) };
                return Some(if is_blank(&token.text) { Value::Blank } else { Value::String(token) });
            }
            word = self.lexer.next();
        }
    }

    fn fail(&mut self, word: &str, expected: &'static str) {
        let end = self.text.whole().end;
        let span = if word.is_empty() { Span { start: end, end } } else { self.span(word) };
        self.fault = Some(Fault { span, expected, is_at_end: word.is_empty() });
    }

    fn span(&self, word: &str) -> Span {
        self.text.span(self.text.range_of(word))
    }
}

fn is_name(word: &str) -> bool {
    word.len() <= LONGEST_NAME && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
