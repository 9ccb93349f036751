//! What several installers do in the same way. Nothing here names one.

pub mod changes;
pub mod cloud;
pub mod command;
pub mod loose_keys;
pub mod node;
pub mod overlap;
pub mod overrides;
pub mod ranges;
mod rules;
pub mod setting;
pub mod versions;

pub use command::Command;
pub use rules::*;
pub use setting::Setting;

use crate::base::{Place, Sourced, Token, Version};
use crate::fields::{Decoder, Schema};

/// As written, and not yet checked.
pub type Value = Sourced<String>;

/// The note on a format of which only a part bears on the model.
pub const PARTLY_CHECKED: &str = "The network, DNS and certificate settings are checked; the others are not.";

/// Where to point for a value that the input states, or that has a field which would state it.
pub fn place_of<T>(value: &Sourced<T>) -> Place {
    value.place.clone().unwrap_or_default()
}

/// For checks that work on words of the input.
pub fn token(value: &Value) -> Token {
    Token::new(&value.value, place_of(value))
}

pub fn values(tokens: Vec<Token>) -> Vec<Value> {
    tokens.into_iter().map(Value::from).collect()
}

/// What stands before any `=` in a flag or an assignment, with that as its path.
pub fn name_in(word: &Token) -> Token {
    let name = word.name();
    Token { place: Place::named(name.place.span, &name.text), ..name }
}

/// For a program that refuses unknown and repeated keys, and takes any scalar for a string.
pub fn strict_decoder(schema: &'static Schema, program: &'static str, release: Version) -> Decoder<'static> {
    Decoder {
        refuses_unknown_keys: true,
        refuses_repeated_keys: true,
        takes_scalars_as_strings: true,
        ..Decoder::new(schema, program, release, "")
    }
}
