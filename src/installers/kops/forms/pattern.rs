//! The usual ways in which a text fails to be one of Go's regular expressions.

pub fn fault(pattern: &str) -> Option<&'static str> {
    let mut open_groups = 0usize;
    let mut can_repeat = false;
    let mut rest = pattern.as_bytes();
    while let [byte, after @ ..] = rest {
        rest = after;
        match (byte, after) {
            (b'\\', []) => return Some("a pattern ends in a backslash"),
            (b'\\', [_, after @ ..]) => rest = after,
            (b'(', [b'?', b'=' | b'!', ..] | [b'?', b'<', b'=' | b'!', ..]) => {
                return Some("Go's patterns cannot look ahead or behind");
            }
            (b'(', _) => {
                open_groups += 1;
                rest = after.strip_prefix(b"?").unwrap_or(after);
            }
            (b')', _) if open_groups == 0 => return Some("a pattern has a `)` too many"),
            (b')', _) => open_groups -= 1,
            (b'[', _) => match after.iter().skip(1).position(|&byte| byte == b']') {
                Some(length) => rest = &after[length + 2..],
                None => return Some("a pattern has a `[` that is never closed"),
            },
            (b'*' | b'+' | b'?', _) if !can_repeat => {
                return Some("a pattern repeats nothing; for any characters write `.*`");
            }
            (b'*' | b'+' | b'?', [b'?', after @ ..]) => rest = after,
            _ => {}
        }
        can_repeat = !b"(|*+?".contains(byte);
    }
    (open_groups > 0).then_some("a pattern has a `(` that is never closed")
}

#[cfg(test)]
mod tests {
    use super::fault;

    #[test]
    fn tells_sound_patterns_from_broken_ones() {
        for sound in ["eth.*", "(en|eth)[0-9]+?", "(?i)ens\\(", "[]a]*", "é+"] {
            assert_eq!(fault(sound), None, "{sound}");
        }
        for broken in ["*", "eth**", "(eth", "eth)", "eth[0", "(?!lo)", "eth\\"] {
            assert!(fault(broken).is_some(), "{broken}");
        }
    }
}
