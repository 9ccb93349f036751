//! A value together with the reason for it.

use serde::Serialize;

use super::{Place, Replacement, Text, Token};

/// How a value came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The input or the request states it.
    Set,
    /// The real program fills it in.
    Default,
    /// It follows from other values.
    Derived,
    /// Nothing settles it, so the usual value stands in.
    Assumed,
}

/// Explanations, underlines and fixes all come from this one record.
#[derive(Clone, Debug, PartialEq)]
pub struct Sourced<T> {
    pub value: T,
    pub origin: Origin,
    /// One or two full sentences.
    pub because: Text,
    /// For a default, the field that would set it; for a derived value, the one it follows from.
    pub place: Option<Place>,
}

impl<T> Sourced<T> {
    pub fn new(value: T, origin: Origin, because: impl Into<Text>) -> Self {
        Sourced { value, origin, because: because.into(), place: None }
    }

    pub fn set(value: T, place: Place) -> Self {
        Self::new(value, Origin::Set, set_by(&place)).at(place)
    }

    pub fn default(value: T, because: impl Into<Text>) -> Self {
        Self::new(value, Origin::Default, because)
    }

    pub fn derived(value: T, because: impl Into<Text>) -> Self {
        Self::new(value, Origin::Derived, because)
    }

    pub fn assumed(value: T, because: impl Into<Text>) -> Self {
        Self::new(value, Origin::Assumed, because)
    }

    pub fn at(self, place: Place) -> Self {
        Sourced { place: Some(place), ..self }
    }

    pub fn because(self, because: impl Into<Text>) -> Self {
        Sourced { because: because.into(), ..self }
    }

    /// Another value with this one's origin, reason and place.
    pub fn with<U>(&self, value: U) -> Sourced<U> {
        Sourced { value, origin: self.origin, because: self.because.clone(), place: self.place.clone() }
    }

    /// A value that follows from this one. It points at the same place, and an assumption stays one.
    pub fn derive<U>(&self, value: U, because: impl Into<Text>) -> Sourced<U> {
        let origin = if self.is_assumed() { Origin::Assumed } else { Origin::Derived };
        Sourced { value, origin, because: because.into(), place: self.place.clone() }
    }

    pub fn is_set(&self) -> bool {
        self.origin == Origin::Set
    }

    /// Where the user wrote it.
    pub fn place_if_set(&self) -> Option<&Place> {
        if self.is_set() { self.place.as_ref() } else { None }
    }

    pub fn is_assumed(&self) -> bool {
        self.origin == Origin::Assumed
    }
}

impl Sourced<String> {
    /// Whether the input spells this value, and nothing else, at its place.
    pub fn is_verbatim(&self) -> bool {
        self.is_set() && self.place.as_ref().is_some_and(|place| place.spells(&self.value))
    }

    /// An edit that puts `text` in its stead, where the input spells it out.
    pub fn rewrite(&self, text: &str) -> Option<Replacement> {
        if !self.is_verbatim() {
            return None;
        }
        Some(Replacement { span: self.place.as_ref()?.span, text: text.to_owned() })
    }
}

impl From<Token> for Sourced<String> {
    fn from(token: Token) -> Self {
        Sourced::set(token.text, token.place)
    }
}

fn set_by(place: &Place) -> Text {
    match &place.path {
        Some(path) => format!("Set by `{path}`.").into(),
        None => "Stated in the input.".into(),
    }
}
