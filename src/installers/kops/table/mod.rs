//! Plain constraints as rows: a field, what it must be, and when. `Check` runs them.

mod check;
mod decode;
mod when;

pub use check::Check;
#[cfg(test)]
pub use decode::SCHEMA;
pub use when::When;

use crate::input::yaml::{Kind, Node};

/// The path is v1alpha2's, from the block that the table is for. All conditions must hold.
pub type Row = (&'static str, Constraint, &'static [When]);

/// A text is the reason, as the end of a sentence.
#[derive(Clone, Copy)]
pub enum Constraint {
    Required(&'static str),
    /// Not even as `false`, `""` or `[]`.
    Absent(&'static str),
    /// `""` and `[]` count as unset.
    Unset(&'static str),
    /// Like `Absent`, and taking it out is all there is to do.
    Removed(&'static str),
    NotTrue(&'static str),
    NotFalse(&'static str),
    /// For the few strings where kOps tells `""` from a missing key.
    NotEmpty,
    OneOf(&'static [&'static str]),
    Between(i32, i32),
    AtLeast(i32),
    /// The function gives the fault of a text, if it has one.
    Form(fn(&str) -> Option<&'static str>),
    /// The same for the key of a mapping's entry.
    KeyForm(fn(&str) -> Option<&'static str>),
    /// Whatever text or list it holds is wrong.
    Invalid(&'static str),
    /// A range with no host bits.
    Range,
    Address,
    /// No two items of a list agree in this field.
    Distinct(&'static str),
    Block(&'static [Row]),
    /// For every item of a list, or every value of a mapping.
    Each(&'static [Row]),
    /// For what no row can say. Called even if the field is absent.
    Custom(for<'t> fn(&mut Check<'_, 't>, Node<'t>)),
}

/// The text to be judged. An empty field is unset, but an empty item of a list is a value.
pub fn text_of(node: Node<'_>) -> Option<&str> {
    match node.text() {
        None if node.kind() != Kind::Absent => None,
        None | Some("") => is_item(node).then_some(""),
        text => text,
    }
}

fn is_item(node: Node) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == Kind::List)
}
