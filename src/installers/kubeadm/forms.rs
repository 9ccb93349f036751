//! The forms of value that kubeadm checks. A `..._fault` gives the reason, as the end of a sentence.

use crate::base::names;
use crate::base::net::{self, LeadingZeros};
use crate::base::url::{Url, scheme_of};

pub fn absolute_path_fault(path: &str) -> Option<&'static str> {
    (!path.starts_with('/')).then_some("it must be an absolute path, and `~` is not expanded")
}

pub fn node_name(written: &str) -> String {
    written.trim().to_ascii_lowercase()
}

pub fn node_name_fault(name: &str) -> Option<&'static str> {
    names::subdomain_fault(&node_name(name))
}

pub fn san_fault(san: &str) -> Option<&'static str> {
    if net::parse_ip(san, LeadingZeros::Decimal).is_some() {
        return None;
    }
    let name = san.strip_prefix("*.").unwrap_or(san);
    if name.contains('*') {
        return Some("a wildcard must be the whole first label, with a name after it");
    }
    if name.contains([':', '/', '[', '%']) {
        return Some("a SAN is a bare name or address, with no scheme, port, prefix, brackets or zone");
    }
    if name.contains([',', ' ']) {
        return Some("each name or address must be an item of its own");
    }
    if san.len() > 253 {
        return Some("it is longer than 253 characters");
    }
    names::subdomain_fault(name)
}

/// As Go splits `host:port`. Either half may be empty.
pub fn split_host_port(endpoint: &str) -> Option<(&str, &str)> {
    let (host, port) = endpoint.rsplit_once(':')?;
    let host = match host.strip_prefix('[') {
        Some(bracketed) => bracketed.strip_suffix(']')?,
        None if host.contains(':') => return None,
        None => host,
    };
    (!host.contains(['[', ']']) && !port.contains(['[', ']'])).then_some((host, port))
}

/// The host of a `controlPlaneEndpoint`, or why it has none.
pub fn endpoint_host(endpoint: &str) -> Result<&str, &'static str> {
    if endpoint.contains('/') {
        return Err("it must be a host with an optional port, and no scheme or path");
    }
    let (host, port) = split_host_port(endpoint).unwrap_or((endpoint, ""));
    if !port.is_empty() && !is_port(port) {
        return Err("its port must be a number from 1 to 65535");
    }
    match names::subdomain_fault(host) {
        _ if net::parse_ip(host, LeadingZeros::Decimal).is_some() => Ok(host),
        _ if host.is_empty() => Err("it has no host"),
        _ if host.starts_with('[') => Err("an address in brackets needs a port"),
        Some(fault) => Err(fault),
        None => Ok(host),
    }
}

pub fn is_port(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<u16>().is_ok_and(|port| port > 0)
}

pub fn join_endpoint_fault(endpoint: &str) -> Option<&'static str> {
    split_host_port(endpoint).is_none().then_some("it must be `host:port`, with no scheme")
}

pub fn token_fault(token: &str) -> Option<&'static str> {
    let is_part = |part: &str, length| part.len() == length && part.bytes().all(is_lower_alphanumeric);
    let is_token = token.split_once('.').is_some_and(|(id, secret)| is_part(id, 6) && is_part(secret, 16));
    (!is_token).then_some("a token is 6 lower-case letters or digits, a dot, and 16 more")
}

pub fn token_group_fault(group: &str) -> Option<&'static str> {
    let is_group = group.strip_prefix("system:bootstrappers:").is_some_and(|rest| {
        rest.len() <= 256
            && rest.bytes().last().is_some_and(is_lower_alphanumeric)
            && rest.bytes().all(|byte| is_lower_alphanumeric(byte) || byte == b':' || byte == b'-')
    });
    (!is_group).then_some("a token's group is `system:bootstrappers:` and a name in lower case")
}

pub fn certificate_key_fault(key: &str) -> Option<&'static str> {
    let is_key = key.len() == 64 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
    (!is_key).then_some("it must be 64 hexadecimal digits")
}

/// A release as `kubernetesVersion` needs it: three plain numbers, and perhaps a suffix.
pub fn is_full_version(text: &str) -> bool {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (release, suffix) = text.split_once(['-', '+']).unwrap_or((text, "none"));
    let is_plain = |number: &str| number.parse::<u32>().is_ok_and(|parsed| parsed.to_string() == number);
    release.split('.').count() == 3 && release.split('.').all(is_plain) && !suffix.is_empty()
}

pub fn discovery_file_fault(path: &str) -> Option<&'static str> {
    let is_fine = scheme_of(path).is_none_or(|scheme| scheme.eq_ignore_ascii_case("https"));
    (!is_fine).then_some("it must be a path or an `https` URL")
}

pub fn url_fault(url: &str) -> Option<&'static str> {
    if scheme_of(url).is_none() {
        return Some("it must be a URL that starts with `https://` or `http://`");
    }
    if Url::split(url)?.has_sound_address() { None } else { Some("its host or port is malformed") }
}

/// The part of an image's name before the last slash: a registry, a path, or both.
pub fn image_repository_fault(repository: &str) -> Option<&'static str> {
    if repository.contains("://") || repository.ends_with('/') {
        return Some("it must have no scheme and no final slash");
    }
    let mut parts = repository.split('/');
    let is_sound = parts.next().is_some_and(|first| is_registry(first) || is_image_path_part(first))
        && parts.all(is_image_path_part);
    (!is_sound).then_some("it must be a registry's host, with an optional port and a path in lower case")
}

fn is_registry(text: &str) -> bool {
    let is_number = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_number(port)).map_or(text, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => address.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b':'),
        None => names::subdomain_fault(&host.to_ascii_lowercase()).is_none(),
    }
}

fn is_image_path_part(part: &str) -> bool {
    let is_letter = |character: char| u8::try_from(character).is_ok_and(is_lower_alphanumeric);
    let is_joint = |joint: &str| matches!(joint, "." | "_" | "__") || joint.bytes().all(|byte| byte == b'-');
    part.starts_with(is_letter) && part.ends_with(is_letter) && part.split(is_letter).all(is_joint)
}

fn is_lower_alphanumeric(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endpoint_needs_brackets_only_with_a_port() {
        assert_eq!(endpoint_host("api.example.com:"), Ok("api.example.com"));
        assert_eq!(endpoint_host("[2001:db8::1]:6443"), Ok("2001:db8::1"));
        assert_eq!(endpoint_host("2001:db8::1:6443"), Ok("2001:db8::1:6443"));
        for refused in ["[2001:db8::1]", ":6443", "api:0", "API", "api:https"] {
            assert!(endpoint_host(refused).is_err(), "{refused}");
        }
    }

    #[test]
    fn only_a_repository_s_host_may_have_upper_case() {
        for sound in ["registry.k8s.io", "Mirror.Corp:5000/k8s_io/a--b", "[fd00::1]:5000", "my_images"] {
            assert_eq!(image_repository_fault(sound), None, "{sound}");
        }
        for refused in ["mirror.corp/K8s", "mirror.corp//k8s", "mirror.corp:http", "mirror.corp/a._b"] {
            assert!(image_repository_fault(refused).is_some(), "{refused}");
        }
    }
}
