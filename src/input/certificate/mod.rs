//! The names in a certificate, from any of the ways in which people show one.

/// Whether this form starts at the first line of `rest`.
pub fn starts_at(rest: &str) -> bool {
    rest.trim_start().starts_with("-----BEGIN")
}
