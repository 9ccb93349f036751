//! The lists that kubectl printed. Only one that nothing has cut or refused shows that an object is absent.

use std::collections::BTreeSet;

use crate::base::{Place, PlaceKey};
use crate::input::{Content, Piece};
use crate::observed::kubectl::{Kind, Query, Scope};

#[derive(Default)]
pub struct Lists {
    /// The input is the transcript of `kubeplumb collect`, or of the script that does the same.
    pub is_collected: bool,
    lists: Vec<List>,
    failed_commands: BTreeSet<PlaceKey>,
    asked: Vec<Kind>,
}

struct List {
    kind: Kind,
    scope: Scope,
    selector: Option<String>,
    /// Where its command stands.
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
            Scope::Current => false,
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
        let was_served = |list: &&List| list.has_items || !self.failed_commands.contains(&list.place.key());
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
        if let Some(command) = &query.place {
            self.failed_commands.insert(command.key());
        }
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
        let Some(place) = &query.place else { return &mut [] };
        if query.is_filtered || query.is_by_name() || self.lists.len() >= MOST_LISTS {
            return &mut [];
        }
        let known = self.lists.iter().position(|list| list.place.span == place.span);
        let first = known.unwrap_or(self.lists.len());
        if known.is_none() {
            self.lists.extend(query.kinds.iter().map(|&kind| List {
                kind,
                scope: query.scope.clone(),
                selector: query.selector.clone(),
                place: place.clone(),
                has_items: false,
            }));
        }
        &mut self.lists[first..first + query.kinds.len()]
    }
}
