//! What an expression evaluates to.

use super::syntax::Object;
use crate::base::Span;

#[derive(Clone)]
pub struct Value<'c> {
    pub content: Content<'c>,
    /// The expression that was asked for.
    pub span: Span,
    /// Where the value is written, unless that expression is a literal.
    pub written: Option<Span>,
    /// The resource that it was taken from. That can be known even where the value is not.
    pub link: Option<usize>,
}

#[derive(Clone)]
pub enum Content<'c> {
    Null,
    Unknown,
    Text(String),
    List(Vec<Value<'c>>),
    Object(&'c Object),
    /// A resource with `count` or `for_each`. All of its instances have this body.
    Instances(&'c Object),
}

impl<'c> Value<'c> {
    pub fn new(content: Content<'c>, span: Span) -> Value<'c> {
        Value { content, span, written: None, link: None }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The same value, reached through the expression at `span`.
    pub fn through(self, span: Span) -> Value<'c> {
        Value { written: self.written.or(Some(self.span)), span, ..self }
    }

    pub fn is_same_as(&self, other: &Value) -> bool {
        let is_same_content = match (&self.content, &other.content) {
            (Content::Null, Content::Null) | (Content::Unknown, Content::Unknown) => true,
            (Content::Text(own), Content::Text(other)) => own == other,
            (Content::List(own), Content::List(other)) => {
                own.len() == other.len() && own.iter().zip(other).all(|(own, other)| own.is_same_as(other))
            }
            (Content::Object(own), Content::Object(other)) => std::ptr::eq(*own, *other),
            _ => false,
        };
        is_same_content && self.link == other.link
    }
}
