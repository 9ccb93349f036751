//! URLs, as far as kOps looks at them.

use crate::base::url::{Url, without_query};

/// `None` for what Go's parser refuses. A plain path has no address.
pub fn parse(text: &str) -> Option<Url<'_>> {
    let text = without_query(text);
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if text.starts_with(':') || text.contains(char::is_control) || !text.split('%').skip(1).all(is_escape) {
        return None;
    }
    match Url::split(text) {
        Some(url) if url.has_sound_address() && !url.scheme.contains([' ', '/']) => Some(url),
        Some(_) => None,
        None => Some(Url { scheme: "", address: "", path: text }),
    }
}

/// One with a scheme and a host, which for a store is its bucket or account.
pub fn parse_absolute(text: &str) -> Option<Url<'_>> {
    parse(text).filter(|url| !url.scheme.is_empty() && !url.address.is_empty())
}

pub fn fault(text: &str) -> Option<&'static str> {
    if parse(text).is_some() { None } else { Some("it is not a URL") }
}

pub fn absolute_fault(text: &str) -> Option<&'static str> {
    if parse_absolute(text).is_some() { None } else { Some("it must be a URL with a scheme and a host") }
}
