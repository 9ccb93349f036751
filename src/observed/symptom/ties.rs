//! Finds the pasted line that an error is about. A wrong tie is worse than none, so a value that the
//! error quotes has to be there.

use super::corefile_errors::CorefileError;
use super::refusal::{Complaint, Refusal};
use crate::base::{Place, Span};
use crate::input::yaml::{Kind, Node};
use crate::input::{CommandLine, Content, Document, Excerpt, Form, Piece};

/// A place, and how much speaks for it: one for each key of the path, and two for the value.
struct Candidate {
    place: Place,
    weight: usize,
}

/// The place of a refused setting, with the piece that holds it.
pub fn of_refusal<'p>(refusal: &Refusal, pieces: &[&'p Piece]) -> Option<(Place, &'p Piece)> {
    let keys = keys_of(&refusal.name);
    let mut best: Option<(Candidate, &Piece)> = None;
    for &piece in pieces {
        let found = match &piece.content {
            Content::Document(document) if is_the_object(document, refusal) => {
                in_node(document.root(), &keys, refusal)
            }
            Content::Command(command) => in_command(command, refusal),
            _ => None,
        };
        let Some(found) = found else { continue };
        if best.as_ref().is_none_or(|(known, _)| found.weight > known.weight) {
            best = Some((found, piece));
        }
    }
    best.map(|(found, piece)| (found.place, piece))
}

/// The first setting that has this CIDR.
pub fn of_value(cidr: &str, pieces: &[&Piece]) -> Option<Place> {
    let mut refusal = Refusal::new(Complaint::Invalid, "", Span::default());
    refusal.value = Some(cidr.to_owned());
    of_refusal(&refusal, pieces).map(|(place, _)| place)
}

/// One key of a path, with the position of the item that follows it.
struct Key<'n> {
    name: &'n str,
    item: Option<usize>,
}

fn keys_of(path: &str) -> Vec<Key<'_>> {
    let mut keys = Vec::new();
    for part in path.trim_start_matches('-').split('.') {
        let (name, item) = part.split_once('[').unwrap_or((part, ""));
        keys.push(Key { name, item: item.trim_end_matches(']').parse().ok() });
    }
    keys
}

fn is_the_object(document: &Document, refusal: &Refusal) -> bool {
    let Some((kind, name)) = &refusal.object else { return true };
    let own_name = document.root().at("metadata.name").str();
    // A workload's pods are named after it.
    let is_its_pod = kind == "Pod" && !own_name.is_empty() && name.starts_with(own_name);
    let fits = |own: &str, wanted: &str| own.is_empty() || own == wanted;
    is_its_pod || (fits(document.kind(), kind) && fits(own_name, name))
}

fn in_node(node: Node, keys: &[Key], refusal: &Refusal) -> Option<Candidate> {
    let mut best = weigh(node, keys, refusal);
    for child in node.fields().chain(node.items()) {
        let Some(found) = in_node(child, keys, refusal) else { continue };
        if best.as_ref().is_none_or(|known| found.weight > known.weight) {
            best = Some(found);
        }
    }
    best
}

fn weigh(node: Node, keys: &[Key], refusal: &Refusal) -> Option<Candidate> {
    let shared = shared_keys(node, keys);
    let at_key = |weight| Some(Candidate { place: node.key_place(), weight });
    match (refusal.complaint, refusal.value.as_deref()) {
        (Complaint::UnknownFlag | Complaint::BesideConfig, _) => None,
        (Complaint::Missing, _) if shared == 0 => {
            let parents = shared_keys(node, &keys[..keys.len() - 1]);
            let is_lacking = node.kind() == Kind::Map && !node.get(keys[keys.len() - 1].name).is_filled();
            if parents >= 2 && is_lacking { at_key(parents) } else { None }
        }
        (Complaint::Missing, _) if node.is_filled() => None,
        (_, Some(value)) if node.raw_text().is_some() => {
            let is_there = holds(node.raw_text()?, value) && (shared > 0 || is_distinctive(value));
            is_there.then(|| Candidate { place: node.place(), weight: shared + 2 })
        }
        // A list is also refused by one of its items, which then weighs more.
        (_, Some(value)) if node.kind() == Kind::List && is_distinctive(value) => None,
        _ if shared >= keys.len().min(2) => at_key(shared),
        _ => None,
    }
}

/// How many of the path's last keys lead to the node. A program validates its own types, whose
/// fields may be spelt in other letters, or as `masquerade` for `disableMasquerade`.
fn shared_keys(mut node: Node, keys: &[Key]) -> usize {
    let mut shared = 0;
    for key in keys.iter().rev() {
        if let Some(list) = node.parent().filter(|parent| parent.kind() == Kind::List) {
            // An item's position is only looked up below a key that fits.
            let is_other = |item| list.items().nth(item).is_none_or(|wanted| wanted.id() != node.id());
            if !is_same_key(list.key(), key.name) || key.item.is_some_and(is_other) {
                break;
            }
            node = list;
        }
        if !is_same_key(node.key(), key.name) {
            break;
        }
        shared += 1;
        let Some(parent) = node.parent() else { break };
        node = parent;
    }
    shared
}

fn is_same_key(written: &str, named: &str) -> bool {
    let forms = [Some(written), written.strip_prefix("disable"), written.strip_prefix("enable")];
    let plural_of = named.strip_suffix('s').unwrap_or(named);
    let mut forms = forms.into_iter().flatten().filter(|form| !form.is_empty());
    forms.any(|form| form.eq_ignore_ascii_case(named) || form.eq_ignore_ascii_case(plural_of))
}

fn holds(written: &str, value: &str) -> bool {
    written == value || written.split(',').any(|item| item.trim() == value)
}

/// An address or a name that no other setting has by chance.
fn is_distinctive(value: &str) -> bool {
    value.len() >= 7 && value.contains(['.', ':'])
}

fn in_command(command: &CommandLine, refusal: &Refusal) -> Option<Candidate> {
    let flag = format!("--{}", refusal.name.trim_start_matches('-'));
    let names_flag = refusal.name.starts_with('-')
        || matches!(refusal.complaint, Complaint::ServersDisagree | Complaint::Named);
    let Some(value) = &refusal.value else {
        if !names_flag {
            return None;
        }
        let word = command.flag(&flag)?;
        return Some(Candidate { place: Place::named(word.place.span, &flag), weight: 1 });
    };
    if !names_flag && !is_distinctive(value) {
        return None;
    }
    for (index, word) in command.words.iter().enumerate().filter(|(_, word)| word.text.starts_with("--")) {
        let name = word.name().text;
        let written = command.value_in(word).or_else(|| command.words.get(index + 1).cloned());
        let Some(written) = written.filter(|written| holds(&written.text, value)) else { continue };
        if !names_flag || name == flag {
            return Some(Candidate { place: Place::named(written.place.span, &name), weight: 2 });
        }
    }
    None
}

/// The line of a pasted Corefile. A number counts only if that line has the word, or no word is named.
pub fn of_corefile_error(error: &CorefileError, pieces: &[&Piece]) -> Option<Place> {
    let corefiles = || pieces.iter().filter_map(|piece| Some((*piece, piece.text_of(Form::Corefile)?)));
    let word = error.word.as_deref().or(error.plugin.as_deref());
    let has_word = |line: &str| word.is_none_or(|word| words_of(line).any(|own| own == word));
    if let Some((file, number)) = &error.line {
        for (piece, text) in corefiles().filter(|(piece, _)| !piece.from.is_cut) {
            let is_that_file = piece.from.config_map_key.as_deref().unwrap_or("Corefile") == file;
            let line = text.text().lines().nth(number.saturating_sub(1));
            if let Some(line) = line.filter(|line| is_that_file && has_word(line) && !line.trim().is_empty())
            {
                return Some(place_of(text, line));
            }
        }
    }
    word?;
    let lines = corefiles().flat_map(|(_, text)| text.text().lines().map(move |line| (text, line)));
    let mut with_word = lines.filter(|(_, line)| has_word(line));
    let is_repeat = error.reason.contains("once") || error.reason.contains("already");
    match (with_word.next()?, with_word.next()) {
        (_, Some((text, line))) if is_repeat => Some(place_of(text, line)),
        ((text, line), None) => Some(place_of(text, line)),
        ((text, line), _) if error.word.is_some() && error.word == error.plugin => Some(place_of(text, line)),
        _ => None,
    }
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#'))
}

fn place_of(text: &Excerpt, line: &str) -> Place {
    text.token(line.trim()).place
}
