//! The part of Terraform's language that is evaluated. HCL, plans and states are all read into it.

use crate::base::{Index, Span};

pub struct Expression {
    pub term: Term,
    pub span: Span,
}

pub enum Term {
    Null,
    /// Anything outside the subset.
    Unknown,
    /// A string, number or boolean. Terraform converts between them as it needs to.
    Text(String),
    /// Also the blocks of one name, even if there is only one.
    List(Vec<Expression>),
    Object(Object),
    Template(Vec<Expression>),
    /// `var.x`, `local.x`, `module.x` or `type.name`, in the module with this number.
    Symbol(usize, String),
    /// What the symbol of a resource or a module call stands for.
    Resource(usize),
    /// A value, and then each key or index to take from it.
    Access(Vec<Expression>),
    Conditional(Box<[Expression; 3]>),
    Call(String, Vec<Expression>),
    /// A plan's value, and then the symbols of the resources that it may have come from.
    Linked(Vec<Expression>),
}

impl Expression {
    pub fn unknown(span: Span) -> Expression {
        Expression { term: Term::Unknown, span }
    }
}

/// An object, or the body of a block.
#[derive(Default)]
pub struct Object {
    positions: Index,
    values: Vec<Expression>,
    /// It may have keys that the input does not show.
    pub is_open: bool,
}

impl Object {
    pub fn get(&self, key: &str) -> Option<&Expression> {
        Some(&self.values[*self.positions.get(key)?])
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Expression> {
        Some(&mut self.values[*self.positions.get(key)?])
    }

    pub fn values(&self) -> &[Expression] {
        &self.values
    }

    /// Nothing tells which of two values for one key is meant, so the key becomes unknown.
    pub fn insert(&mut self, key: &str, value: Expression) {
        match self.get_mut(key) {
            Some(earlier) => earlier.term = Term::Unknown,
            None => {
                self.positions.insert(key.to_owned(), self.values.len());
                self.values.push(value);
            }
        }
    }

    pub fn add_block(&mut self, name: &str, block: Expression) {
        match self.get_mut(name) {
            Some(Expression { term: Term::List(blocks), .. }) => blocks.push(block),
            _ => self.insert(name, Expression { span: block.span, term: Term::List(vec![block]) }),
        }
    }

    /// The value of a key, if that is a plain string.
    pub fn literal(&self, key: &str) -> Option<&str> {
        match &self.get(key)?.term {
            Term::Text(text) => Some(text),
            _ => None,
        }
    }
}
