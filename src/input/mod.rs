//! From bytes to pieces with positions. Nothing here knows what a piece means for a cluster.

mod blank;
pub mod certificate;
mod command;
pub mod corefile;
mod decode;
mod excerpt;
mod piece;
pub mod prototext;
pub mod resolv_conf;
pub mod secrets;
mod sources;
mod split;
pub mod yaml;

pub use blank::is_blank;
pub use command::CommandLine;
pub use decode::{Decoded, Encoding, decode};
pub use excerpt::Excerpt;
pub use piece::{Content, Document, Form, Piece, Provenance};
pub use sources::{Source, Sources};
pub use split::{RULES, account_for_unread, read};
