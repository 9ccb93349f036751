//! Lookup output and error lines: what was seen to go wrong.

use super::Reader;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

#[derive(Default)]
pub struct Symptoms {}
