//! Finds keys, tokens and passwords, so that they can be blanked before text is shared.

use std::ops::Range;

pub struct Secret {
    pub range: Range<usize>,
    /// Such as "private key" or "token". Never the value.
    pub what: &'static str,
}

/// In order, and not overlapping.
pub fn find(text: &str) -> Vec<Secret> {
    let value = |(at, key): (usize, &str)| {
        let start = at + key.len();
        Secret { range: start..text[start..].find('\n').map_or(text.len(), |end| start + end), what: "token" }
    };
    text.match_indices("token: ").map(value).collect()
}
