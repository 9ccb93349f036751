//! Values that the user blanked out before pasting. A blank is unknown, not invalid.

const WORDS: &[&str] = &["redacted", "[redacted]", "(redacted)", "data+omitted", "...", "…"];

/// Only a whole value is a blank: `v1.34.x` and `${SERVICE_CIDR}` are judged as written. A scheme, a
/// port or a prefix length around it does not make it known.
pub fn is_blank(value: &str) -> bool {
    // Every scalar comes through here, and most hold nothing that a blank is written with.
    let is_telling = |byte: u8| matches!(byte, b'x' | b'X' | b'*' | b'<' | b'{' | b'+' | 0x80..);
    let has = |word: &[u8]| {
        value.len() >= word.len()
            && value
                .as_bytes()
                .windows(word.len())
                .any(|part| part[0] | 0x20 == word[0] && part.eq_ignore_ascii_case(word))
    };
    if !value.bytes().any(is_telling) && !has(b"redacted") && !has(b"...") {
        return false;
    }
    let address = value.split_once("://").map_or(value, |(_, rest)| rest);
    let is_number = |text: &str| text.parse::<u16>().is_ok() || is_mask(text, 1, 4);
    let host =
        address.rsplit_once([':', '/']).filter(|(_, end)| is_number(end)).map_or(address, |(host, _)| host);
    value.contains("{{") || is_placeholder(value) || is_placeholder(host) || is_masked_address(host)
}

fn is_placeholder(text: &str) -> bool {
    WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
        || (text.starts_with('<') && text.ends_with('>'))
        || is_mask(text, 3, if text.starts_with('*') { usize::MAX } else { 5 })
}

fn is_masked_address(text: &str) -> bool {
    let is_masked_octet = |part: &str| {
        part.len() <= 3 && is_mask(part.trim_start_matches(|digit: char| digit.is_ascii_digit()), 1, 3)
    };
    text.split('.').count() == 4
        && text.split('.').any(is_masked_octet)
        && text.split('.').all(|part| is_masked_octet(part) || part.parse::<u8>().is_ok())
}

fn is_mask(text: &str, shortest: usize, longest: usize) -> bool {
    (shortest..=longest).contains(&text.len()) && text.bytes().all(|byte| b"xX*".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::is_blank;

    #[test]
    fn only_a_whole_value_is_a_blank() {
        for value in ["REDACTED", "<token>", "***", "xxx", "10.x.x.x/16", "https://<lb>:6443", "{{ .cidr }}"]
        {
            assert!(is_blank(value), "{value}");
        }
        for value in ["", "v1.34.x", "xxxxxxxxxxxx", "${SERVICE_CIDR}", "LOAD_BALANCER_DNS", "*.a.b.c", "x"] {
            assert!(!is_blank(value), "{value}");
        }
    }
}
