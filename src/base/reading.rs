//! What a piece of input was taken to be.

use serde::Serialize;

use super::Text;
use crate::request::ReadAs;

/// How much of a piece of input was looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    Checked,
    Partial,
    Skipped,
}

/// What a piece was taken to be.
#[derive(Clone, Debug)]
pub struct Reading {
    pub piece: usize,
    pub kind: Text,
    pub coverage: Coverage,
    /// What was left unchecked, or how a guess was made.
    pub note: Option<Text>,
    /// A guess that its reader made, and that the caller can overrule.
    pub read_as: Option<ReadAs>,
}

impl Reading {
    pub fn partial(&mut self, note: impl Into<Text>) -> &mut Self {
        self.coverage = Coverage::Partial;
        self.note(note)
    }

    pub fn skipped(&mut self, note: impl Into<Text>) -> &mut Self {
        self.coverage = Coverage::Skipped;
        self.note(note)
    }

    pub fn note(&mut self, note: impl Into<Text>) -> &mut Self {
        self.note = Some(note.into());
        self
    }
}
