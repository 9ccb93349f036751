//! Unquoted scalars under YAML 1.1, which the Go programs follow: `no` is false and `010` is 8.

use super::Kind;

pub fn kind_of_plain(text: &str) -> Kind {
    // Nearly all are words, and those that mean something else are short.
    if text.len() > "false".len() && text.as_bytes()[0].is_ascii_alphabetic() {
        Kind::String
    } else if matches!(text, "" | "~" | "null" | "Null" | "NULL") {
        Kind::Absent
    } else if boolean(text).is_some() {
        Kind::Bool
    } else if integer(text).is_some() {
        Kind::Int
    } else if is_float(text) {
        Kind::Float
    } else {
        Kind::String
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

pub fn integer(text: &str) -> Option<i64> {
    let unsigned = without_sign(text);
    if !matches!(text.as_bytes().first(), Some(b'0'..=b'9' | b'-' | b'+'))
        || unsigned.bytes().any(|byte| matches!(byte, b'-' | b'+' | b'.'))
    {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', _, ..] => (8, &digits[1..]),
        _ => (10, &digits[..]),
    };
    let magnitude = i64::from_str_radix(digits, radix).ok()?;
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

pub fn float(text: &str) -> Option<f64> {
    let numeric = |byte: u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'_' | b'e' | b'E');
    if !text.bytes().all(numeric) || text.starts_with('_') {
        return None;
    }
    text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_float(text: &str) -> bool {
    matches!(without_sign(text), ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN") || float(text).is_some()
}

fn without_sign(text: &str) -> &str {
    if matches!(text.as_bytes(), [b'-' | b'+', ..]) { &text[1..] } else { text }
}

/// Whether a string keeps its meaning without quotes, in block and in flow style.
pub fn is_safe_plain(text: &str) -> bool {
    kind_of_plain(text) == Kind::String
        && text.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
        && !text.ends_with(':')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-_:".contains(&byte))
}
