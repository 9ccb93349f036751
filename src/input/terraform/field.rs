//! Reading a resource. As with a YAML `Node`, asking for an attribute never fails.

use super::FAILED_CALL;
use super::configuration::{Configuration, Remark};
use super::value::{Content, Value};
use crate::base::wording::{list, quote};
use crate::base::{Findings, Place, Span, Token};
use crate::input::limits;

#[derive(Clone, Copy)]
pub struct Resource<'c> {
    pub(super) configuration: &'c Configuration,
    pub(super) index: usize,
}

/// An attribute or a nested block, evaluated.
#[derive(Clone)]
pub struct Field<'c> {
    owner: Resource<'c>,
    value: Value<'c>,
    path: String,
}

impl<'c> Resource<'c> {
    pub fn is(self, kind: &str) -> bool {
        self.declared().is(kind)
    }

    pub fn is_module_call(self) -> bool {
        self.declared().is_module_call
    }

    /// A plan or state shows that it has been created, so its values are what the cloud reports.
    pub fn exists(self) -> bool {
        self.declared().exists
    }

    /// The resource's type, or the module's name in the registry.
    pub fn kind(self) -> &'c str {
        &self.declared().kind
    }

    pub fn head(self) -> Span {
        self.declared().head
    }

    /// Lines of it may be missing.
    pub fn is_cut(self) -> bool {
        self.declared().body.is_open
    }

    pub fn body(self) -> Field<'c> {
        let value = Value::new(Content::Object(&self.declared().body), self.head());
        Field { owner: self, value, path: String::new() }
    }

    /// The attribute at dotted names, through nested blocks.
    pub fn at(self, path: &str) -> Field<'c> {
        self.body().at(path)
    }

    /// The resources of a kind, in the same module, whose attribute at `path` leads to this one.
    pub fn referrers(self, kind: &str, path: &str) -> Vec<Resource<'c>> {
        let mut found = Vec::new();
        for &index in &self.configuration.modules[self.declared().module].resources {
            self.configuration.work_on_attribute.set(0);
            if !self.configuration.spend(1) {
                break;
            }
            let other = Resource { index, ..self };
            if other.is(kind)
                && other.at(path).linked(&self.declared().kind).is_some_and(|to| to.index == self.index)
            {
                found.push(other);
            }
        }
        found
    }

    /// Whether it has neither `count` nor `for_each`, or a `count` that is known to be 1.
    pub fn is_single(self) -> bool {
        let has = |key| self.declared().body.get(key).is_some();
        !has("for_each") && (!has("count") || self.at("count").token().is_some_and(|count| count.text == "1"))
    }

    /// Passes on what the evaluation of its attributes had to suppose, or ran into.
    pub fn report_remarks(self, findings: &mut Findings) {
        let (mut defaults, mut files) = (Vec::new(), Vec::new());
        for remark in self.configuration.remarks.take() {
            match remark {
                Remark::UsesDefault(name) => defaults.push(name),
                Remark::UsesFile(name) => files.push(name),
                Remark::FailedCall(span, why) => {
                    let finding = findings.add(&FAILED_CALL, span.into(), format!("This call fails: {why}."));
                    finding
                        .rejected_by("terraform")
                        .help("Check the CIDR, and the numbers that it is given.");
                }
                Remark::OutOfBudget => {
                    let message = "The Terraform in this input takes too long to evaluate, so this cluster was not checked in full.";
                    limits::report(findings, self.head(), message);
                }
            }
        }
        if !defaults.is_empty() {
            findings.assume(
                format!("Nothing outside the input replaces the default of {}.", list(defaults, "or")),
                None,
            );
        }
        match &files[..] {
            [] => {}
            [file] => {
                findings.assume(format!("Terraform is run with the variables in {}.", quote(file)), None)
            }
            _ => findings
                .assume(format!("A variable is known only where {} agree on it.", list(files, "and")), None),
        }
    }

    fn declared(self) -> &'c super::configuration::Resource {
        &self.configuration.resources[self.index]
    }
}

impl<'c> Field<'c> {
    pub fn at(&self, path: &str) -> Field<'c> {
        path.split('.').fold(self.clone(), Field::get)
    }

    /// A list's items, or the blocks of one name.
    pub fn items(&self) -> Vec<Field<'c>> {
        let Content::List(items) = &self.value.content else { return Vec::new() };
        items.iter().map(|item| self.inner(item.clone(), self.path.clone())).collect()
    }

    /// An object's values, whatever their keys.
    pub fn values(&self) -> Vec<Field<'c>> {
        let Content::Object(object) = &self.value.content else { return Vec::new() };
        let field = |value| self.inner(self.owner.configuration.evaluate(value), self.path.clone());
        object.values().iter().map(field).collect()
    }

    pub fn token(&self) -> Option<Token> {
        self.value.text().filter(|text| !text.is_empty()).map(|text| Token::new(text, self.place()))
    }

    /// Known to be missing, `null` or empty.
    pub fn is_unset(&self) -> bool {
        match &self.value.content {
            Content::Null => true,
            Content::Text(text) => text.is_empty(),
            Content::List(items) => items.is_empty(),
            _ => false,
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.value.content, Content::Unknown)
    }

    /// Its expression, or for a missing attribute the first line of the nearest block.
    pub fn place(&self) -> Place {
        Place { value_from: self.value.written, ..Place::named(self.value.span, &self.path) }
    }

    /// The resource of this kind that it, or one of its items, refers to.
    pub fn linked(&self, kind: &str) -> Option<Resource<'c>> {
        let configuration = self.owner.configuration;
        let by_identifier = || {
            let module = &configuration.modules[self.owner.declared().module];
            configuration.evaluate(module.identified(kind, self.value.text()?)?).link
        };
        let own = self.value.link.or_else(by_identifier).map(|index| Resource { configuration, index });
        own.filter(|resource| resource.is(kind))
            .or_else(|| self.items().iter().find_map(|item| item.linked(kind)))
    }

    fn get(self, key: &str) -> Field<'c> {
        let path = if self.path.is_empty() { key.to_owned() } else { [&self.path, key].join(".") };
        let content = match &self.value.content {
            Content::List(blocks) if blocks.len() == 1 => {
                return self.inner(blocks[0].clone(), self.path.clone()).get(key);
            }
            Content::Object(object) => match object.get(key) {
                Some(expression) => return self.inner(self.owner.configuration.evaluate(expression), path),
                // The type of a variable may give a default to a key that its value lacks.
                None if object.is_open || self.value.written.is_some() => Content::Unknown,
                None => Content::Null,
            },
            _ if self.is_unset() => Content::Null,
            _ => Content::Unknown,
        };
        Field { value: Value::new(content, self.value.span), path, ..self }
    }

    /// A part of a value from elsewhere is still shown at the attribute.
    fn inner(&self, value: Value<'c>, path: String) -> Field<'c> {
        let value = if self.value.written.is_some() { value.through(self.value.span) } else { value };
        Field { owner: self.owner, value, path }
    }
}
