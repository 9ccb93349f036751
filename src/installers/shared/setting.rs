//! One setting of a cluster, whether a field, a flag or an attribute states it.

use super::{Value, token, values};
use crate::base::{Place, Sourced, Token};
use crate::input::yaml::{Kind, Node};

#[derive(Clone, Default)]
pub enum Setting {
    /// Blanked out, of the wrong type, or missing from a fragment.
    #[default]
    Unknown,
    /// The default applies. The place is that of the field which would set it.
    Unset(Option<Place>),
    Given(Vec<Value>),
}

impl Setting {
    /// Stands for a value that an installer has refused before the next program could see it.
    pub const REFUSED: Setting = Setting::Given(Vec::new());

    pub fn one(value: Value) -> Setting {
        Setting::Given(vec![value])
    }

    /// A scalar of any type, or a list of them. One blank item makes the whole list unknown.
    pub fn of(node: Node) -> Setting {
        if node.is_lacking() {
            return Setting::Unset(Some(node.place()));
        }
        if node.kind() == Kind::List {
            return Setting::of_each(node.items().map(Setting::of).collect());
        }
        node.token().map_or(Setting::Unknown, |token| Setting::one(token.into()))
    }

    /// The values of several settings as one list, if each has some.
    pub fn of_each(settings: Vec<Setting>) -> Setting {
        let mut all = Vec::new();
        for setting in settings {
            let Setting::Given(values) = setting else { return Setting::Unknown };
            all.extend(values);
        }
        Setting::Given(all)
    }

    /// Takes over a string field, unless it is left out.
    pub fn take(&mut self, node: Node) {
        match string_token(node) {
            Some(token) => *self = Setting::one(token.into()),
            None => self.take_valueless(node),
        }
    }

    /// The same for a string of values between commas.
    pub fn take_joined(&mut self, node: Node) {
        match string_token(node) {
            Some(token) => *self = Setting::split(&token),
            None => self.take_valueless(node),
        }
    }

    /// The same for a list of strings. Go reads a null item as the empty string.
    pub fn take_list(&mut self, node: Node) {
        if node.kind() != Kind::List {
            return self.take_valueless(node);
        }
        let value = |item: Node| match (item.kind(), item.token()) {
            (Kind::String, Some(token)) => Some(token.into()),
            (Kind::String | Kind::Absent, None) => Some(Sourced::set(String::new(), item.place())),
            _ => None,
        };
        *self = Setting::Given(node.items().filter_map(value).collect());
    }

    pub fn split(token: &Token) -> Setting {
        Setting::Given(values(token.split(',')))
    }

    pub fn values(&self) -> &[Value] {
        match self {
            Setting::Given(values) => values,
            _ => &[],
        }
    }

    pub fn value(&self) -> Option<&Value> {
        self.values().first()
    }

    /// The first value's text, or `""`.
    pub fn text(&self) -> &str {
        self.value().map_or("", |value| &value.value)
    }

    /// Whether the first value is this word, in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.text().eq_ignore_ascii_case(word)
    }

    pub fn number(&self) -> Option<Sourced<u32>> {
        let value = self.value()?;
        Some(value.with(value.value.parse().ok()?))
    }

    pub fn is_given(&self) -> bool {
        self.value().is_some()
    }

    pub fn is_unset(&self) -> bool {
        matches!(self, Setting::Unset(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Setting::Unknown)
    }

    /// Of two ways to state one thing, the one that is used. It is unset only if both are.
    pub fn or(self, other: Setting) -> Setting {
        if self.is_given() || other.is_unset() { self } else { other }
    }

    pub fn or_default(&self, default: &str, because: &'static str) -> Setting {
        let Setting::Unset(place) = self else { return self.clone() };
        Setting::one(Sourced { place: place.clone(), ..Sourced::default(default.to_owned(), because) })
    }

    /// Each value cut at its commas.
    pub fn split_at_commas(self) -> Setting {
        let Setting::Given(joined) = self else { return self };
        Setting::Given(joined.iter().flat_map(|value| values(token(value).split(','))).collect())
    }

    fn take_valueless(&mut self, node: Node) {
        if node.is_set() {
            *self = Setting::Unknown;
        } else if node.is_present() || (node.is_unset() && !matches!(self, Setting::Given(_))) {
            *self = Setting::Unset(Some(node.place()));
        }
    }
}

/// A value of another type is refused as the document is loaded.
pub fn string_token(node: Node) -> Option<Token> {
    if node.kind() == Kind::String { node.token() } else { None }
}
