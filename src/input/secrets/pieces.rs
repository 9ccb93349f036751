//! Secrets in what the readers have understood: keys with their whole values, flags with theirs, and
//! the documents and scripts that strings hold.

use std::rc::Rc;

use super::arguments::Arguments;
use super::names::{Name, classify};
use super::randomness;
use super::values::{is_stand_in, secret_under};
use super::{Found, Secret, find_nested, looks, objects, pairs, placed, terraform, urls};
use crate::base::Span;
use crate::input::lines::after_line;
use crate::input::yaml::{Kind, Node};
use crate::input::{CommandLine, Document, Piece, Vocabulary, embedded};

/// Strings in strings that are parsed in their turn. Deeper ones are searched by their lines.
const MAX_DEPTH: usize = 3;

/// How many of Terraform's marks on one object are looked at, since each is a search.
const MOST_MARKS: usize = 200;

#[derive(Default)]
pub struct Outcome {
    pub secrets: Vec<Secret>,
    /// The values that were searched.
    pub scalars: Vec<Span>,
}

pub fn find(pieces: &[Piece], depth: usize, vocabulary: &Vocabulary) -> Outcome {
    let mut search = Search { outcome: Outcome::default(), depth, vocabulary };
    let mut previous: Option<&Document> = None;
    for piece in pieces {
        if let Some(command) = piece.command() {
            search.command(command);
        }
        let Some(document) = piece.document() else { continue };
        // The items of a list share its tree.
        if previous.replace(document).is_some_and(|previous| Rc::ptr_eq(&previous.tree, &document.tree)) {
            continue;
        }
        let names_secrets = |command: &Rc<CommandLine>| {
            command.words.iter().any(|word| matches!(word.text.split('/').next(), Some("secret" | "secrets")))
        };
        let in_secret = piece.from.command.as_ref().is_some_and(names_secrets);
        let context = Context { name: Name::Other, in_secret, is_data: false, marks: None };
        search.node(document.tree.root(), context);
        for value in terraform::unneeded_values(document.tree.root()) {
            search.node(value, Context { name: Name::Secret("Terraform value"), is_data: true, ..context });
        }
    }
    search.outcome
}

/// What the keys above and beside a value say of it.
#[derive(Clone, Copy)]
struct Context<'t> {
    name: Name,
    /// It is a part of a Secret object.
    in_secret: bool,
    /// Everything below it is secret, whatever the keys are called.
    is_data: bool,
    /// Terraform's copy of the value's shape, with `true` for each sensitive part.
    marks: Option<Node<'t>>,
}

/// The fields of a mapping that speak of the others.
#[derive(Default)]
struct Siblings<'t> {
    /// The name of its `value`, as in an entry of `env`.
    label: Option<Node<'t>>,
    is_secret_object: Option<bool>,
    is_sensitive: bool,
    marks_before: Option<Node<'t>>,
    marks_after: Option<Node<'t>>,
}

impl<'t> Siblings<'t> {
    fn of(mapping: Node<'t>) -> Self {
        let mut siblings = Siblings::default();
        for field in mapping.fields() {
            match field.key() {
                "name" | "Name" | "key" | "Key" | "ParameterKey" | "OutputKey" | "path" => {
                    siblings.label.get_or_insert(field);
                }
                "kind" => siblings.is_secret_object = Some(matches!(field.str(), "Secret" | "SecretList")),
                "type" | "Type" => match field.str() {
                    "Opaque" | "kubernetes_secret" | "kubernetes_secret_v1" => {
                        siblings.is_secret_object = Some(true)
                    }
                    kind => siblings.is_sensitive |= kind == "SecureString",
                },
                "sensitive" => siblings.is_sensitive |= field.is_true(),
                "before_sensitive" => siblings.marks_before = Some(field),
                "after_sensitive" | "sensitive_values" => siblings.marks_after = Some(field),
                _ => {}
            }
        }
        siblings
    }

    fn context_of(&self, key: &str, outer: Context<'t>) -> Context<'t> {
        let in_secret = self.is_secret_object.unwrap_or(outer.in_secret);
        let is_value = matches!(
            key,
            "value"
                | "Value"
                | "ParameterValue"
                | "OutputValue"
                | "default"
                | "constant_value"
                | "content"
                | "list"
                | "inline"
        );
        let marks = match key {
            "before" if self.marks_before.is_some() => self.marks_before,
            "after" | "values" if self.marks_after.is_some() => self.marks_after,
            _ => outer.marks.and_then(|marks| marks.fields().take(MOST_MARKS).find(|mark| mark.key() == key)),
        };
        let is_data = outer.is_data
            || (in_secret && matches!(key, "data" | "stringData" | "binary_data"))
            || (is_value && self.is_sensitive)
            || marks.is_some_and(Node::is_true);
        let label = match self.label {
            Some(label) if is_value => label.str().rsplit('/').next(),
            _ => None,
        };
        let name = match (label.map_or_else(|| classify(key), classify), outer.name) {
            _ if is_data => Name::Secret(if in_secret { objects::WHAT } else { "secret" }),
            (Name::Other, name) if is_value => name,
            (Name::Other, Name::Secret(_)) => Name::Doubtful,
            (Name::Other, Name::Public) => Name::Id,
            (Name::Other, Name::Id) if key.contains(char::is_numeric) => Name::Id,
            (name, _) => name,
        };
        Context { name, in_secret, is_data, marks }
    }
}

struct Search<'v> {
    outcome: Outcome,
    depth: usize,
    vocabulary: &'v Vocabulary,
}

impl Search<'_> {
    /// A word that is not spelt as it reads has quotes or a variable in it, and is left to `pairs`.
    fn command(&mut self, command: &CommandLine) {
        let mut arguments = Arguments::default();
        for word in &command.words {
            if let Some((secret, what)) = arguments.next(&word.text)
                && word.is_verbatim()
                && !secret.contains('\n')
            {
                let span = word.part(Found::new(&word.text).range_of(secret)).place.span;
                self.outcome.secrets.push(Secret { span, what, continues: false });
            }
        }
    }

    fn node(&mut self, node: Node, context: Context) {
        match node.kind() {
            Kind::Absent => {}
            Kind::Map => {
                let siblings = Siblings::of(node);
                node.fields().for_each(|field| self.node(field, siblings.context_of(field.key(), context)));
                self.sensitive_attributes(node, context);
            }
            Kind::List => self.list(node, context),
            _ => self.scalar(node, context.name),
        }
    }

    /// Terraform's state lists the paths of an instance's secrets.
    fn sensitive_attributes(&mut self, instance: Node, context: Context) {
        let paths = instance.get("sensitive_attributes").items().take(MOST_MARKS);
        let names: Vec<&str> =
            paths.filter_map(|path| Some(path.items().next()?.get("value").str())).collect();
        if names.is_empty() || context.is_data {
            return;
        }
        for attribute in instance.get("attributes").fields().filter(|field| names.contains(&field.key())) {
            self.node(attribute, Context { name: Name::Secret("secret"), is_data: true, ..context });
        }
    }

    /// Any list may be the words of a command.
    fn list(&mut self, list: Node, context: Context) {
        let mut arguments = Arguments::default();
        if list.key() == "args"
            && let Some(container) = list.parent()
        {
            for word in container.get("command").items() {
                arguments.next(word.str());
            }
        }
        let mut marks = context.marks.map(Node::items);
        let is_generated =
            list.parent().and_then(Node::parent).is_some_and(|all| all.key() == "secretGenerator");
        for item in list.items() {
            let word = item.raw_text().unwrap_or("");
            let literal = if is_generated && list.key() == "literals" { word.split_once('=') } else { None };
            match literal.map(|(_, value)| (value, objects::WHAT)).or(arguments.next(word)) {
                Some((secret, what)) if secret.len() == word.len() => self.whole(item, what),
                Some((secret, what)) if !word.contains('\n') => {
                    let mut found = Found::new(word);
                    found.add(secret, what);
                    self.inside(item, found.list);
                }
                _ => {}
            }
            let mut context = Context { marks: marks.as_mut().and_then(Iterator::next), ..context };
            if context.marks.is_some_and(Node::is_true) {
                context.name = Name::Secret("secret");
                context.is_data = true;
            }
            self.node(item, context);
        }
    }

    fn scalar(&mut self, node: Node, name: Name) {
        let value = node.raw_text().unwrap_or("");
        // What a template computes has been rewritten for the parser, so it is searched by its lines.
        if node.kind() == Kind::Blank && value.contains("{{") {
            return;
        }
        self.outcome.scalars.push(node.tree().text.span(node.range()));
        let is_setting = node.kind() != Kind::String && value.len() < 4;
        if !is_setting && let Some(what) = secret_under(name, value) {
            return self.whole(node, what);
        }
        let has_parts = value.bytes().any(|byte| matches!(byte, b' ' | b':' | b'=' | b'>' | b'\n'));
        if !has_parts && value.len() < randomness::SHORTEST {
            return;
        }
        if value.contains('\n') || value.starts_with(['{', '[']) {
            return self.text(node, name);
        }
        let mut found = Found::new(value);
        if let Some((_, default)) = value.strip_prefix("${").and_then(|inside| inside.split_once(":-"))
            && let Some(what) = secret_under(name, default.trim_end_matches('}'))
        {
            found.add(default.trim_end_matches('}'), what);
        }
        if has_parts {
            pairs::find(&mut found, pairs::Within::Value);
            urls::find(&mut found);
        }
        looks::find(&mut found, if has_parts && name != Name::Public { Name::Other } else { name });
        self.inside(node, found.list);
    }

    /// A string that may be a file in its own right.
    fn text(&mut self, node: Node, name: Name) {
        let Some(text) = embedded(node) else { return };
        let is_one_value = name == Name::Public && !text.text().contains([':', '=', ' ']);
        let secrets = if self.depth < MAX_DEPTH && !is_one_value && !text.text().starts_with('\u{feff}') {
            find_nested(text.text(), self.depth + 1, self.vocabulary)
        } else {
            let mut found = Found::new(text.text());
            pairs::find(&mut found, pairs::Within::File);
            urls::find(&mut found);
            looks::find(&mut found, name);
            found.list
        };
        self.outcome.secrets.extend(placed(secrets, &text));
    }

    /// Adds secrets that were found in a scalar's value, by their offsets in it.
    fn inside(&mut self, node: Node, secrets: Vec<Secret>) {
        if secrets.is_empty() {
            return;
        }
        let value = node.raw_text().unwrap_or("");
        let Some(text) = embedded(node).filter(|text| text.text().starts_with(value)) else {
            return self.whole(node, secrets[0].what);
        };
        self.outcome.secrets.extend(placed(secrets, &text));
    }

    /// Adds a scalar as it is spelt, without its quotes or the header of its block.
    fn whole(&mut self, node: Node, what: &'static str) {
        let text = &node.tree().text;
        let Some(mut spelt) = text.text().get(node.range()) else { return };
        if node.is_quoted() {
            spelt = &spelt[1..spelt.len() - 1];
        } else if spelt.starts_with(['|', '>']) {
            spelt = after_line(spelt);
        }
        if !is_stand_in(spelt) {
            let mut found = Found::new(text.text());
            found.add(spelt, what);
            self.outcome.secrets.extend(placed(found.list, text));
        }
    }
}
