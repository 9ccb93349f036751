//! Versions as kOps reads them, which is stricter than `Version::parse`.

use crate::base::Version;

/// A semantic version. A pre-release sorts before its release.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Semantic {
    pub number: Version,
    is_release: bool,
}

impl Semantic {
    pub const fn release(major: u16, minor: u16, patch: u16) -> Semantic {
        Semantic { number: Version::new(major, minor, patch), is_release: true }
    }
}

/// Exactly `1.2.3`, with an optional `-pre` and `+build`.
pub fn strict(text: &str) -> Option<Semantic> {
    let (numbers, is_release) = without_suffixes(text)?;
    let has_leading_zero = numbers.split('.').any(|number| number.len() > 1 && number.starts_with('0'));
    let number = Version::parse(numbers).filter(|number| number.patch().is_some() && !has_leading_zero)?;
    Some(Semantic { number, is_release })
}

/// Also takes a leading `v`, leading zeros, and `1.2` or `1` for `1.2.0` or `1.0.0`.
pub fn tolerant(text: &str) -> Option<Semantic> {
    let text = text.trim();
    let text = text.strip_prefix('v').unwrap_or(text);
    let (numbers, is_release) = without_suffixes(text)?;
    let padding = match numbers.matches('.').count() {
        2 => "",
        _ if numbers != text => return None,
        1 => ".0",
        _ => ".0.0",
    };
    Some(Semantic { number: Version::parse(&[numbers, padding].concat())?, is_release })
}

/// `kubernetesVersion`, which may also be the URL of a build.
pub fn kubernetes(text: &str) -> Option<Version> {
    let in_url = || {
        let mut minors = text.split("/v1.").skip(1).filter_map(|rest| rest.split_once('.')?.0.parse().ok());
        Some(Version::new(1, minors.next()?, 0))
    };
    tolerant(text).map(|version| version.number).or_else(in_url)
}

/// The dotted numbers, and whether no pre-release follows them.
fn without_suffixes(text: &str) -> Option<(&str, bool)> {
    let (numbers, suffixes) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_sound = numbers.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && suffixes.get(1..).is_none_or(|words| words.split(['.', '+']).all(is_word));
    is_sound.then_some((numbers, !suffixes.starts_with('-')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kubernetes_versions_are_padded_or_found_in_a_url() {
        let read = |text| kubernetes(text).map(|version| version.to_string());
        assert_eq!(read("v1.35").as_deref(), Some("1.35.0"));
        assert_eq!(read("https://example.org/ci/v1.36.2-beta.0").as_deref(), Some("1.36.0"));
        assert_eq!(["1.34.x", "latest", "1.35-beta", "1.2.3.4", ""].map(read), [const { None }; 5]);
    }

    #[test]
    fn a_pre_release_is_older_than_its_release() {
        assert!(strict("2.1.0-rc.1") < Some(Semantic::release(2, 1, 0)));
        assert!(strict("3.5").is_none() && strict("3.05.1").is_none() && strict("v3.5.1").is_none());
    }
}
