//! A resolv.conf, word by word, split as the kubelet splits it: lines end at a line feed alone,
//! words at any Unicode space, and only a whole line can be a comment.

mod recogniser;

use std::ops::Range;

pub use recogniser::{RECOGNISER, starts_at};

use super::blank::words_and_blanks;
use super::{Excerpt, Provenance};
use crate::base::{Replacement, Span, Token, Version};
use crate::request::ReadAs;

pub const NAMESERVER: &str = "nameserver";
pub const SEARCH: &str = "search";
pub const OPTIONS: &str = "options";

/// A resolver asks no more servers than this, so Kubernetes passes no more on.
pub const MAX_NAMESERVERS: usize = 3;

/// How long a pod's search list may be, for the API server and the kubelet alike.
#[derive(Clone, Copy, Debug)]
pub struct SearchLimits {
    pub count: usize,
    /// Of the list joined with spaces.
    pub bytes: usize,
}

impl SearchLimits {
    /// The `ExpandedDNSConfig` gate is on by default from 1.26, and locked from 1.28.
    pub fn of(kubernetes: Version, gate: Option<bool>) -> SearchLimits {
        if kubernetes.since(1, 28) || gate.unwrap_or(kubernetes.since(1, 26)) {
            SearchLimits { count: 32, bytes: 2048 }
        } else {
            SearchLimits { count: 6, bytes: 256 }
        }
    }
}

/// A line that is neither empty nor a comment.
#[derive(Clone, Debug)]
pub struct Line {
    pub keyword: Token,
    pub values: Vec<Token>,
    /// A carriage return between its words, where a line end was meant.
    pub lone_return: Option<Span>,
    /// The edit that takes the line out.
    pub removal: Option<Replacement>,
}

impl Line {
    /// Its values before a trailing comment, and that comment's words, which the kubelet takes for values too.
    pub fn split_at_comment(&self) -> (&[Token], &[Token]) {
        let end = self.values.iter().position(|word| opens_comment(&word.text));
        self.values.split_at(end.unwrap_or(self.values.len()))
    }
}

pub fn lines(text: &Excerpt) -> Vec<Line> {
    text.text().split('\n').filter_map(|line| read_line(text, line)).collect()
}

fn read_line(text: &Excerpt, line: &str) -> Option<Line> {
    let mut words = words_and_blanks(line, char::is_whitespace).map(|word| text.token(word));
    let keyword = words.next().filter(|word| !opens_comment(&word.text))?;
    let content = text.range_of(line.trim());
    let lone_return = line.trim().find('\r').map(|at| text.span(content.start + at..content.start + at + 1));
    Some(Line { keyword, values: words.collect(), lone_return, removal: removal(text, line) })
}

/// One of its line ends goes with the line. The one in front is preferred, as it holds the margin.
fn removal(text: &Excerpt, line: &str) -> Option<Replacement> {
    let Range { start, end } = text.range_of(line.trim_end_matches('\r'));
    let (before, after) = (&text.text()[..start], &text.text()[end..]);
    let Some(before) = before.strip_suffix('\n') else {
        let next = end + after.len() - after.trim_start().len();
        let mut edit = text.replace(start..end, "")?;
        if next < text.text().len() {
            edit.span.end = text.span(next..next + 1).start;
        }
        return Some(edit);
    };
    text.replace(before.trim_end_matches('\r').len()..end, "")
}

pub fn opens_comment(word: &str) -> bool {
    word.starts_with(['#', ';'])
}

/// Whether it is a node's file or a pod's.
pub fn whose(text: &Excerpt, from: &Provenance) -> ReadAs {
    if let Some(read_as @ (ReadAs::NodeResolvConf | ReadAs::PodResolvConf)) = from.read_as {
        return read_as;
    }
    let values_of = |keyword| {
        let lines = text.text().lines().map(str::split_whitespace);
        lines.filter_map(move |mut words| (words.next() == Some(keyword)).then_some(words))
    };
    let searches: Vec<&str> = values_of(SEARCH).next_back().into_iter().flatten().take(3).collect();
    let has_kubelets_marks = cluster_suffixes(&searches).is_some()
        && values_of(OPTIONS).flatten().any(|option| option == "ndots:5");
    if has_kubelets_marks || from.in_pod { ReadAs::PodResolvConf } else { ReadAs::NodeResolvConf }
}

/// The namespace and the cluster domain, if the list starts with `NS.svc.D svc.D D`.
pub fn cluster_suffixes<'a>(searches: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let [own, services, domain, ..] = *searches else { return None };
    let namespace = own.strip_suffix(services)?.strip_suffix('.')?;
    (services.strip_prefix("svc.") == Some(domain)).then_some((namespace, domain))
}
