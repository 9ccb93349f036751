//! Values that stand for another, which some tool puts in before the file is used.

use crate::input::lines::starts_with_any;

/// How SOPS, Ansible Vault, 1Password and vals start a value that they keep elsewhere or encrypted.
const SECRET_STORES: &[&str] = &["ENC[", "$ANSIBLE_VAULT;", "op://", "ref+"];

#[derive(Clone, Copy, PartialEq)]
pub enum Placeholder {
    /// `${NAME}`, `${NAME:=default}`, `$NAME` or `$(NAME)`.
    Variable,
    /// A secret store's value, or a name between marks that a script replaces, such as `__DNS_IP__`.
    Substitute,
}

/// A variable anywhere in a value makes all of it unknown. A flag is left to the reader of its command
/// line, which still needs its name.
pub fn placeholder(value: &str) -> Option<Placeholder> {
    if matches!(value.as_bytes(), [b'E' | b'$' | b'o' | b'r', ..]) && starts_with_any(value, SECRET_STORES) {
        return Some(Placeholder::Substitute);
    }
    // Every scalar comes through here, and one look at the bytes is far cheaper than the searches.
    let is_mark = |pair: &[u8]| matches!(pair, [b'$', _] | [b'_' | b'%' | b'@', b'_' | b'%' | b'A'..=b'Z']);
    if !value.as_bytes().windows(2).any(is_mark) || value.starts_with('-') || value.contains('\n') {
        return None;
    }
    if has_variable(value) {
        return Some(Placeholder::Variable);
    }
    ["__", "%%", "@"].iter().any(|mark| has_name_between(value, mark)).then_some(Placeholder::Substitute)
}

pub fn has_variable(value: &str) -> bool {
    value.match_indices('$').any(|(at, _)| match &value.as_bytes()[at + 1..] {
        [b'{' | b'(', next, ..] => next.is_ascii_alphabetic() || b"_ ".contains(next),
        [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9' | b'_', ..] => true,
        _ => false,
    })
}

fn has_name_between(value: &str, mark: &str) -> bool {
    let inside = value.split_once(mark).and_then(|(_, rest)| rest.split_once(mark));
    inside.is_some_and(|(name, _)| is_in_capitals(name))
}

/// Spelt as people spell what is to be replaced: `CLUSTER_NAME`.
pub fn is_in_capitals(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-'))
}
