//! Release numbers.

use std::fmt;

/// A release. One without a patch number stands for its newest patch, and sorts last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
    patch: u16,
}

const NEWEST_PATCH: u16 = u16::MAX;

impl Version {
    /// The newest Kubernetes whose behaviour is known.
    pub const NEWEST_KUBERNETES: Version = Version::series(1, 36);

    pub const fn new(major: u16, minor: u16, patch: u16) -> Version {
        Version { major, minor, patch }
    }

    pub const fn series(major: u16, minor: u16) -> Version {
        Version::new(major, minor, NEWEST_PATCH)
    }

    /// Reads `1.36`, `v1.36.2`, `1.37.0-beta.1` or `v1.33.4+k3s1`.
    pub fn parse(text: &str) -> Option<Version> {
        let text = text.trim();
        let release = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next()?;
        let mut numbers = release.split('.').map(|number| number.parse::<u16>().ok());
        let (major, minor) = (numbers.next()??, numbers.next()??);
        let patch = numbers.next().unwrap_or(Some(NEWEST_PATCH))?;
        numbers.next().is_none().then_some(Version { major, minor, patch })
    }

    pub fn patch(self) -> Option<u16> {
        (self.patch != NEWEST_PATCH).then_some(self.patch)
    }

    /// Whether this is `major.minor.0` or later.
    pub fn since(self, major: u16, minor: u16) -> bool {
        self >= Version::new(major, minor, 0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        self.patch().map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_is_its_newest_patch() {
        assert!(Version::parse("1.28") > Version::parse("v1.28.7"));
        assert!(Version::parse("1.28") < Version::parse("1.29.0-beta.1"));
        assert_eq!(Version::parse("v1.33.4+k3s1").unwrap().to_string(), "1.33.4");
    }

    #[test]
    fn refuses_what_is_no_release() {
        for text in ["", "1", "latest", "1.x", "1.2.3.4", "1.34.x"] {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }
}
