//! The vocabulary that every layer shares. Nothing here knows of any input format.

mod consequences;
mod doubt;
mod finding;
mod findings;
pub mod names;
pub mod net;
mod order;
mod place;
mod reading;
mod rule;
mod sourced;
mod suspect;
pub mod url;
mod version;
pub mod wording;

pub use consequences::Refusals;
pub use doubt::Doubt;
pub use finding::{Finding, Repair, Replacement};
pub use findings::{Assumption, Findings, Gap, Likeness};
pub use names::among;
pub use order::{Index, Set, map_of, set_of, sorted_by};
pub use place::{Place, PlaceKey, Span, Token};
pub use reading::{Coverage, Reading};
pub use rule::{Example, Nature, Rule, Severity};
pub use sourced::{Origin, Sourced};
pub use suspect::{RuledOut, Suspect};
pub use version::Version;

/// Text that is usually a literal, and sometimes holds the user's values.
pub type Text = std::borrow::Cow<'static, str>;
