//! Which pieces belong to which cluster.

use crate::input::Piece;

pub fn group(pieces: &[Piece]) -> Vec<Vec<&Piece>> {
    vec![pieces.iter().collect()]
}
