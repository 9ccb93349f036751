//! Documents that are loaded as Go's JSON reader does: keys match in any letter case, and others are skipped.

use crate::base::wording::{list, quote};
use crate::base::{Findings, names};
use crate::fields::UNKNOWN_KEY;
use crate::input::yaml::Node;

/// The field at dotted keys.
pub fn at<'t>(mut node: Node<'t>, path: &str) -> Node<'t> {
    for key in path.split('.') {
        let written = node.fields().find(|field| field.key().eq_ignore_ascii_case(key));
        node = written.unwrap_or_else(|| node.get(key));
    }
    node
}

/// `known` has all keys of this mapping, with spaces between them.
pub fn warn_of_unknown(mapping: Node, known: &str, program: &str, findings: &mut Findings) {
    for field in mapping.fields() {
        if known.split(' ').any(|key| key.eq_ignore_ascii_case(field.key())) {
            continue;
        }
        let message = format!(
            "{program} does not know the key {} and skips it, so its value has no effect.",
            quote(field.key())
        );
        let finding = findings.add(&UNKNOWN_KEY, field.key_place(), message);
        match names::closest(field.key(), &mut known.split(' ')) {
            Some(meant) if !at(mapping, meant).is_present() => {
                finding.suggest(meant, field.rename_key(meant))
            }
            _ => finding.help(format!("The keys here are {}.", list(known.split(' '), "and"))),
        };
    }
}
