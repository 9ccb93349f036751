//! The parts of a URL. What a program asks of them is left to that program's checks.

pub struct Url<'t> {
    /// As written. Empty where the text starts with `//`, or with the host.
    pub scheme: &'t str,
    /// The host and any port, without a user or a password.
    pub address: &'t str,
    /// Without its first slash, a query or a fragment.
    pub path: &'t str,
}

impl<'t> Url<'t> {
    /// `None` unless `//` leads to a host.
    pub fn split(text: &'t str) -> Option<Url<'t>> {
        let text = without_query(text);
        let (scheme, rest) = match text.strip_prefix("//") {
            Some(rest) => ("", rest),
            None => text.split_once("://")?,
        };
        Some(Url { scheme, ..Url::from_host(rest) })
    }

    /// For a text that may also be a bare `host:port`.
    pub fn split_loosely(text: &'t str) -> Url<'t> {
        Url::split(text).unwrap_or_else(|| Url::from_host(without_query(text)))
    }

    fn from_host(text: &'t str) -> Url<'t> {
        let (authority, path) = text.split_once('/').unwrap_or((text, ""));
        Url { scheme: "", address: authority.rsplit('@').next().unwrap_or(authority), path }
    }

    /// As Go parts them: at the last colon outside brackets. The host keeps its brackets.
    pub fn host_and_port(&self) -> (&'t str, &'t str) {
        match self.address.rsplit_once(':') {
            Some((host, port)) if !port.contains(']') => (host, port),
            _ => (self.address, ""),
        }
    }

    /// Whether Go's parser takes its host and port.
    pub fn has_sound_address(&self) -> bool {
        let (host, port) = self.host_and_port();
        !host.contains([' ', '\\', '^', '`', '{', '|', '}']) && port.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub fn without_query(text: &str) -> &str {
    text.split(['?', '#']).next().unwrap_or(text)
}

/// To Go, whatever word stands before the first colon is a scheme, even in `etcd1:2379`.
pub fn scheme_of(text: &str) -> Option<&str> {
    let (scheme, _) = text.split_once(':')?;
    let is_word = scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    if is_word && scheme.starts_with(|first: char| first.is_ascii_alphabetic()) { Some(scheme) } else { None }
}

#[cfg(test)]
mod tests {
    use super::Url;

    #[test]
    fn a_user_a_path_and_a_query_are_no_part_of_the_host() {
        for (text, host, port) in [
            ("https://ops:pass@api.example:6443/a@b?c=d", "api.example", "6443"),
            ("https://api.example?next=https://other.example", "api.example", ""),
            ("//[fd00::1]:6443", "[fd00::1]", "6443"),
            ("https://[fd00::1]", "[fd00::1]", ""),
            ("api.example:6443/healthz", "api.example", "6443"),
        ] {
            assert_eq!(Url::split_loosely(text).host_and_port(), (host, port), "{text}");
        }
    }
}
