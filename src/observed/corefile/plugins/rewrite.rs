//! `rewrite [stop|continue] FIELD ...`. Names here have their final dot, as the plugin sees them.

use regex_lite::Captures;

use crate::base::wording::quote;
use crate::base::{Place, Replacement, among, names};
use crate::input::corefile::plugins::Releases::Since;
use crate::input::corefile::{Directive, Word, is_placeholder};
use crate::observed::corefile::loader::Loader;
use crate::observed::corefile::pattern::{Match, Pattern};
use crate::observed::corefile::rules::INVALID_SETTING;
use crate::observed::corefile::values::Value;

const LONGEST_NAME: usize = 254;
const KINDS: &str = "exact prefix suffix substring regex";

pub struct Rewrite {
    pub place: Place,
    /// No later rule is tried once this one matches.
    pub stops: bool,
    pub matcher: Matcher,
    pub effect: Effect,
}

pub enum Matcher {
    Exact(String),
    Prefix(String),
    Suffix(String),
    Substring(String),
    Regex(Pattern),
    /// Queries of this record type.
    Type(String),
    Always,
}

pub enum Effect {
    Rename(Rename),
    /// It changes nothing that a resolver acts on, such as the TTL.
    Nothing,
    /// It changes the type that is asked for, the reply's code or an alias.
    Unmodelled,
}

pub struct Rename {
    pub to: String,
    /// The records get back the name that was asked for.
    pub is_undone: bool,
    /// It matches no name, which has been reported.
    pub is_dead: bool,
    /// `answer name REGEX TO`.
    pub answer_rules: Vec<(Pattern, String)>,
    /// The edit that adds `answer auto`.
    pub add_answer_rule: Option<Replacement>,
}

impl Rewrite {
    pub fn read(directive: &Directive, loader: &mut Loader) -> Option<Rewrite> {
        // Braces only let one rule run over several lines.
        let inner = directive.body.iter().take_while(|word| !word.is("}"));
        let words: Vec<&Word> = directive.arguments.iter().chain(inner).collect();
        if let (Some(first), [_, _, ..]) = (directive.body.first(), &directive.arguments[..]) {
            loader
                .refuse(
                    &INVALID_SETTING,
                    first.place(),
                    "A `rewrite` is either on one line or wholly in braces",
                )
                .help("Leave only `stop` or `continue` before the brace.");
            return None;
        }
        let is = |word: &Word, keyword: &str| word.text().eq_ignore_ascii_case(keyword);
        let stops = !words.first().is_some_and(|word| is(word, "continue"));
        let has_mode = words.first().is_some_and(|word| is(word, "continue") || is(word, "stop"));
        let Some((field, rest @ [_, _, ..])) = words[usize::from(has_mode)..].split_first() else {
            return refuse_shape(directive, &words, loader);
        };
        let (matcher, effect) =
            match (keyword(field, "name ttl type class edns0 cname rcode", loader)?.as_str(), rest) {
                ("name", _) => read_rename(rest, loader)?,
                ("ttl", [.., ttl]) if !check_ttl(ttl, loader) => return None,
                ("ttl", [name, _]) => (Matcher::Exact(absolute(name)), Effect::Nothing),
                ("ttl", [kind, name, _]) => (matcher(kind, name, loader)?, Effect::Nothing),
                ("type", [from, _]) => (Matcher::Type(from.text().to_ascii_uppercase()), Effect::Unmodelled),
                ("class", [from, _]) if is(from, "IN") => (Matcher::Always, Effect::Unmodelled),
                ("class", [_, _]) => return None,
                ("edns0", [_, action, ..]) if is(action, "replace") => return None,
                ("edns0", _) => (Matcher::Always, Effect::Nothing),
                ("cname", _) => {
                    loader.check_release(&INVALID_SETTING, field.place(), "`rewrite cname`", Since(11, 0));
                    (Matcher::Always, Effect::Unmodelled)
                }
                ("rcode", [.., _, _, _]) => {
                    loader.check_release(&INVALID_SETTING, field.place(), "`rewrite rcode`", Since(11, 3));
                    match rest {
                        [kind, name, _, _] => (matcher(kind, name, loader)?, Effect::Unmodelled),
                        _ => (Matcher::Exact(absolute(rest[0])), Effect::Unmodelled),
                    }
                }
                _ => return refuse_shape(directive, &words, loader),
            };
        Some(Rewrite { place: directive.line(), stops, matcher, effect })
    }

    /// The name that goes on if the rule matches. `Err` where the pattern is not modelled.
    pub fn apply(&self, name: &str, record_type: &str) -> Result<Option<String>, ()> {
        let to = match &self.effect {
            Effect::Rename(rename) => Some(rename.to.as_str()),
            _ => None,
        };
        let new = to.unwrap_or("");
        let renamed = match &self.matcher {
            Matcher::Exact(from) => (name == from).then(|| new.to_owned()),
            Matcher::Prefix(from) => name.strip_prefix(from).map(|rest| format!("{new}{rest}")),
            Matcher::Suffix(from) => name.strip_suffix(from).map(|rest| format!("{rest}{new}")),
            Matcher::Substring(from) => name.contains(from).then(|| name.replace(from, new)),
            Matcher::Regex(pattern) => match pattern.find(name) {
                Match::Yes(groups) => Some(fill(new, &groups)),
                Match::No => None,
                Match::Unknown => return Err(()),
            },
            Matcher::Type(from) => (from == record_type).then(String::new),
            Matcher::Always => Some(String::new()),
        };
        Ok(renamed.map(|renamed| if to.is_some() { renamed } else { name.to_owned() }))
    }
}

impl Rename {
    /// The name of a record in the reply, after this rule turned `asked` into `sent`.
    pub fn restore(&self, owner: &str, asked: &str, sent: &str) -> String {
        let mut owner = if self.is_undone && owner == sent { asked } else { owner }.to_owned();
        for (pattern, to) in &self.answer_rules {
            if owner.len() > LONGEST_NAME {
                break;
            }
            owner = match pattern.find(&owner) {
                Match::Yes(groups) => fill(to, &groups),
                Match::No => continue,
                Match::Unknown => asked.to_owned(),
            };
        }
        owner
    }
}

fn refuse_shape(directive: &Directive, words: &[&Word], loader: &mut Loader) -> Option<Rewrite> {
    if !loader.is_cut && words.iter().all(|word| !is_placeholder(word.text())) {
        loader
            .refuse(&INVALID_SETTING, directive.line(), "This `rewrite` has too few or too many words")
            .help("A rule reads as in `rewrite name old.example.org new.example.org`.");
    }
    None
}

/// A number of seconds, or from CoreDNS 1.9.4 a range of them such as `30-300` or `-300`.
fn check_ttl(word: &Word, loader: &mut Loader) -> bool {
    let is_bound = |bound: &str| bound.is_empty() || bound.parse::<u32>().is_ok();
    match word.text().split_once('-') {
        Some((least, most)) if is_bound(least) && is_bound(most) && !word.is("-") => {
            loader.check_release(&INVALID_SETTING, word.place(), "A range of TTLs", Since(9, 4));
            true
        }
        _ => Value::Number(0, u32::MAX.into()).check("ttl", word, loader),
    }
}

fn read_rename(words: &[&Word], loader: &mut Loader) -> Option<(Matcher, Effect)> {
    let (matcher, from, to, mut rest) = match *words {
        [from, to] => (Matcher::Exact(absolute(from)), from, to, &[][..]),
        [kind, from, to, ref rest @ ..] => (matcher(kind, from, loader)?, from, to, rest),
        _ => return None,
    };
    match &matcher {
        Matcher::Regex(pattern) => check_groups(pattern, to, loader),
        // The plugin compiles the new name as a pattern, to find it in the reply.
        Matcher::Exact(_) if to.text().starts_with('*') => drop(Pattern::read(to, loader)),
        _ => {}
    }
    let mut rename = Rename {
        is_dead: note_dead_match(&matcher, from, loader),
        to: absolute(to),
        is_undone: matches!(matcher, Matcher::Exact(_)),
        answer_rules: Vec::new(),
        add_answer_rule: if rest.is_empty() { to.append(" answer auto") } else { None },
    };
    let mut needs_keyword = true;
    while let Some(first) = rest.first() {
        let has_keyword = first.is("answer");
        rest = match rest[usize::from(has_keyword)..] {
            _ if needs_keyword && !has_keyword => return refuse_answer_rule(first, loader),
            [auto, ref after @ ..] if auto.is("auto") => {
                loader.check_release(&INVALID_SETTING, auto.place(), "`answer auto`", Since(8, 4));
                rename.is_undone = true;
                after
            }
            [field, from, to, ref after @ ..] if field.is("name") || field.is("value") => {
                let pattern = Pattern::read(from, loader);
                check_groups(&pattern, to, loader);
                if field.is("name") {
                    rename.answer_rules.push((pattern, absolute(to)));
                }
                after
            }
            _ => return refuse_answer_rule(first, loader),
        };
        needs_keyword = false;
    }
    if let Some(auto) = words.iter().skip(3).find(|word| word.is("auto") && !rename.answer_rules.is_empty()) {
        loader.refuse(
            &INVALID_SETTING,
            auto.place(),
            "A `rewrite` takes `answer auto` or `answer name`, not both",
        );
    }
    Some((matcher, Effect::Rename(rename)))
}

fn refuse_answer_rule(word: &Word, loader: &mut Loader) -> Option<(Matcher, Effect)> {
    let fault =
        format!("Only a whole answer rule may follow the new name, and {} starts none", quote(word.text()));
    loader.refuse(&INVALID_SETTING, word.place(), &fault).help(
        "Write `answer auto` or `answer name REGEX NAME`. Each further rule needs a `rewrite` of its own.",
    );
    None
}

fn matcher(kind: &Word, from: &Word, loader: &mut Loader) -> Option<Matcher> {
    Some(match keyword(kind, KINDS, loader)?.as_str() {
        "exact" => Matcher::Exact(absolute(from)),
        "prefix" => Matcher::Prefix(absolute(from)),
        "suffix" => Matcher::Suffix(absolute(from)),
        "substring" => Matcher::Substring(absolute(from)),
        _ => Matcher::Regex(Pattern::read(from, loader)),
    })
}

/// One of `choices`, in any letter case.
fn keyword(word: &Word, choices: &'static str, loader: &mut Loader) -> Option<String> {
    let lower = word.text().to_ascii_lowercase();
    if among(choices, &lower) {
        return Some(lower);
    }
    Value::OneOf(choices).check("rewrite", word, loader);
    None
}

/// Whether the rule can never match.
fn note_dead_match(matcher: &Matcher, from: &Word, loader: &mut Loader) -> bool {
    let text = from.text();
    let ends_in_label =
        |text: &str| text.ends_with(|last: char| last.is_ascii_alphanumeric()) && !text.contains('|');
    let (why, help) = match matcher {
        Matcher::Regex(_)
            if text
                .strip_suffix('$')
                .is_some_and(|body| ends_in_label(body) && !body[..body.len() - 1].ends_with('\\')) =>
        {
            ("names end in a dot", "End the pattern with `\\.$`.")
        }
        Matcher::Prefix(_) if text.ends_with('-') => {
            ("CoreDNS adds a dot to a prefix", "Use `regex` for part of a label.")
        }
        Matcher::Exact(_) | Matcher::Suffix(_) if text.contains('*') => {
            ("`*` is no wildcard here", "Use `suffix` with the domain alone, or `regex`.")
        }
        _ => return false,
    };
    loader.misread(from, format!("This `rewrite` matches no name, since {why}.")).help(help);
    true
}

fn check_groups(pattern: &Pattern, to: &Word, loader: &mut Loader) {
    let used = (0..=100).filter(|group| to.text().contains(&format!("{{{group}}}"))).count();
    if pattern.groups().is_some_and(|groups| used > groups) {
        loader.refuse(&INVALID_SETTING, to.place(), "The new name uses more groups than the pattern has");
    }
}

fn fill(template: &str, groups: &Captures) -> String {
    let mut parts = template.split('{');
    let mut name = parts.next().unwrap_or("").to_owned();
    for part in parts {
        match part.split_once('}').and_then(|(number, after)| Some((number.parse::<usize>().ok()?, after))) {
            Some((number, after)) if number < groups.len() => {
                name.push_str(groups.get(number).map_or("", |group| group.as_str()));
                name.push_str(after);
            }
            _ => name.extend(["{", part]),
        }
    }
    name
}

fn absolute(word: &Word) -> String {
    names::canonical(word.text()) + "."
}
