//! Values that the user blanked out before pasting. A blank is unknown, not invalid.

/// Only a whole value is a blank: `v1.34.x` and `${SERVICE_CIDR}` are judged as written.
pub fn is_blank(value: &str) -> bool {
    let is_mask =
        |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|byte| b"xX*".contains(&byte));
    let address = value.split('/').next().unwrap_or(value);
    value.eq_ignore_ascii_case("redacted")
        || matches!(value, "***" | "xxx" | "XXX" | "...")
        || (value.starts_with('<') && value.ends_with('>'))
        || value.contains("{{")
        || (address.split('.').any(is_mask)
            && address.split('.').count() == 4
            && address.split('.').all(|part| is_mask(part) || part.parse::<u8>().is_ok()))
}
