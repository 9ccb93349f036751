//! The value of an expression. Only what a cluster's attributes lead to is ever evaluated.

use super::configuration::{Configuration, Module, Remark};
use super::functions;
use super::syntax::{Expression, Object, Term};
use super::value::{Content, Value};
use crate::base::Span;

/// A cycle ends at this depth, and an expression that doubles at each step ends at one of the budgets.
const MAX_DEPTH: usize = 48;
const MAX_WORK_ON_ATTRIBUTE: usize = 20_000;
const MAX_WORK: usize = 2_000_000;
const BYTES_PER_STEP: usize = 16;

impl Configuration {
    /// The value of an attribute.
    pub(super) fn evaluate<'c>(&'c self, expression: &'c Expression) -> Value<'c> {
        self.work_on_attribute.set(0);
        self.value(expression, 0)
    }

    /// Tells whether the budget allows it.
    pub(super) fn spend(&self, steps: usize) -> bool {
        self.work_on_attribute.set(self.work_on_attribute.get().saturating_add(steps));
        if self.work_on_attribute.get() > MAX_WORK_ON_ATTRIBUTE {
            return false;
        }
        self.work.set(self.work.get().saturating_add(steps));
        if self.work.get() > MAX_WORK {
            self.remark(Remark::OutOfBudget);
        }
        self.work.get() <= MAX_WORK
    }

    pub(super) fn remark(&self, remark: Remark) {
        const MOST_REMARKS: usize = 32;
        let mut remarks = self.remarks.borrow_mut();
        let has_room = remarks.len() < MOST_REMARKS || remark == Remark::OutOfBudget;
        if has_room && !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    fn value<'c>(&'c self, expression: &'c Expression, depth: usize) -> Value<'c> {
        let span = expression.span;
        let unknown = Value::new(Content::Unknown, span);
        let cost = match &expression.term {
            Term::Text(text) | Term::Symbol(_, text) => text.len() / BYTES_PER_STEP,
            Term::List(parts)
            | Term::Template(parts)
            | Term::Access(parts)
            | Term::Call(_, parts)
            | Term::Linked(parts) => parts.len(),
            _ => 0,
        };
        if depth > MAX_DEPTH || !self.spend(1 + cost) {
            return unknown;
        }
        let inner = |part: &'c Expression| self.value(part, depth + 1);
        match &expression.term {
            Term::Unknown => unknown,
            Term::Null => Value::new(Content::Null, span),
            Term::Text(text) => Value::new(Content::Text(text.clone()), span),
            Term::List(items) => Value::new(Content::List(items.iter().map(inner).collect()), span),
            Term::Object(object) => Value::new(Content::Object(object), span),
            Term::Template(parts) if parts.len() == 1 => inner(&parts[0]).through(span),
            Term::Template(parts) => {
                let parts: Vec<Value> = parts.iter().map(inner).collect();
                let text: Option<String> = parts.iter().map(Value::text).collect();
                computed(text.map_or(Content::Unknown, Content::Text), &parts, span)
            }
            Term::Symbol(module, name) => {
                self.symbol(&self.modules[*module], name, depth).map_or(unknown, |value| value.through(span))
            }
            Term::Resource(index) => {
                Value { link: Some(*index), ..Value::new(self.content_of(*index), span) }
            }
            Term::Access(parts) => {
                let take = |value, key| self.take(value, &inner(key), depth);
                parts[1..].iter().fold(inner(&parts[0]), take).through(span)
            }
            Term::Conditional(parts) => match inner(&parts[0]).text() {
                Some("true") => inner(&parts[1]).through(span),
                Some("false") => inner(&parts[2]).through(span),
                _ => unknown,
            },
            Term::Call(name, _) if !functions::is_known(name) => unknown,
            Term::Call(name, arguments) => {
                let arguments: Vec<Value> = arguments.iter().map(inner).collect();
                let content = functions::call(name, &arguments, span).unwrap_or_else(|why| {
                    self.remark(Remark::FailedCall(span, why));
                    Content::Unknown
                });
                computed(content, &arguments, span)
            }
            Term::Linked(parts) => {
                Value { link: parts[1..].iter().find_map(|part| inner(part).link), ..inner(&parts[0]) }
            }
        }
    }

    fn content_of(&self, resource: usize) -> Content<'_> {
        let resource = &self.resources[resource];
        if resource.is_module_call {
            Content::Unknown
        } else if resource.body.get("count").or(resource.body.get("for_each")).is_some() {
            Content::Instances(&resource.body)
        } else {
            Content::Object(&resource.body)
        }
    }

    /// A key that is not written is one that the provider or a type's default fills in.
    fn take<'c>(&'c self, from: Value<'c>, key: &Value, depth: usize) -> Value<'c> {
        let taken = match (from.content, key.text()) {
            (Content::Instances(body), Some(_)) => Some(Value::new(Content::Object(body), from.span)),
            (Content::Object(object), Some(key)) => object.get(key).map(|field| self.value(field, depth + 1)),
            (Content::List(items), Some(index)) => {
                index.parse().ok().and_then(|index| items.into_iter().nth(index))
            }
            _ => None,
        };
        let taken = taken.unwrap_or(Value::new(Content::Unknown, from.span));
        Value { link: taken.link.or(from.link), ..taken }
    }

    fn symbol<'c>(&'c self, module: &'c Module, name: &str, depth: usize) -> Option<Value<'c>> {
        let Some(variable) = name.strip_prefix("var.") else {
            return Some(self.value(module.symbols.get(name)?, depth + 1));
        };
        if module.sensitive_variables.contains(variable)
            || module.has_unread_variables
            || !self.spend(module.variable_files.len() + module.callers.len())
        {
            return None;
        }
        let files = module.variable_files.iter();
        let loaded = files.clone().filter(|file| file.is_loaded() && file.values.get(variable).is_some());
        let loaded = loaded.max_by_key(|file| (!file.name.starts_with("terraform.tfvars"), &file.name));
        let unless_given = || match loaded {
            Some(file) if module.callers.is_empty() => file.values.get(variable),
            _ => {
                let default = module.symbols.get(name)?;
                if module.callers.is_empty() && !matches!(default.term, Term::Unknown) {
                    self.remark(Remark::UsesDefault(name.to_owned()));
                }
                Some(default)
            }
        };
        // Each caller, or else each further file, is one way to run the module. They have to agree.
        let mut ways: Vec<&Object> =
            module.callers.iter().map(|&caller| &self.resources[caller].body).collect();
        if ways.is_empty() {
            for file in files.filter(|file| !file.is_loaded()) {
                ways.push(&file.values);
                if file.values.get(variable).is_some() {
                    self.remark(Remark::UsesFile(file.name.clone()));
                }
            }
        }
        let mut values =
            ways.iter().map(|way| Some(self.value(way.get(variable).or_else(unless_given)?, depth + 1)));
        let first = values.next().unwrap_or_else(|| Some(self.value(unless_given()?, depth + 1)))?;
        values.all(|other| other.is_some_and(|other| other.is_same_as(&first))).then_some(first)
    }
}

/// It counts as written where the first of its inputs that comes from elsewhere is.
fn computed<'c>(content: Content<'c>, inputs: &[Value], span: Span) -> Value<'c> {
    let written = inputs.iter().find_map(|input| input.written).or(Some(span));
    Value { content, span, written, link: None }
}
