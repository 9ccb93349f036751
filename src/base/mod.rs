//! The vocabulary that every layer shares. Nothing here knows of any input format.

mod findings;
pub mod names;
pub mod net;
mod order;
mod place;
mod rule;
mod sourced;
mod version;
pub mod wording;

pub use findings::{Assumption, Coverage, Finding, Findings, Reading, Repair, Replacement};
pub use names::among;
pub use order::{Index, Set, sorted_by};
pub use place::{Place, Span, Token};
pub use rule::{Example, Rule, Severity};
pub use sourced::{Origin, Sourced};
pub use version::Version;

/// Text that is usually a literal, and sometimes holds the user's values.
pub type Text = std::borrow::Cow<'static, str>;
