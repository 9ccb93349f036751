//! Whether a field is there. Unknown is not unset, and Go takes some empty values for missing ones.

use super::{Kind, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// Missing or null, in a whole document.
    Absent,
    /// Missing from a fragment, or below a blank.
    NotShown,
    /// Blanked out or templated.
    Blank,
    EmptyString,
    EmptyList,
    Value,
}

use Presence::*;

impl Node<'_> {
    pub fn presence(self) -> Presence {
        match self.kind() {
            Kind::Absent
                if self.tree.is_fragment || self.tree.entries[self.nearest()].kind == Kind::Blank =>
            {
                NotShown
            }
            Kind::Absent => Absent,
            Kind::Blank => Blank,
            Kind::List if self.items().len() == 0 => EmptyList,
            Kind::String if self.str().is_empty() => EmptyString,
            _ => Value,
        }
    }

    pub fn is_present(self) -> bool {
        self.kind() != Kind::Absent
    }

    pub fn is_set(self) -> bool {
        matches!(self.presence(), Blank | EmptyList | Value)
    }

    pub fn is_filled(self) -> bool {
        matches!(self.presence(), Blank | Value)
    }

    pub fn is_empty_list(self) -> bool {
        self.presence() == EmptyList
    }

    pub fn is_unknown(self) -> bool {
        matches!(self.presence(), NotShown | Blank)
    }

    /// A default applies, or a required field is missing.
    pub fn is_unset(self) -> bool {
        matches!(self.presence(), Absent | EmptyString)
    }

    pub fn is_lacking(self) -> bool {
        matches!(self.presence(), Absent | EmptyString | EmptyList)
    }
}
