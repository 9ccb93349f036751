//! Secrets that give themselves away by their look, wherever they stand: private keys, tokens of
//! well-known formats, and long random strings that nothing marks as a hash or a certificate.

use super::Found;
use super::lines::{content, is_encoded, wrapped};
use super::names::{Name, classify};
use super::randomness::{SHORTEST, changes_of_class};
use crate::input::lines::starts_with_any;

const BEGIN: &str = "-----BEGIN ";

/// How a PEM certificate, a PEM public key and the SSH public keys start in base64.
const PUBLIC_OPENINGS: &[&str] =
    &["LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS", "LS0tLS1CRUdJTiBQVUJMSUMg", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj"];

/// `PRIVATE KEY` in base64, at each of the three alignments.
const ENCODED_PRIVATE_KEY: [&str; 3] = ["UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"];

#[rustfmt::skip]
const TOKEN_PREFIXES: &[&str] = &[
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glsa_", "xoxb-",
    "xoxp-", "xoxa-", "xapp-", "sk-", "sk_live_", "sk_test_", "rk_live_", "AKIA", "ASIA", "AIza", "GOCSPX-",
    "ya29.", "hvs.", "hvb.", "dop_v1_", "tskey-", "npm_", "pypi-", "hf_", "dckr_pat_", "SG.", "sha256~",
    "AGE-SECRET-KEY-", "k8s-aws-v1.", "eyJ",
];

/// `name` is that of the key whose value the text is.
pub fn find(found: &mut Found, name: Name) {
    let mut rest = found.text;
    while let Some(start) = rest.bytes().position(is_word_byte) {
        let length = rest[start..].bytes().take_while(|&byte| is_word_byte(byte)).count();
        let word = &rest[start..start + length];
        rest = if word.ends_with("-----BEGIN") && rest[start + length..].starts_with(' ') {
            pem_block(&rest[start + length..], found)
        } else if length >= SHORTEST {
            long_word(word, name, found)
        } else if found.after(word).starts_with('$') && found.before(word).ends_with('$') {
            password_hash(word, found)
        } else {
            &rest[start + length..]
        };
    }
}

fn is_word_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b'9' | b'+' | b'_' | b'~')
}

/// Whether a whole value is certificates or public keys, and nothing else.
pub fn is_public(value: &str) -> bool {
    let is_pem = value.starts_with("-----BEGIN CERTIFICATE") && value.ends_with("-----");
    let is_one_word = starts_with_any(value, PUBLIC_OPENINGS) && !value.contains(' ');
    (is_pem || is_one_word) && !holds_private_key(value)
}

fn holds_private_key(text: &str) -> bool {
    text.contains("PRIVATE KEY") || ENCODED_PRIVATE_KEY.iter().any(|mark| text.contains(mark))
}

/// `text` starts at the label. Each of these functions gives the text that is left.
fn pem_block<'t>(text: &'t str, found: &mut Found<'t>) -> &'t str {
    let block = &text[..text.find(BEGIN).unwrap_or(text.len())];
    let Some((label, body)) = block.split_once("-----") else { return text };
    let closed = body.split_once("-----END").map(|(body, _)| body);
    let mut parts = Vec::new();
    for line in closed.unwrap_or(body).lines().flat_map(|line| line.split("\\n")) {
        let line = content(line).trim_end_matches("\\r").trim_matches(['"', '\'', ',', '\\', ' ']);
        // A block that has lost its line ends has spaces between its lines.
        if line.split(' ').all(is_encoded) && (closed.is_some() || !line.contains(' ')) {
            parts.push(line);
        } else if closed.is_some() {
            parts.extend(line.rsplit([' ', ':', '\t']).next().filter(|last| last.len() >= 40));
        } else if !line.is_empty() {
            break;
        }
    }
    let Some(&last) = parts.last() else { return body };
    if label.contains("PRIVATE") || label.contains("Static key") {
        found.add_lines(parts, "private key");
    }
    found.after(last)
}

/// The form of `/etc/shadow` and htpasswd, such as `$6$salt$hash`, from which a password can be guessed.
fn password_hash<'t>(scheme: &'t str, found: &mut Found<'t>) -> &'t str {
    let rest = found.after(scheme);
    if !matches!(scheme, "1" | "5" | "6" | "y" | "2a" | "2b" | "2y" | "apr1" | "argon2id") {
        return rest;
    }
    let length = rest.bytes().take_while(|&byte| is_word_byte(byte) || b"$=".contains(&byte)).count();
    if length >= SHORTEST {
        found.add(&rest[1..length], "password hash");
    }
    &rest[length..]
}

fn long_word<'t>(word: &'t str, name: Name, found: &mut Found<'t>) -> &'t str {
    let (start, after) = (found.range_of(word).start, found.after(word));
    if word.starts_with("K10") && after.starts_with("::") {
        let length = after.bytes().take_while(|&byte| is_word_byte(byte) || byte == b':').count();
        found.add(found.text[start..start + word.len() + length].trim_end_matches('.'), "token");
        return &after[length..];
    }
    let unpadded = after.trim_start_matches('=');
    let is_padded = after.len() - unpadded.len() <= 2
        && !unpadded.starts_with(|next: char| next.is_alphanumeric() || "$/{".contains(next));
    let padded = if is_padded { &found.text[start..found.range_of(unpadded).start] } else { word };
    let word = padded.trim_end_matches('.');
    let name = if name == Name::Other { name_before(found.before(word)) } else { name };
    let what = if is_token(word) {
        Some("token")
    } else if starts_with_any(word, PUBLIC_OPENINGS) || name == Name::Public || holds_private_key(word) {
        None
    } else if is_random(word) || (name != Name::Id && is_random_number(word, found)) {
        Some("random string")
    } else {
        // Webhooks keep their secret in the path.
        for part in word.split(['/', '.']) {
            if is_random(part) || is_token(part) {
                found.add(part, "random string");
            }
        }
        return found.after(padded);
    };
    let mut lines = vec![word];
    lines.extend(wrapped(word, found.after(word)));
    let rest = found.after(lines[lines.len() - 1]);
    if lines.iter().any(|line| holds_private_key(line)) {
        found.add_lines(lines, "private key");
    } else if let Some(what) = what {
        found.add_lines(lines, what);
    }
    if word.len() < padded.len() { found.after(padded) } else { rest }
}

/// What the last word in front of a value says of it, as in `sha256:` or `"commit": "`.
fn name_before(before: &str) -> Name {
    // A commit that something is pinned to.
    if before.ends_with('@') {
        return Name::Id;
    }
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(80))..];
    let near = near.trim_end_matches([' ', '\t', ':', '=', '"', '\'', '\\', '[', '(']);
    classify(near.rsplit([' ', '\t', '\n', '"', ',', '=']).next().unwrap_or(""))
}

fn is_token(word: &str) -> bool {
    let is_plain = |part: &str| part.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let is_bootstrap = word.split_once('.').is_some_and(|(id, secret)| {
        id.len() == 6
            && secret.len() == 16
            && is_plain(id)
            && is_plain(secret)
            && word.contains(char::is_numeric)
    });
    let has_prefix = starts_with_any(word, TOKEN_PREFIXES)
        && word.len() >= SHORTEST
        && (changes_of_class(word) >= 4 || (word.len() == 20 && !word.contains(char::is_lowercase)));
    is_bootstrap || has_prefix
}

/// Base64 or letters of both cases, in an order that no words have.
fn is_random(word: &str) -> bool {
    if word.len() < 24 || word.contains('.') {
        return false;
    }
    let changes = changes_of_class(word);
    if word.ends_with('=') && word.len().is_multiple_of(4) {
        return changes * 6 >= word.len();
    }
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    let small = word.bytes().filter(u8::is_ascii_lowercase).count();
    let separators = word.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).count();
    capitals.min(small) * 6 >= word.len() && separators * 6 <= word.len() && changes * 4 >= word.len()
}

/// Digits and letters of one case. Hashes look the same, so it must stand alone, and not as they do.
fn is_random_number(word: &str, found: &Found) -> bool {
    let digits = word.rsplit('_').next().unwrap_or(word);
    let is_hexadecimal = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let after = found.after(word);
    let is_checksum = after.starts_with("@http")
        || (is_hexadecimal && after.strip_prefix("  ").is_some_and(|name| !name.starts_with([' ', '#'])));
    digits.len() >= if is_hexadecimal { 32 } else { 25 }
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && digits.contains(char::is_numeric)
        && changes_of_class(digits) * 6 >= digits.len()
        && !is_checksum
}
