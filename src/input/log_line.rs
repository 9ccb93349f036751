//! Tells a line of a program's log from other text.

const LEVELS: &[&str] = &["[INFO]", "[WARN", "[ERROR", "[FATAL]", "time=", "level=", "Warning ", "plugin/"];
const ERROR_WORDS: &[&str] = &["error", "Error", "ERROR"];

/// How timestamps start. `0` is any digit, and `?` any character.
const TIMESTAMPS: &[&str] =
    &["0000-00-00", "0000/00/00", "E0000 ", "W0000 ", "I0000 ", "F0000 ", "??? 00 00:", "???  0 00:"];

/// A trimmed line behind a timestamp or a level, or one that calls itself an error.
pub fn is_log_line(line: &str) -> bool {
    if TIMESTAMPS.iter().any(|shape| has_shape(line, shape)) {
        return true;
    }
    let is_error =
        |word: &&str| line.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    let has_level = LEVELS.iter().any(|level| line.starts_with(level)) || ERROR_WORDS.iter().any(is_error);
    // `nginx: [emerg] ...` would pass for YAML.
    let follows_name = line.split_once(": [").is_some_and(|(name, rest)| {
        !name.contains(' ')
            && ["emerg] ", "alert] ", "error] ", "warn] ", "Errno "]
                .iter()
                .any(|level| rest.starts_with(level))
    });
    (has_level || follows_name) && line.split_whitespace().nth(2).is_some()
}

fn has_shape(line: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        b'?' => true,
        _ => byte == wanted,
    };
    line.len() >= shape.len() && line.bytes().zip(shape.bytes()).all(fits)
}

#[cfg(test)]
mod tests {
    use super::is_log_line;

    #[test]
    fn a_log_line_has_a_timestamp_or_a_level() {
        for line in [
            "2024-05-01T10:00:00Z starting",
            "E0501 10:00:00.1 dns.go:153] failed",
            "May  1 10:00:00 w1 kubelet[9]: failed",
            "[FATAL] plugin/loop: Loop detected",
            "error: no such host",
        ] {
            assert!(is_log_line(line), "{line}");
        }
        for line in ["errorPages: [404, 503]", "errors", "Errors are what I get", "10.0.0.0/8 via 10.0.0.1"] {
            assert!(!is_log_line(line), "{line}");
        }
    }
}
