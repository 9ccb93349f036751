//! Whether the value under a name is a secret, or only says where one is kept.

use super::looks;
use super::names::{Name, classify};
use super::randomness;
use crate::base::among;
use crate::input::is_blank;
use crate::input::lines::starts_with_any;

const SWITCHES: &str =
    "true false yes no on off null none nil enabled disabled required optional ~ - \\ \"\" ''";
const FILE_TYPES: &str = "key pem crt pub json yaml yml txt conf csv env";

/// What kind of secret `value` is under a name of this kind, if it is one.
pub fn secret_under(name: Name, value: &str) -> Option<&'static str> {
    let value = value.trim();
    let what = match name {
        Name::Secret(what) => what,
        Name::Doubtful if !value.contains(char::is_whitespace) && is_unlike_words(value) => "key",
        _ => return None,
    };
    let is_switch = value.len() <= 8 && among(SWITCHES, &value.to_ascii_lowercase());
    // `kubectl describe` gives only the size of a Secret's values.
    let is_size = value.strip_suffix(" bytes").is_some_and(|size| size.parse::<u32>().is_ok());
    let is_kept = value.is_empty() || is_switch || is_size || is_reference(value) || looks::is_public(value);
    if is_kept { None } else { Some(what) }
}

/// A blank or a template expression, or what an earlier blanking left.
pub fn is_stand_in(value: &str) -> bool {
    if value.contains("{{") {
        return value.contains("}}") || value.starts_with("{{");
    }
    is_blank(value) || value == "REDACTED-MALFORMED"
}

fn is_reference(value: &str) -> bool {
    let is_address = value.split_once("://").is_some_and(|(scheme, _)| {
        scheme.len() <= 12 && scheme.bytes().all(|byte| byte.is_ascii_lowercase() || b"+23".contains(&byte))
    });
    is_stand_in(value) || is_variable(value) || is_path(value) || is_address || is_cloud_resource(value)
}

/// The id of one at AWS, Google or Azure, or an attribute of one in Terraform.
fn is_cloud_resource(value: &str) -> bool {
    let is_attribute = value.matches('.').count() >= 2
        && value.split('.').next().is_some_and(|kind| kind.contains('_'))
        && value.replace("[0]", "").bytes().all(|byte| byte.is_ascii_lowercase() || b"_.".contains(&byte));
    is_attribute || starts_with_any(value, &["arn:", "projects/", "/subscriptions/"])
}

pub fn is_variable(value: &str) -> bool {
    let Some(name) = value.strip_prefix('$') else { return false };
    if starts_with_any(name, &["{", "(", "${"]) {
        return true;
    }
    let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_telling = !name.contains(char::is_lowercase) || classify(name) != Name::Other;
    is_identifier && is_telling && name.bytes().filter(u8::is_ascii_digit).count() <= 2
}

fn is_path(value: &str) -> bool {
    if !value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte)) {
        return false;
    }
    let has_file_type = value.rsplit_once('.').is_some_and(|(_, ending)| among(FILE_TYPES, ending));
    let has_folders = starts_with_any(value, &["/", "./", "../", "~/"]) && value[1..].contains('/');
    has_file_type || (has_folders && !is_unlike_words(value))
}

/// Whether it could not be a name that somebody chose, such as `node.kubernetes.io/not-ready`.
pub fn is_unlike_words(value: &str) -> bool {
    let is_jumbled = |part: &str| {
        let changes = randomness::changes_of_class(part);
        let is_number = part.len() >= 16 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_number || (part.len() >= 7 && changes >= 3 && changes * 5 >= part.len())
    };
    let is_uuid = value.len() == 36 && value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let has_symbols = value.contains(['!', '@', '#', '%', '^', '&', '+']) || value.ends_with('=');
    value.len() >= 8
        && (is_uuid || has_symbols || value.split(|next: char| !next.is_ascii_alphanumeric()).any(is_jumbled))
}

/// The password of `user:password`.
pub fn password_of(login: &str) -> Option<&str> {
    let (_, password) = login.split_once(':')?;
    if is_variable(password) { None } else { Some(password) }
}
