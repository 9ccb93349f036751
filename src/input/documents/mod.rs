//! From a stretch of YAML or JSON to pieces, whatever was cut out of it or is broken in it.

mod batches;
mod syntax;
mod tabs;
mod unfinished;
mod wrappers;

use std::rc::Rc;

pub use syntax::SYNTAX;
pub use tabs::TAB;

use super::collector::Pieces;
use super::lines::{ELISION, after_line, first_line, is_filler, line_around, lines_of, tails};
use super::yaml::{self, Cause, Fault, Kind, Node, Tree};
use super::{Document, Excerpt, Form, Provenance, characters, embedded, limits, split, templates};
use crate::base::Span;
use crate::input::scan::{is_separator, key_and_value};
use crate::request::ReadAs;

/// How often the text before a fault is cut shorter in search of a part that can be read.
const SALVAGE_ATTEMPTS: usize = 3;

pub fn read(text: &Excerpt, from: &Provenance, pieces: &mut Pieces) {
    for part in parts(text) {
        if pieces.is_full() {
            return;
        }
        let Some(lists) = batches::of_long_list(&part) else {
            document(&part, from, pieces);
            continue;
        };
        for (items_before, list) in lists {
            document(&list, &Provenance { items_before, ..from.clone() }, pieces);
        }
    }
}

/// The documents in a string that holds YAML, such as a patch or a chart's values, as fragments. A
/// fault gives its place. What cannot be read of a template is left out.
pub fn in_string(node: Node) -> Result<Vec<Tree>, Span> {
    embedded(node).map_or(Ok(Vec::new()), |text| fragments(&text))
}

/// The same for any text.
pub fn fragments(text: &Excerpt) -> Result<Vec<Tree>, Span> {
    let mut trees = Vec::new();
    for part in parts(text) {
        let literal = templates::literal(&part).filter(|literal| literal.first_tag.is_some());
        match parse(literal.as_ref().map_or(&part, |literal| &literal.text)) {
            Ok(mut tree) => {
                tree.is_fragment = true;
                trees.push(tree);
            }
            Err(_) if literal.is_some() => {}
            Err(fault) => return Err(part.span(fault.offset..fault.offset)),
        }
    }
    Ok(trees)
}

/// What stands between the separators, unless it is only comments.
fn parts(text: &Excerpt) -> impl Iterator<Item = Excerpt> {
    let all = text.text();
    let mut start = 0;
    let separators = lines_of(all).filter(|line| is_separator(line)).map(|line| text.range_of(line).start);
    separators.chain([all.len()]).filter_map(move |end| {
        let part = &all[start.min(end)..end];
        start = end + "---".len();
        let is_empty = part.lines().all(|line| is_filler(line) || line.starts_with('%'));
        if is_empty { None } else { Some(text.slice(text.range_of(part))) }
    })
}

fn document(pasted: &Excerpt, outer: &Provenance, pieces: &mut Pieces) {
    characters::check_document(pasted, pieces.findings);
    let literal = templates::literal(pasted);
    let first_tag = literal.as_ref().and_then(|literal| literal.first_tag);
    let mut from = outer.clone();
    from.is_template |= first_tag.is_some();
    from.in_whole_file &= !from.is_template;
    let finished = unfinished::finish(literal.as_ref().map_or(pasted, |literal| &literal.text), &from);
    from.is_cut |= finished.is_cut || literal.as_ref().is_some_and(|literal| literal.has_unknown_keys);
    let text = &finished.text;
    // What looked like a tag or an elision may have been the inside of a long string.
    let parsed = parse(text).or_else(|fault| {
        if text.text() == pasted.text() { Err(fault) } else { parse(pasted).or(Err(fault)) }
    });
    let fault = match parsed {
        Ok(tree) => {
            if let Some(tag) = first_tag {
                templates::report(tag, pieces.findings);
            }
            return add(tree, &from, pieces);
        }
        Err(fault) => fault,
    };
    let is_rendered_first = outer.is_template || literal.is_some_and(|literal| literal.has_tags_in_structure);
    if is_rendered_first && matches!(fault.cause, Cause::Syntax(_)) {
        return unreadable_template(text, fault.offset, &from, pieces);
    }
    broken(text, &fault, &from, pieces);
}

fn unreadable_template(text: &Excerpt, offset: usize, from: &Provenance, pieces: &mut Pieces) {
    let from = Provenance { is_broken: true, ..from.clone() };
    let read = salvage(text, offset, &from, pieces);
    let rest = text.slice(read..text.text().len());
    templates::report_unreadable(
        &from,
        rest.token(first_line(rest.text().trim_start())).place.span,
        pieces.findings,
    );
    pieces.push_text(&from, Form::Unknown, rest);
}

fn parse(text: &Excerpt) -> Result<Tree, Fault> {
    match limits::too_many_levels(text.text()) {
        Some(offset) => Err(Fault { cause: Cause::TooDeep, offset }),
        None => yaml::parse(text),
    }
}

fn add(mut tree: Tree, from: &Provenance, pieces: &mut Pieces) {
    if !matches!(tree.root().kind(), Kind::Map | Kind::List) {
        return pieces.push_text(from, Form::Unknown, tree.text);
    }
    if from.is_template {
        tree.forget_repeated_keys();
    }
    // SOPS adds this to a file that it encrypts, and takes it out again.
    if tree.root().at("sops.mac").is_present() {
        tree.remove(tree.root().get("sops").id());
    }
    let read_as = pieces.overridden(tree.text.whole(), [ReadAs::Fragment, ReadAs::Whole]);
    let is_known = says_what_it_is(tree.root()) || (pieces.vocabulary.is_whole)(tree.root());
    let looks_whole = !from.is_cut && !from.is_broken && is_known;
    tree.is_fragment = read_as.map_or(!looks_whole, |chosen| chosen == ReadAs::Fragment);
    tree.items_before = from.items_before;
    let from = Provenance { read_as, items_before: 0, ..from.clone() };
    wrappers::add(Document { tree: Rc::new(tree), root: 0 }, &from, pieces);
}

/// An object with its type, a machine configuration with its version, or a flat file of settings.
/// Those have no header, but spell their keys as flags or variables, which no API does.
fn says_what_it_is(root: Node) -> bool {
    let has = |key| root.get(key).is_present();
    if has("apiVersion") || has("kind") {
        return has("apiVersion") && has("kind");
    }
    if has("machine") || has("cluster") {
        return has("version");
    }
    let mut keys = root.fields().map(Node::key);
    keys.clone().any(|key| key.contains(['-', '_']) || key == "cni")
        && keys.all(|key| key.contains(['-', '_']) || !key.contains(char::is_uppercase))
}

fn broken(text: &Excerpt, fault: &Fault, from: &Provenance, pieces: &mut Pieces) {
    let broken = Provenance { is_broken: true, ..from.clone() };
    let Cause::Syntax(clue) = &fault.cause else {
        let message = match fault.cause {
            Cause::TooDeep => "This document nests more than 100 levels deep, so it was not read.",
            _ => "The aliases of this document expand to far more than its own size, so it was not read.",
        };
        limits::report(pieces.findings, text.span(fault.offset..fault.offset), message);
        return pieces.push_text(&broken, Form::Unknown, text.clone());
    };
    if let Some(tree) = tabs::mend(text, fault.offset, from, pieces.findings) {
        return add(tree, from, pieces);
    }
    if let Some(seam) = seam_before(text, fault.offset) {
        salvage(text, seam, from, pieces);
        return read_after_seam(text, seam, from, pieces);
    }
    let is_surely_yaml = from.in_whole_file
        || text.text().lines().filter(|line| key_and_value(line.trim()).is_some()).nth(1).is_some();
    // The lines that grep picks need not make a document.
    if !is_surely_yaml || from.is_cut && !text.text().contains(ELISION) {
        return pieces.push_text(from, Form::Unknown, text.clone());
    }
    let offset = syntax::report(text, clue, fault.offset, pieces.findings);
    let read = salvage(text, offset, &broken, pieces);
    pieces.push_text(&broken, Form::Unknown, text.slice(read..text.text().len()));
}

/// Where the text goes on after an elision just above a fault. The two sides of a cut need not fit.
fn seam_before(text: &Excerpt, offset: usize) -> Option<usize> {
    let before = &text.text()[..offset];
    let elision = tails(before).filter(|tail| tail.trim_start_matches(' ').starts_with(ELISION)).last()?;
    Some(text.range_of(after_line(&text.text()[text.range_of(elision).start..])).start)
}

/// The rest is read as one, since its later cuts may fit. That costs a level for each seam, so with
/// many of them every further cut is taken for one.
fn read_after_seam(text: &Excerpt, seam: usize, from: &Provenance, pieces: &mut Pieces) {
    let rest = &text.text()[seam..];
    if pieces.has_depth_to_spare() {
        return pieces.unwrap(&text.slice(text.range_of(rest)), from, split::paste);
    }
    for stretch in rest.split(ELISION) {
        pieces.unwrap(&text.slice(text.range_of(stretch)), from, split::paste);
    }
}

/// Reads the lines before `offset` as a fragment, and tells how far that got.
fn salvage(text: &Excerpt, mut offset: usize, from: &Provenance, pieces: &mut Pieces) -> usize {
    for _ in 0..SALVAGE_ATTEMPTS {
        let end = line_around(text.text(), offset).start;
        let head = unfinished::closed(&text.slice(0..end));
        match parse(&head) {
            Ok(tree) if tree.root().is_present() => {
                add(tree, from, pieces);
                return end;
            }
            Err(fault) if end > 0 => offset = text.text().floor_char_boundary(fault.offset.min(end - 1)),
            _ => break,
        }
    }
    0
}
