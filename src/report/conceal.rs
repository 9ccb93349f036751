//! Takes the input's secrets out of a finished report, so that no rule has to think of them.
//!
//! Each step runs only if the one before found something: the files that the report points into are
//! searched for secrets, the report is searched for parts of those, and then the input is analysed
//! again without them. A string that both reports have owes nothing to a secret, so a password such as
//! `kubernetes` does not blank the certificate's names.

use std::collections::{BTreeMap, BTreeSet};

use super::location::Locator;
use super::redaction::{BLANK, replaced};
use super::strings::{Part, Strings};
use super::{Analysis, Edit, Fix, TextRange};
use crate::base::{Set, Span, sorted_by};
use crate::input::secrets::{self, Secret};
use crate::input::{Mention, Piece, Source, Sources, documents_with};
use crate::request::{FileContent, Request};
use crate::vocabulary::vocabulary;

/// One version of the files. They are the `files` of its request.
#[derive(Clone, Copy)]
pub(crate) struct Texts<'a> {
    pub request: &'a Request,
    pub sources: &'a Sources,
    pub pieces: &'a [Piece],
}

/// `own_words` are known to owe nothing to a secret, which often spares the second analysis.
pub(crate) fn conceal(report: &mut Analysis, own_words: &Set, new: Texts, baseline: Option<Texts>) {
    let Texts { request, sources, .. } = new;
    let mentions = mentions_in(report);
    let secrets = secrets_in(new, Some(&mentions));
    // An old value names no file.
    let old_secrets = baseline.map(|old| secrets_in(old, None));
    let old_secrets = old_secrets.unwrap_or_default();
    if secrets.is_empty() && old_secrets.is_empty() {
        return;
    }
    let mut spellings: Vec<&str> = secrets.iter().map(|secret| spelling(secret, sources)).collect();
    if let Some(old) = baseline {
        spellings.extend(old_secrets.iter().map(|secret| spelling(secret, old.sources)));
    }
    let fragments = Fragments::of(&spellings);
    let mut suspects = BTreeSet::new();
    each_text(report, &mut |text| {
        if !own_words.contains(text) && fragments.blanked(text).is_some() {
            suspects.insert(text.clone());
        }
    });
    if suspects.is_empty() {
        return;
    }
    let mut without_secrets = blanked(request, sources, &secrets);
    without_secrets.baseline = baseline.map(|old| blanked(old.request, old.sources, &old_secrets).files);
    // In a folder, the few files that the report quotes usually settle it.
    if baseline.is_none() && sources.files.iter().any(|source| source.is_found) {
        let is_needed = |source: &Source| {
            let is_quoted = |own: &Vec<Mention>| own.iter().any(|mention| mention.is_quoted);
            !source.is_found || mentions.get(&source.name).is_some_and(is_quoted)
        };
        let all = std::mem::take(&mut without_secrets.files);
        let needed = all.iter().zip(&sources.files).filter(|(_, source)| is_needed(source));
        without_secrets.files = needed.map(|(file, _)| file.clone()).collect();
        if without_secrets.files.len() < all.len() {
            clear(&mut suspects, &without_secrets);
        }
        without_secrets.files = all;
    }
    if !suspects.is_empty() {
        clear(&mut suspects, &without_secrets);
    }
    let locator = Locator::new(sources);
    for diagnostic in &mut report.diagnostics {
        let Some(fix) = &mut diagnostic.fix else { continue };
        if !fix.edits.iter().any(|edit| suspects.contains(&edit.text)) {
            continue;
        }
        // A blank in an edit would be written over the user's secret.
        edit_around_secrets(fix, &secrets, &locator);
        if fix.edits.iter().any(|edit| fragments.blanked(&edit.text).is_some()) {
            diagnostic.fix = None;
        }
    }
    each_text(report, &mut |text| {
        if suspects.contains(text)
            && let Some(blanked) = fragments.blanked(text)
        {
            *text = blanked;
        }
    });
}

fn each_text(report: &mut Analysis, visit: &mut dyn FnMut(&mut String)) {
    report.strings(&mut |part| {
        if let Part::Text(text) = part {
            visit(text);
        }
    });
}

/// What the report points at in each file, by its name.
type Mentions = BTreeMap<String, Vec<Mention>>;

fn mentions_in(report: &mut Analysis) -> Mentions {
    let mut mentions = Mentions::new();
    report.strings(&mut |part| {
        if let Part::Place(file, mention) = part {
            mentions.entry(file.to_owned()).or_default().push(mention);
        }
    });
    mentions
}

/// In order, as `Sources` has the files. With no `mentions`, every file that was read is searched.
fn secrets_in(Texts { sources, pieces, .. }: Texts, mentions: Option<&Mentions>) -> Vec<Secret> {
    let vocabulary = vocabulary();
    let mut secrets = Vec::new();
    for (index, source) in sources.files.iter().enumerate() {
        let first = pieces.partition_point(|piece| piece.from.file < index);
        let own = &pieces[first..pieces.partition_point(|piece| piece.from.file <= index)];
        let documents = match mentions.map(|mentions| mentions.get(&source.name)) {
            None if own.is_empty() => continue,
            None => None,
            Some(None) => continue,
            Some(Some(lines)) => {
                documents_with(source, &sorted_by(lines.clone(), |a, b| a.line.cmp(&b.line)))
            }
        };
        let Some(documents) = documents else {
            secrets.extend(secrets::find_in(&source.text, own, &vocabulary));
            continue;
        };
        for text in documents {
            let Span { start, end } = text.span(0..text.text().len());
            let first = own.partition_point(|piece| piece.span.start < start);
            let inside = &own[first..own.partition_point(|piece| piece.span.start < end).max(first)];
            secrets.extend(secrets::find_in(&text, inside, &vocabulary));
        }
    }
    secrets
}

/// Takes out of `suspects` what a request with no secrets gives too.
fn clear(suspects: &mut BTreeSet<String>, without_secrets: &Request) {
    if let Ok((mut harmless, ..)) = crate::analyze::with_secrets(without_secrets) {
        each_text(&mut harmless, &mut |text| {
            suspects.remove(text);
        });
    }
}

fn secrets_of<'s>(source: &Source, secrets: &'s [Secret]) -> &'s [Secret] {
    let first = secrets.partition_point(|secret| secret.span.start < source.span.start);
    &secrets[first..secrets.partition_point(|secret| secret.span.start <= source.span.end)]
}

fn spelling<'s>(secret: &Secret, sources: &'s Sources) -> &'s str {
    let source = &sources.files[sources.file_of(secret.span)];
    &source.text.text()[secret.span.start - source.span.start..secret.span.end - source.span.start]
}

fn blanked(request: &Request, sources: &Sources, secrets: &[Secret]) -> Request {
    let mut request = request.clone();
    for (file, source) in request.files.iter_mut().zip(&sources.files) {
        let own = secrets_of(source, secrets);
        if !own.is_empty() {
            file.text = FileContent::Text(replaced(source.text.text(), source.span.start, own, &|_| BLANK));
        }
    }
    request
}

/// Parts each edit that writes a secret back as it stood into the edits on both sides of the secret.
fn edit_around_secrets(fix: &mut Fix, secrets: &[Secret], locator: &Locator) {
    let Some(source) = locator.sources.files.iter().find(|source| source.name == fix.file) else { return };
    let secrets = secrets_of(source, secrets);
    for mut edit in std::mem::take(&mut fix.edits) {
        let first = secrets.partition_point(|secret| locator.range(secret.span).start < edit.range.start);
        for secret in &secrets[first..] {
            let kept = locator.range(secret.span);
            let around = edit.text.split_once(spelling(secret, locator.sources));
            let Some((before, after)) = around else { break };
            if kept.end > edit.range.end {
                break;
            }
            fix.edits
                .push(Edit { range: TextRange { end: kept.start, ..edit.range }, text: before.to_owned() });
            edit = Edit { range: TextRange { start: kept.end, ..edit.range }, text: after.to_owned() };
        }
        fix.edits.push(edit);
    }
}

/// A message may cut a value short, split it or change its case. So a secret is known by every run of
/// eight bytes in it, and by its shorter words where they stand whole.
struct Fragments(Vec<u64>);

const RUN: usize = 8;
const SHORTEST_WORD: usize = 4;
const SHORTEST_SECRET: usize = 3;

impl Fragments {
    fn of(secrets: &[&str]) -> Fragments {
        let mut keys = Vec::new();
        for text in secrets {
            keys.extend(text.as_bytes().windows(RUN).map(key));
            let words = text.split(|character: char| !character.is_ascii_alphanumeric());
            if (SHORTEST_SECRET..RUN).contains(&text.len()) {
                keys.push(key(text.as_bytes()));
            }
            let short = words.filter(|word| (SHORTEST_WORD..RUN).contains(&word.len()));
            keys.extend(short.map(|word| key(word.as_bytes())));
        }
        keys.sort_unstable();
        Fragments(keys)
    }

    /// The text with a blank for each stretch of fragments; `None` if it has none.
    fn blanked(&self, text: &str) -> Option<String> {
        let bytes = text.as_bytes();
        let is_word_edge = |at: usize| {
            at == 0
                || at == bytes.len()
                || !bytes[at - 1].is_ascii_alphanumeric()
                || !bytes[at].is_ascii_alphanumeric()
        };
        let (mut result, mut copied) = (String::new(), 0);
        for start in 0..bytes.len() {
            let shortest = if is_word_edge(start) { SHORTEST_SECRET } else { RUN };
            let is_fragment = |&end: &usize| {
                (end - start == RUN || is_word_edge(end))
                    && self.0.binary_search(&key(&bytes[start..end])).is_ok()
            };
            let Some(end) = (start + shortest..=bytes.len().min(start + RUN)).rfind(is_fragment) else {
                continue;
            };
            let start = text.floor_char_boundary(start);
            if start > copied || result.is_empty() {
                result.extend([&text[copied..start], BLANK]);
            }
            copied = copied.max(text.ceil_char_boundary(end));
        }
        if result.is_empty() { None } else { Some(result + &text[copied..]) }
    }
}

fn key(fragment: &[u8]) -> u64 {
    fragment.iter().fold(0, |key, byte| key << 8 | u64::from(byte.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::{Texts, mentions_in, secrets_in, spelling};
    use crate::request::{File, Request};

    #[test]
    fn a_file_that_the_report_does_not_quote_is_not_searched() {
        let object = |kind: &str| format!("apiVersion: v1\nkind: {kind}\ndata:\n  password: unquoted\n");
        let files = vec![
            File::new("config.yaml", "token: quoted\ncluster-cidr: 10.42.0.5/16\n"),
            File::new("secret.yaml", object("Secret").as_str()),
            File::new("map.yaml", object("ConfigMap").as_str()),
            File::new("other.yaml", object("Widget").as_str()),
        ];
        let request = Request { files, ..Request::default() };
        let (mut report, sources, pieces) = crate::analyze::with_secrets(&request).unwrap();
        let secrets = secrets_in(
            Texts { request: &request, sources: &sources, pieces: &pieces },
            Some(&mentions_in(&mut report)),
        );
        let found: Vec<&str> = secrets.iter().map(|secret| spelling(secret, &sources)).collect();
        assert_eq!(found, ["quoted"]);
    }
}
