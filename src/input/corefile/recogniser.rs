//! Where a Corefile starts and ends among other text.

use crate::base::among;
use crate::input::lines::{first_line, next_content};
use crate::input::{Form, Next, Recogniser};

pub static RECOGNISER: Recogniser = Recogniser {
    form: Form::Corefile,
    starts,
    continues,
    comment_marks: &['#'],
    #[cfg(test)]
    own: &[
        ".:53 {\n    errors\n    forward . /etc/resolv.conf\n}\n\nexample.org {\n    cache 30\n}",
        ".:53 {\nerrors\ntemplate IN A example.org\nforward . 192.0.2.1\nreload\n}",
        "# stub\nexample.org:53 {\n\n    # ours\n    forward . 192.0.2.1\n}",
        "*.example.org:53{\n    forward . 192.0.2.1\n}",
        "forward . 192.0.2.1",
        "rewrite name a.example b.example",
        "hosts {\n    192.0.2.7 a.example\n}",
        "kubernetes cluster.local in-addr.arpa {\n    pods insecure\n}",
    ],
    #[cfg(test)]
    not_own: &[
        "server {\n    listen 80;\n}",
        "kubernetes is down",
        "forward it to me",
        "rewrite name and address",
        "spec: {\n  log: 1\n}",
    ],
    ..Recogniser::BARE
};

/// Enough plugin names to tell a server block from other text with braces.
const COMMON_PLUGINS: &str = "acl autopath bind cache errors file forward health hosts import kubernetes \
    loadbalance log loop prometheus proxy ready reload rewrite template";

fn starts(rest: &str) -> bool {
    let line = first_line(rest);
    if !line.contains('{') && !starts_with_plugin(line) {
        return false;
    }
    match words(line).collect::<Vec<_>>().as_slice() {
        ["forward" | "proxy", ".", _, ..] => true,
        ["kubernetes", zones @ ..] if zones.iter().any(|zone| zone.contains(".arpa")) => true,
        ["rewrite", "name", from, _, ..] => from.contains('.') || line.contains(".svc"),
        ["rewrite", "stop" | "continue", "name" | "{", ..] | ["template", "IN" | "ANY", _, .., "{"] => true,
        ["hosts", .., "{"] => {
            next_content(rest).trim_start().starts_with(|first: char| first.is_ascii_digit())
        }
        ["kubernetes", zone, "{"] => zone.contains('.'),
        [keys @ .., "{"] if keys.iter().any(|key| *key == "." || key.starts_with(".:")) => true,
        [keys @ .., "{"] if !keys.is_empty() && keys.iter().all(|key| is_key(key)) => {
            starts_with_plugin(next_content(rest))
        }
        [key] if key.strip_suffix('{').is_some_and(|key| key.ends_with(":53") && is_key(key)) => {
            starts_with_plugin(next_content(rest))
        }
        [key, "{", first, ..] => is_key(key) && among(COMMON_PLUGINS, first),
        _ => false,
    }
}

fn continues(next: &Next) -> bool {
    let line = next.line.content;
    next.is_in_braces()
        || (next.open_braces > 0 && starts_with_plugin(line))
        || line.ends_with('{')
        || line.starts_with("import ")
}

fn starts_with_plugin(line: &str) -> bool {
    words(line).next().is_some_and(|word| among(COMMON_PLUGINS, word))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
    words.map(|word| word.trim_matches('"'))
}

fn is_key(word: &str) -> bool {
    !word.ends_with(':')
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:/-_,()*".contains(&byte))
}
