//! Protocol buffers in text form.

/// Whether this form starts at the first line of `rest`.
pub fn starts_at(rest: &str) -> bool {
    rest.trim_start().starts_with("cluster_bootstrap")
}
