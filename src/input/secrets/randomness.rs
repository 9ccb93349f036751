//! What tells a random string from a word.

/// No format that is known by its look is shorter.
pub const SHORTEST: usize = 20;

/// How often a digit meets a letter, or a capital follows a small letter. Words do so seldom, and
/// random text at about every second character.
pub fn changes_of_class(text: &str) -> usize {
    let is_change = |pair: &&[u8]| {
        matches!(
            pair,
            [b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z']
                | [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9']
                | [b'a'..=b'z', b'A'..=b'Z']
        )
    };
    text.as_bytes().windows(2).filter(is_change).count()
}
