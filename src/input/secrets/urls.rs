//! The password in front of the `@` of a URL or a connection string.

use super::Found;
use super::values::{is_unlike_words, is_variable, password_of};

const WHAT: &str = "password in a URL";

pub fn find(found: &mut Found) {
    if !found.text.as_bytes().contains(&b'@') {
        return;
    }
    for word in found.text.split([' ', '\t', '\n', '"', '`']).filter(|word| word.contains('@')) {
        let mut parts = word.split("://");
        without_scheme(parts.next().unwrap_or(word), found);
        parts.for_each(|address| after_scheme(address, found));
    }
}

/// People leave `/` and `@` in a password unescaped, so the login ends at the last `@` before the path.
fn after_scheme(address: &str, found: &mut Found) {
    let Some(first) = address.find('@') else { return };
    let host_end = address[first..].find(['/', '?', ',']).map_or(address.len(), |end| first + end);
    let (login, host) = address.split_at(address[..host_end].rfind('@').unwrap_or(first));
    let user = login.split(':').next().unwrap_or(login);
    if user.contains(['/', '[']) || host.starts_with("@sha256:") {
        return;
    }
    let is_port_and_path = |text: &str| text.split_once('/').is_some_and(|(port, _)| is_port(port));
    match password_of(login) {
        Some(password) if !is_port_and_path(password) => found.add(password, WHAT),
        _ => {}
    }
    if user.len() >= 16 && is_unlike_words(user) && !user.contains(['@', '%']) && !is_variable(user) {
        found.add(user, "token");
    }
}

fn is_port(text: &str) -> bool {
    text.parse::<u16>().is_ok_and(|port| port >= 80)
}

/// `user:password@tcp(host)`, as Go's MySQL driver has it, or `user:password@host:port`.
fn without_scheme(word: &str, found: &mut Found) {
    let Some((login, host)) = word.rsplit_once('@') else { return };
    let port = host.split('/').next().and_then(|host| host.rsplit_once(':'));
    let is_server = host.starts_with("tcp(") || port.is_some_and(|(_, port)| is_port(port));
    if is_server && let Some(password) = password_of(login) {
        found.add(password, WHAT);
    }
}
