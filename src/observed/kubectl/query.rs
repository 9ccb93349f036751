//! What kubectl was asked for.

use super::Kind;
use crate::base::Place;
use crate::input::{CommandLine, Piece};

/// The `get` or `describe` that printed a piece. It is empty where no such command is shown.
#[derive(Default)]
pub struct Query {
    pub kinds: Vec<Kind>,
    names: Vec<String>,
    pub scope: Scope,
    pub selector: Option<String>,
    /// Something other than labels has narrowed it.
    pub is_filtered: bool,
    /// It may show some DNS pods and leave out others, such as the ready ones.
    pub is_picky: bool,
    /// Where the command stands, which also tells one from another.
    pub place: Option<Place>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Scope {
    /// That of the user's context.
    #[default]
    Current,
    Namespace(String),
    All,
}

/// A command with more words than this is not one that somebody typed, and is read for each of its items.
const MOST_WORDS: usize = 64;

impl Query {
    pub fn of(piece: &Piece) -> Query {
        let command = piece.from.command.as_deref();
        let query = command.and_then(Query::of_command).unwrap_or_default();
        let filter = piece.from.filter.as_deref();
        let keeps_dns = |filter: &CommandLine| {
            filter.flag("-v").is_none()
                && filter.words.iter().take(MOST_WORDS).any(|word| word.text.contains("dns"))
        };
        Query {
            is_picky: query.is_filtered
                || query.is_by_name()
                || filter.is_some_and(|filter| !keeps_dns(filter)),
            is_filtered: query.is_filtered || piece.from.is_cut || filter.is_some(),
            ..query
        }
    }

    fn of_command(command: &CommandLine) -> Option<Query> {
        if command.program() != "kubectl" || command.words.len() > MOST_WORDS {
            return None;
        }
        let operands = super::operands(command);
        let (verb, targets) = operands.split_first()?;
        if verb.text != "get" && verb.text != "describe" {
            return None;
        }
        let mut query = Query {
            scope: scope_of(command),
            selector: short_or_long(command, "-l", "--selector"),
            is_filtered: command.flag("--field-selector").is_some() || command.is_partial,
            place: Some(command.span().into()),
            ..Query::default()
        };
        for (index, target) in targets.iter().enumerate() {
            match target.text.split_once('/') {
                Some((resource, name)) => {
                    query.kinds.extend(Kind::of_resource(resource));
                    query.names.push(name.to_owned());
                }
                None if index > 0 => query.names.push(target.text.clone()),
                None if target.text == "all" => {
                    query.kinds = vec![Kind::Pod, Kind::Service, Kind::DaemonSet, Kind::Deployment];
                }
                None => query.kinds.extend(target.text.split(',').filter_map(Kind::of_resource)),
            }
        }
        Some(query)
    }

    pub fn namespace(&self) -> Option<&str> {
        match &self.scope {
            Scope::Namespace(name) => Some(name),
            _ => None,
        }
    }

    pub fn only_kind(&self) -> Option<Kind> {
        if let [kind] = self.kinds[..] { Some(kind) } else { None }
    }

    pub fn only_name(&self) -> Option<&str> {
        if let [name] = &self.names[..] { Some(name) } else { None }
    }

    pub fn is_by_name(&self) -> bool {
        !self.names.is_empty()
    }
}

fn scope_of(command: &CommandLine) -> Scope {
    let all = command.flag("--all-namespaces").or(command.flag("-A"));
    if all.is_some_and(|flag| !flag.text.ends_with("=false")) {
        return Scope::All;
    }
    let name = short_or_long(command, "-n", "--namespace").filter(|name| !name.contains('$'));
    name.map_or(Scope::Current, Scope::Namespace)
}

/// Also `-nkube-system`.
fn short_or_long(command: &CommandLine, short: &str, long: &str) -> Option<String> {
    if let Some(value) = command.value(short).or_else(|| command.value(long)) {
        return Some(value.text);
    }
    let joined = command.words.iter().find_map(|word| word.text.strip_prefix(short));
    joined.filter(|value| !value.is_empty()).map(str::to_owned)
}
