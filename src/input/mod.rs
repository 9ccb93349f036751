//! From bytes to pieces with positions. Nothing here knows what a piece means for a cluster.

mod blank;
pub mod certificate;
mod characters;
mod command;
pub mod corefile;
mod decode;
mod documents;
mod embedded;
mod excerpt;
mod invisible;
mod limits;
mod lines;
mod piece;
pub mod prototext;
mod reading;
pub mod resolv_conf;
pub mod secrets;
mod shell;
mod sources;
mod split;
mod unread;
pub mod yaml;

pub use blank::is_blank;
pub use command::CommandLine;
pub use decode::{Decoded, Encoding, decode};
pub use embedded::embedded;
pub use excerpt::Excerpt;
pub use piece::{Content, Document, Form, Piece, Provenance};
pub use reading::read;
pub use sources::{Source, Sources};
pub use unread::account_for_unread;

use crate::base::Rule;

pub static RULES: &[&Rule] = &[
    &characters::ENCODING,
    &invisible::INVISIBLE,
    &characters::TYPOGRAPHY,
    &documents::SYNTAX,
    &documents::TAB,
    &documents::TEMPLATE,
    &limits::LIMIT,
    &unread::EMPTY,
    &unread::UNRECOGNISED,
];
