//! The releases of kOps, and the versions of other things that each one takes.

use super::NAME;
use crate::base::{Findings, Sourced, Version};
use crate::input::Piece;
use crate::installers::Input;

/// A minor release. Every number is a minor of 1.x.
pub struct Release {
    pub minor: u16,
    newest_patch: u16,
    pub oldest_kubernetes: u16,
    /// Below this, kOps announces that support will end.
    pub oldest_recommended: u16,
    pub cilium: u16,
    /// The default etcd, which is also the newest, for Kubernetes before 1.34, before 1.37 and from then.
    pub etcd: &'static [&'static str],
}

pub const GOSSIP_REMOVED_SINCE: u16 = 37;

const fn release(
    (minor, newest_patch): (u16, u16),
    (oldest_kubernetes, oldest_recommended): (u16, u16),
    cilium: u16,
    etcd: &'static [&'static str],
) -> Release {
    Release { minor, newest_patch, oldest_kubernetes, oldest_recommended, cilium, etcd }
}

static RELEASES: [Release; 13] = [
    release((25, 4), (20, 22), 11, &["3.5.7"]),
    release((26, 6), (21, 23), 12, &["3.5.7"]),
    release((27, 3), (22, 24), 12, &["3.5.9"]),
    release((28, 7), (23, 25), 13, &["3.5.13"]),
    release((29, 2), (24, 26), 15, &["3.5.13"]),
    release((30, 4), (25, 27), 15, &["3.5.13"]),
    release((31, 0), (25, 28), 16, &["3.5.13"]),
    release((32, 4), (27, 29), 16, &["3.5.21"]),
    release((33, 2), (27, 29), 16, &["3.5.21"]),
    release((34, 3), (29, 31), 18, &["3.5.30", "3.6.11"]),
    release((35, 2), (29, 31), 18, &["3.5.31", "3.6.12"]),
    release((36, 2), (31, 33), 18, &["3.5.31", "3.6.12"]),
    release((37, 0), (32, 34), 18, &["3.5.31", "3.6.12", "3.7.0"]),
];

/// 1.37 is still in development.
const NEWEST_PUBLISHED: Version = Version::series(1, 36);

impl Release {
    /// The known release that is closest to a version.
    pub fn nearest(version: Version) -> &'static Release {
        let [.., newest] = &RELEASES;
        RELEASES.iter().find(|release| version <= release.series()).unwrap_or(newest)
    }

    pub fn series(&self) -> Version {
        Version::series(1, self.minor)
    }

    /// kOps 1.N.P refuses Kubernetes from 1.(N+1).P.
    pub fn first_kubernetes_refused(&self, exact: Version) -> Version {
        Version::new(1, self.minor + 1, exact.patch().unwrap_or(self.newest_patch))
    }
}

pub fn is_version_output(piece: &Piece) -> bool {
    let command = piece.from.command.as_deref().filter(|command| command.program() == NAME);
    piece.command().is_none()
        && command.and_then(|command| command.words.get(1)).is_some_and(|verb| verb.text == "version")
}

/// The caller's word, or else that of a pasted `kops version`: "Client version: 1.34.1 (git-v1.34.1)".
pub fn stated(input: &Input, findings: &mut Findings) -> Option<Sourced<Version>> {
    let mut pasted = None;
    for piece in input.own.iter().filter(|piece| is_version_output(piece)) {
        let source = &input.sources.files[piece.from.file];
        let output =
            source.text.text().get(piece.span.start - source.span.start..piece.span.end - source.span.start);
        let found =
            output.unwrap_or("").split_whitespace().find_map(|word| Some((word, Version::parse(word)?)));
        let reading = findings.identify(piece.id, "kops version");
        match found {
            Some((word, version)) => pasted = Some(Sourced::set(version, source.text.token(word).place)),
            None => {
                reading.skipped("It shows no version.");
            }
        }
    }
    input.settings.tool_version(NAME).or(pasted)
}

/// The release that was made for a Kubernetes version, and the later ones that still take it.
pub fn candidates(kubernetes: Option<Version>) -> (Sourced<Version>, Vec<Sourced<Version>>) {
    let Some(kubernetes) = kubernetes else {
        let because = "The input shows no Kubernetes version, so the newest published kOps is used.";
        return (Sourced::assumed(NEWEST_PUBLISHED, because), Vec::new());
    };
    let first = Release::nearest(kubernetes);
    let later = RELEASES
        .iter()
        .filter(|release| release.minor > first.minor && kubernetes.since(1, release.oldest_kubernetes))
        .map(|release| {
            Sourced::assumed(
                release.series(),
                "The oldest kOps that fits both `kubernetesVersion` and the rest of the spec.",
            )
        });
    (
        Sourced::assumed(first.series(), "The kOps release that was made for `kubernetesVersion`."),
        later.collect(),
    )
}

pub fn admit_if_unknown(version: Version, findings: &mut Findings) {
    let nearest = Release::nearest(version).series();
    if (nearest.major, nearest.minor) != (version.major, version.minor) {
        findings.assume(
            format!("kOps {version} is not known, so it is taken to behave as {nearest} does."),
            None,
        );
    }
}
