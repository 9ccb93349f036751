//! Leaving rules out: by the request's `ignore`, by that of `kubeplumb.yaml`, or by a comment in the file.
//!
//! `# kubeplumb-ignore RULE ...` holds for its own line or, standing alone, for the next line that
//! is no comment. `# kubeplumb-ignore-file RULE ...` holds for the file.

use std::collections::BTreeSet;

use super::location::Locator;
use crate::base::{Finding, Span};
use crate::config::Config;

const MARKER: &str = "kubeplumb-ignore";

/// One rule or family that a comment names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Comment<'a> {
    file: usize,
    /// `None` for every line of the file.
    line: Option<u32>,
    name: &'a str,
}

pub(super) struct Silence<'a> {
    ignored: &'a [String],
    config: &'a Config,
    locator: &'a Locator<'a>,
    comments: BTreeSet<Comment<'a>>,
}

impl<'a> Silence<'a> {
    pub fn new(ignored: &'a [String], config: &'a Config, locator: &'a Locator<'a>) -> Self {
        let mut comments = BTreeSet::new();
        for (file, source) in locator.sources.files.iter().enumerate() {
            if source.text.text().contains(MARKER) {
                read_comments(source.text.text(), &mut |line, name| {
                    comments.insert(Comment { file, line, name });
                });
            }
        }
        Silence { ignored, config, locator, comments }
    }

    /// A disagreement can be silenced at any of its sides.
    pub fn covers(&self, finding: &Finding) -> bool {
        let id = finding.rule.id;
        let names = [id, id.split('/').next().unwrap_or(id), finding.twin.unwrap_or(id)];
        let mut places =
            std::iter::once(&finding.place).chain(finding.related.iter().map(|(place, _)| place));
        self.ignored.iter().any(|ignored| names.contains(&ignored.trim_end_matches('/')))
            || places.any(|place| {
                self.is_ignored_by_path(place.span, names) || self.has_comment(place.span, names)
            })
    }

    fn is_ignored_by_path(&self, span: Span, names: [&str; 3]) -> bool {
        let sources = self.locator.sources;
        let Some(source) = sources.files.get(sources.file_of(span)) else { return false };
        self.config.ignored_in(&source.name).any(|ignored| names.contains(&ignored))
    }

    fn has_comment(&self, span: Span, names: [&str; 3]) -> bool {
        if self.comments.is_empty() {
            return false;
        }
        let file = self.locator.sources.file_of(span);
        let lines = [None, Some(self.locator.range(span).start.line)];
        lines
            .iter()
            .any(|&line| names.iter().any(|name| self.comments.contains(&Comment { file, line, name })))
    }
}

fn read_comments<'t>(text: &'t str, silence: &mut dyn FnMut(Option<u32>, &'t str)) {
    let mut waiting = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let directive = line.split_once(MARKER).filter(|(before, _)| before.trim_end().ends_with(['#', ';']));
        if let Some((_, after)) = directive {
            // Words after a double hyphen give the reason.
            let names = after.split(" --").next().unwrap_or("").split([' ', '\t', ',', ':']).skip(1);
            if after.starts_with("-file") {
                names.for_each(|name| silence(None, name));
            } else {
                waiting.extend(names);
            }
        }
        if !line.trim_start().starts_with(['#', ';']) && !line.trim().is_empty() {
            waiting.drain(..).for_each(|name| silence(Some(number), name));
        }
    }
}
