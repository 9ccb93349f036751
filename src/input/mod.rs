//! From bytes to pieces with positions. Nothing here knows what a piece means for a cluster.

mod blank;
pub mod certificate;
mod characters;
mod collector;
mod command;
pub mod corefile;
mod decode;
mod description;
mod documents;
mod embedded;
mod excerpt;
mod found;
mod host;
mod invisible;
mod limits;
mod line;
mod lines;
mod log_line;
mod outline;
mod piece;
pub mod prototext;
mod reading;
mod recogniser;
mod relevance;
pub mod resolv_conf;
pub mod roles;
mod scan;
pub mod secrets;
mod shell;
mod sift;
mod sources;
mod split;
mod templates;
pub mod terraform;
mod unit;
mod unread;
mod vocabulary;
mod word_search;
pub mod yaml;

pub use blank::{is_blank, is_shown_address};
pub use command::CommandLine;
pub use decode::{Decoded, Encoding, decode};
pub use documents::{fragments, in_string as documents_in};
pub use embedded::embedded;
pub use excerpt::Excerpt;
pub use found::{Mention, documents_with, note_unreadable};
pub use limits::LIMIT;
pub use lines::{first_line, starts_with_any};
pub use piece::{Content, Document, Form, Piece, Provenance, Role};
pub use reading::{read, read_sources};
pub use recogniser::{Next, Recogniser};
pub use relevance::{failure_in, is_setting};
pub use roles::path_has_word;
pub use shell::placeholder_length;
pub use sift::can_matter;
pub use sources::{Source, Sources, joined_path};
pub use templates::has_variable;
pub use unread::account_for_unread;
pub use vocabulary::Vocabulary;

use crate::base::Rule;

pub static RULES: &[&Rule] = &[
    &characters::ENCODING,
    &invisible::INVISIBLE,
    &characters::TYPOGRAPHY,
    &documents::SYNTAX,
    &documents::TAB,
    &templates::TEMPLATE,
    &limits::LIMIT,
    &terraform::SYNTAX,
    &terraform::FAILED_CALL,
    &unread::EMPTY,
    &unread::UNRECOGNISED,
];
