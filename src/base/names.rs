//! The forms of name that Kubernetes checks, and near misses of known names.

/// Why a text is no DNS label as Kubernetes defines one, as the end of a sentence.
pub fn label_fault(text: &str) -> Option<&'static str> {
    if text.len() > 63 {
        return Some("it is longer than 63 characters");
    }
    if text.contains('.') {
        return Some("it holds a dot");
    }
    subdomain_fault(text)
}

/// Why a text is no DNS subdomain as Kubernetes defines one. That sets no limit per label.
pub fn subdomain_fault(text: &str) -> Option<&'static str> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'.';
    Some(if text.is_empty() {
        "it is empty"
    } else if text.len() > 253 {
        "it is longer than 253 characters"
    } else if !text.bytes().all(allowed) {
        "it holds a character other than letters, digits, hyphens and dots"
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        "it holds upper-case letters"
    } else if text.ends_with('.') {
        "it ends in a dot"
    } else if text.split('.').any(str::is_empty) {
        "it has an empty label"
    } else if text.split('.').any(|label| label.starts_with('-') || label.ends_with('-')) {
        "a label starts or ends with a hyphen"
    } else {
        return None;
    })
}

/// A name as DNS compares it: in lower case, without the final dot.
pub fn canonical(name: &str) -> String {
    without_root(name).to_ascii_lowercase()
}

/// A name without the final dot that stands for the root.
pub fn without_root(name: &str) -> &str {
    name.strip_suffix('.').unwrap_or(name)
}

/// What resolvers take in a host's name, which is more than Kubernetes does.
pub fn is_host_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.')
}

/// Whether `name` is `zone` or lies below it. Both are canonical.
pub fn is_within(name: &str, zone: &str) -> bool {
    name.strip_suffix(zone).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// `etcd` in `registry.k8s.io/etcd:3.6.5`.
pub fn image_name(image: &str) -> &str {
    image.rsplit('/').next().and_then(|last| last.split([':', '@']).next()).unwrap_or("")
}

pub fn image_tag(image: &str) -> Option<&str> {
    Some(image.split('@').next()?.rsplit_once(':')?.1)
}

/// Whether a list of words that are separated by spaces has this one. It runs several times for each
/// line of the input, and built for size, `split` would take three calls for each listed word.
pub fn among(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let mut start = 0;
    while start <= list.len() {
        let mut end = start;
        while end < list.len() && list[end] != b' ' {
            end += 1;
        }
        if end - start == word.len() && (end == start || list[start] == word[0]) && list[start..end] == *word
        {
            return true;
        }
        start = end + 1;
    }
    false
}

/// The known name that `written` was most likely meant as, if any is close.
pub fn closest<'a>(written: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let written: Vec<u8> = folded(written).collect();
    let tolerance = (written.len() / 4).min(2);
    let letters = letters_in(written.iter().copied());
    let mut best: Option<(usize, &str)> = None;
    for name in known {
        // One edit brings in at most one letter and takes out one, which rules out most names cheaply.
        let is_far = name.len() + tolerance < written.len()
            || (letters ^ letters_in(folded(name))).count_ones() as usize > 2 * tolerance;
        if is_far {
            continue;
        }
        let name_folded: Vec<u8> = folded(name).collect();
        if name_folded.len().abs_diff(written.len()) > tolerance {
            continue;
        }
        let distance =
            strsim::osa_distance(&String::from_utf8_lossy(&written), &String::from_utf8_lossy(&name_folded));
        if distance <= tolerance && best.is_none_or(|(least, _)| distance < least) {
            best = Some((distance, name));
        }
    }
    best.map(|(_, name)| name)
}

/// Letter case, hyphens and underscores make no difference.
fn folded(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
}

/// A bit for each letter that occurs.
fn letters_in(name: impl Iterator<Item = u8>) -> u32 {
    name.filter(u8::is_ascii_lowercase).fold(0, |bits, letter| bits | 1 << (letter - b'a'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_misses() {
        let suggest = |written| closest(written, &mut ["clusterDNS", "clusterDomain", "id"].into_iter());
        assert_eq!(suggest("cluster_dns"), Some("clusterDNS"));
        assert_eq!(suggest("clusterDomian"), Some("clusterDomain"));
        assert_eq!(suggest("ip"), None);
    }
}
