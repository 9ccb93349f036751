//! What kubectl was asked for. Only a list that nothing has cut or refused shows that an object is absent.

use super::Kind;
use crate::base::{Index, Place, Set};
use crate::input::{CommandLine, Content, Piece};
use crate::observed::kubectl;

/// The `get` or `describe` that printed a piece. It is empty where no such command is shown.
#[derive(Default)]
pub struct Query {
    kinds: Vec<Kind>,
    names: Vec<String>,
    scope: Scope,
    selector: Option<String>,
    /// Something other than labels has narrowed it.
    is_filtered: bool,
    /// It may show some DNS pods and leave out others, such as the ready ones.
    pub(super) is_picky: bool,
    /// Where the command stands, which also tells one from another.
    place: Option<Place>,
}

#[derive(Clone, Default, PartialEq)]
enum Scope {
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
        let operands = kubectl::operands(command);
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

    pub(super) fn selector(&self) -> Option<&str> {
        self.selector.as_deref()
    }

    fn is_by_name(&self) -> bool {
        !self.names.is_empty()
    }

    fn key(&self) -> Option<String> {
        Some(self.place.as_ref()?.span.start.to_string())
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

#[derive(Default)]
pub struct Lists {
    /// The input is the transcript of `kubeplumb collect`, or of the script that does the same.
    pub is_collected: bool,
    lists: Vec<List>,
    /// From a command to the position of its first list.
    by_command: Index,
    failed_commands: Set,
    asked: Vec<Kind>,
}

struct List {
    kind: Kind,
    scope: Scope,
    selector: Option<String>,
    command: String,
    place: Place,
    has_items: bool,
}

/// Each question is put to all of them, so this keeps the work linear. A further list proves no absence.
const MOST_LISTS: usize = 256;

impl Lists {
    /// The command that lists every object of a kind in a namespace, or at least all with `label`.
    pub fn covering(&self, kind: Kind, namespace: &str, label: Option<&str>) -> Option<&Place> {
        let covers = |list: &&List| match &list.scope {
            Scope::All => true,
            Scope::Namespace(name) => name == namespace,
            Scope::Current => kind == Kind::Node,
        };
        let is_wide_enough = |list: &&List| list.selector.is_none() || list.selector.as_deref() == label;
        self.whole(kind).filter(covers).find(is_wide_enough).map(|list| &list.place)
    }

    pub fn covers_all_namespaces(&self, kind: Kind) -> bool {
        self.whole(kind).any(|list| list.scope == Scope::All && list.selector.is_none())
    }

    /// Whether a command asked for this kind, whatever came of it.
    pub fn was_asked(&self, kind: Kind) -> bool {
        self.asked.contains(&kind)
    }

    /// kubectl got an answer, so it accepts the API server's certificate.
    pub fn has_answers(&self) -> bool {
        self.lists.iter().any(|list| list.has_items)
    }

    /// One kind may be refused while the others of the same command are printed.
    fn whole(&self, kind: Kind) -> impl Iterator<Item = &List> {
        let was_served = |list: &&List| list.has_items || !self.failed_commands.contains(&list.command);
        self.lists.iter().filter(move |list| list.kind == kind).filter(was_served)
    }

    pub(super) fn note_items(&mut self, kind: Kind, piece: &Piece, query: &Query) {
        if matches!(&piece.content, Content::Document(document) if document.tree.is_fragment) {
            return self.note_asked(query);
        }
        for list in self.lists_of(query).iter_mut().filter(|list| list.kind == kind) {
            list.has_items = true;
        }
    }

    pub(super) fn note_empty(&mut self, query: &Query) {
        self.lists_of(query);
    }

    pub(super) fn note_failure(&mut self, query: &Query) {
        self.note_asked(query);
        self.failed_commands.insert(query.key().unwrap_or_default());
    }

    fn note_asked(&mut self, query: &Query) {
        for &kind in &query.kinds {
            if !self.asked.contains(&kind) {
                self.asked.push(kind);
            }
        }
    }

    fn lists_of(&mut self, query: &Query) -> &mut [List] {
        self.note_asked(query);
        let (Some(command), Some(place)) = (query.key(), &query.place) else { return &mut [] };
        if query.is_filtered || query.is_by_name() || self.lists.len() >= MOST_LISTS {
            return &mut [];
        }
        let first = *self.by_command.entry(command.clone()).or_insert(self.lists.len());
        if first == self.lists.len() {
            self.lists.extend(query.kinds.iter().map(|&kind| List {
                kind,
                scope: query.scope.clone(),
                selector: query.selector.clone(),
                command: command.clone(),
                place: place.clone(),
                has_items: false,
            }));
        }
        &mut self.lists[first..first + query.kinds.len()]
    }
}
