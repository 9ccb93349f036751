//! What the text around an input tells of the machine that it is from.

use crate::input::{Piece, Sources};

/// Words of a path that say what a file is, and not whose.
const COMMON_WORDS: &str = "etc var run usr lib opt tmp systemd system resolve kubernetes k8s rancher rke2 k3s \
    agent kubelet kubeadm config configs configz conf configuration flags args env service default sysconfig d \
    resolv stub yaml yml json txt log out ipv4 ipv6 nodes hosts files";

/// What a file is called when its user gave it no name.
const ANONYMOUS: &[&str] = &["input", "file", "paste", "tab", "untitled", "doc", "part", "test", "example"];

#[derive(Clone, Default)]
pub struct Whereabouts {
    /// The machine that a prompt, a command or the file's path names.
    pub host: Option<String>,
    /// What is left of the file's path without the common words. It may name a machine.
    pub hint: Option<String>,
    pub file: String,
    /// The offset at which the input starts.
    pub start: usize,
}

impl Whereabouts {
    pub fn of(piece: &Piece, sources: &Sources) -> Whereabouts {
        let file = &sources.files[piece.from.file].name;
        let hint = hint_in(file);
        let by_path = hint.clone().filter(|hint| hint.rsplit('/').next().is_some_and(is_numbered_host));
        let host = piece.from.host.clone().or(by_path);
        Whereabouts { host, hint, file: file.clone(), start: piece.span.start }
    }
}

/// `w1/etc/resolv.conf`, `w1.resolv.conf` and `kubelet-w1.yaml` all give `w1`.
fn hint_in(path: &str) -> Option<String> {
    let is_common =
        |word: &str| COMMON_WORDS.split_whitespace().any(|common| word.eq_ignore_ascii_case(common));
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        let words: Vec<_> =
            part.split(['.', '-', '_']).filter(|word| !word.is_empty() && !is_common(word)).collect();
        // A number alone orders drop-in files.
        if words.iter().any(|word| word.contains(char::is_alphabetic)) {
            parts.push(words.join("-"));
        }
    }
    if parts.is_empty() { None } else { Some(parts.join("/")) }
}

/// `w1`, `node-02` or `ip-10-0-1-5`.
fn is_numbered_host(name: &str) -> bool {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    stem.len() < name.len() && !stem.contains(' ') && !ANONYMOUS.contains(&stem.trim_end_matches('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_its_machine() {
        for path in ["w1/etc/resolv.conf", "nodes/w1/config.yaml", "w1.resolv.conf", "kubelet-w1.yaml"] {
            assert_eq!(hint_in(path).as_deref(), Some("w1"), "{path}");
        }
        for path in ["/etc/resolv.conf", "10-kubeadm.conf", "/var/lib/kubelet/kubeadm-flags.env"] {
            assert_eq!(hint_in(path), None, "{path}");
        }
        assert!(is_numbered_host("ip-10-0-1-5"));
        assert!(!is_numbered_host("input 2") && !is_numbered_host("file2") && !is_numbered_host("prod"));
    }
}
