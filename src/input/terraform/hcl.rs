//! From HCL text to declarations. hcl-edit warns of breaking changes, so this is the only file that imports it.

use std::borrow::Cow;

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression as Parsed, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::structure::{Block, Body, Structure};
use hcl_edit::template::Element;

use super::configuration::{Configuration, Module, Resource, VariableFile};
use super::source::registry_name;
use super::syntax::{Expression, Object, Term};
use crate::base::Span;
use crate::input::{Excerpt, is_blank};

pub struct File(Body);

/// Each repeated key costs a further run of the parser.
const MAX_REPEATED_KEYS: u8 = 24;

/// Why the parser gave up, and at which offset.
pub enum Fault {
    Syntax(usize),
    TooManyRepeats(usize),
}

/// Terraform lets an object repeat a key, and the parser does not. So the parser gets a copy with that key
/// misspelt, and `Reader` takes keys from the original.
pub fn parse(original: &str) -> Result<File, Fault> {
    let mut text = Cow::Borrowed(original);
    let mut repeats = 0;
    loop {
        let error = match hcl_edit::parser::parse_body(&text) {
            Ok(body) => return Ok(File(body)),
            Err(error) => error,
        };
        let offset = text.floor_char_boundary(error.location().offset());
        let letter = text[offset..].find(|character: char| character.is_ascii_alphanumeric());
        let (Some(letter), true) = (letter, error.message().contains("redefined object key")) else {
            return Err(Fault::Syntax(offset));
        };
        if repeats == MAX_REPEATED_KEYS {
            return Err(Fault::TooManyRepeats(offset));
        }
        let other = char::from(b'A' + repeats).to_string();
        text.to_mut().replace_range(offset + letter..=offset + letter, &other);
        repeats += 1;
    }
}

pub struct Reader<'a> {
    pub text: &'a Excerpt,
    pub module: usize,
    /// Lines are missing, so any block may have more in it.
    pub is_cut: bool,
}

impl Reader<'_> {
    /// Adds what a file declares. Gives each resource with all its text.
    pub fn declare(&self, file: &File, name: &str, configuration: &mut Configuration) -> Vec<(usize, Span)> {
        let (mut resources, mut values) = (Vec::new(), None);
        for structure in file.0.iter() {
            match structure {
                Structure::Attribute(attribute) => {
                    let values: &mut Object = values.get_or_insert_default();
                    values.insert(attribute.key.as_str(), self.expression(&attribute.value));
                }
                Structure::Block(block) => {
                    let resource = self.top_block(block, configuration);
                    resources.extend(resource.map(|index| (index, self.span(block.span()))));
                }
            }
        }
        if let Some(values) = values {
            configuration.modules[self.module]
                .variable_files
                .push(VariableFile { name: name.to_owned(), values });
        }
        resources
    }

    fn top_block(&self, block: &Block, configuration: &mut Configuration) -> Option<usize> {
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        let Module { symbols, sensitive_variables, .. } = &mut configuration.modules[self.module];
        let head = self.head(block);
        let (kind, name, body) = match (block.ident.as_str(), &labels[..]) {
            ("locals", []) => {
                for local in block.body.attributes() {
                    symbols.insert(&["local.", local.key.as_str()].concat(), self.expression(&local.value));
                }
                return None;
            }
            ("variable", [name]) => {
                let attribute = |key| block.body.get_attribute(key).map(|found| &found.value);
                if attribute("sensitive").and_then(Parsed::as_bool) == Some(true) {
                    sensitive_variables.insert((*name).to_owned());
                }
                let default =
                    attribute("default").map_or(Expression::unknown(head), |value| self.expression(value));
                symbols.insert(&["var.", name].concat(), default);
                return None;
            }
            ("resource", [kind, name]) => (kind.to_string(), [*kind, name].join("."), self.body(&block.body)),
            ("module", [name]) => {
                let body = self.body(&block.body);
                (registry_name(body.literal("source")?), ["module.", name].concat(), body)
            }
            // A block that was pasted without its resource stands for the resource, and is its kind.
            (name, []) => {
                let mut body = Object::default();
                body.is_open = true;
                body.add_block(name, Expression { term: Term::Object(self.body(&block.body)), span: head });
                (name.to_owned(), String::new(), body)
            }
            _ => return None,
        };
        // Nobody writes an `id`, so this was printed from a state.
        let exists = body.literal("id").is_some();
        let is_module_call = block.ident.as_str() == "module";
        let resource =
            Resource { kind, is_module_call, is_cluster: false, exists, module: self.module, body, head };
        Some(configuration.add_resource(resource, &[name]))
    }

    fn body(&self, body: &Body) -> Object {
        let mut object = Object::default();
        object.is_open = self.is_cut;
        for structure in body.iter() {
            match structure {
                Structure::Attribute(attribute) => {
                    object.insert(attribute.key.as_str(), self.expression(&attribute.value))
                }
                Structure::Block(block) => match (block.ident.as_str(), block.labels.first()) {
                    ("dynamic", Some(name)) => {
                        object.insert(name.as_str(), Expression::unknown(self.head(block)))
                    }
                    (name, _) => {
                        let term = Term::Object(self.body(&block.body));
                        object.add_block(name, Expression { term, span: self.head(block) });
                    }
                },
            }
        }
        object
    }

    fn expression(&self, parsed: &Parsed) -> Expression {
        let mut range = parsed.span();
        let term = match parsed {
            Parsed::Null(_) => Term::Null,
            Parsed::Bool(value) => Term::Text(value.value().to_string()),
            Parsed::Number(number) => {
                number.as_i64().map_or(Term::Unknown, |number| Term::Text(number.to_string()))
            }
            Parsed::String(text) if is_blank(text) => Term::Unknown,
            Parsed::String(text) => {
                range = range.map(|quoted| quoted.start + 1..quoted.end - 1);
                Term::Text(text.value().clone())
            }
            Parsed::Array(items) => Term::List(items.iter().map(|item| self.expression(item)).collect()),
            Parsed::Object(entries) => Term::Object(self.object(entries)),
            Parsed::StringTemplate(elements) => {
                Term::Template(elements.iter().map(|part| self.element(part)).collect())
            }
            Parsed::Parenthesis(inner) => return self.expression(inner.inner()),
            Parsed::Conditional(choice) => {
                let parts = [&choice.cond_expr, &choice.true_expr, &choice.false_expr];
                Term::Conditional(Box::new(parts.map(|part| self.expression(part))))
            }
            Parsed::FuncCall(call) if !call.name.is_namespaced() && !call.args.expand_final() => {
                let arguments = call.args.iter().map(|argument| self.expression(argument));
                Term::Call(call.name.name.as_str().to_owned(), arguments.collect())
            }
            Parsed::Traversal(traversal) => self.traversal(traversal),
            _ => Term::Unknown,
        };
        Expression { term, span: self.span(range) }
    }

    fn object(&self, entries: &hcl_edit::expr::Object) -> Object {
        let mut object = Object::default();
        for (key, value) in entries.iter() {
            // A key that is computed keeps its spelling, which no name that is looked up has.
            let spelt = self.text.text().get(key.span().unwrap_or_default()).unwrap_or("");
            let is_literal = matches!(key, ObjectKey::Ident(_) | ObjectKey::Expression(Parsed::String(_)));
            object.insert(
                if is_literal { spelt.trim_matches('"') } else { spelt },
                self.expression(value.expr()),
            );
            object.is_open |= !is_literal;
        }
        object.is_open |= self.is_cut;
        object
    }

    fn element(&self, element: &Element) -> Expression {
        let term = match element {
            Element::Literal(text) => Term::Text(text.value().clone()),
            Element::Interpolation(inner) => return self.expression(&inner.expr),
            Element::Directive(_) => Term::Unknown,
        };
        Expression { term, span: self.span(element.span()) }
    }

    fn traversal(&self, traversal: &Traversal) -> Term {
        let span = self.span(traversal.span());
        let mut operators = traversal.operators.iter().map(|operator| operator.value());
        let start = match &traversal.expr {
            Parsed::Variable(root) => {
                let Some(TraversalOperator::GetAttr(name)) = operators.next() else { return Term::Unknown };
                Expression { term: Term::Symbol(self.module, [root.as_str(), name.as_str()].join(".")), span }
            }
            other => self.expression(other),
        };
        let keys = operators.map(|operator| match operator {
            TraversalOperator::GetAttr(name) => {
                Expression { term: Term::Text(name.as_str().to_owned()), span }
            }
            TraversalOperator::LegacyIndex(index) => {
                Expression { term: Term::Text(index.value().to_string()), span }
            }
            TraversalOperator::Index(index) => self.expression(index),
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Expression::unknown(span),
        });
        Term::Access(std::iter::once(start).chain(keys).collect())
    }

    fn head(&self, block: &Block) -> Span {
        let keyword = self.span(block.ident.span());
        block.labels.last().map_or(keyword, |label| keyword.to(self.span(label.span())))
    }

    fn span(&self, range: Option<std::ops::Range<usize>>) -> Span {
        self.text.span(range.unwrap_or_default())
    }
}
