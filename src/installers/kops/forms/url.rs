//! URLs, as far as kOps looks at them.

pub struct Url<'t> {
    /// In lower case. Empty for a plain path.
    pub scheme: String,
    /// The host, which for a store is its bucket or account.
    pub host: &'t str,
    pub path: &'t str,
}

impl Url<'_> {
    /// `None` for what Go's parser refuses.
    pub fn parse(text: &str) -> Option<Url<'_>> {
        let text = text.split(['?', '#']).next().unwrap_or(text);
        let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
        if text.starts_with(':') || text.contains(char::is_control) || !text.split('%').skip(1).all(is_escape)
        {
            return None;
        }
        let Some((scheme, rest)) = text.split_once("://") else {
            return Some(Url { scheme: String::new(), host: "", path: text });
        };
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let host = authority.rsplit('@').next().unwrap_or(authority);
        let port = host.rsplit_once(':').map_or("", |(_, port)| port);
        let is_sound = !host.contains([' ', '\\', '^', '`', '{', '|', '}'])
            && !scheme.contains([' ', '/'])
            && (host.ends_with(']') || port.bytes().all(|byte| byte.is_ascii_digit()));
        is_sound.then(|| Url { scheme: scheme.to_ascii_lowercase(), host, path })
    }

    /// Azure's paths name a container after the account.
    pub fn has_container(&self) -> bool {
        !self.path.is_empty() && !self.path.starts_with('/')
    }
}

pub fn fault(text: &str) -> Option<&'static str> {
    Url::parse(text).is_none().then_some("it is not a URL")
}

pub fn absolute_fault(text: &str) -> Option<&'static str> {
    Url::parse(text)
        .is_none_or(|url| url.host.is_empty())
        .then_some("it must be a URL with a scheme and a host")
}
