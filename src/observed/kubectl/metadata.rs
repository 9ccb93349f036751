//! What names an object.

use std::collections::BTreeMap;

use super::{Labels, Query};
use crate::base::{Place, Token};
use crate::input::Piece;
use crate::input::yaml::Node;
use crate::observed::apiserver::objects;

/// From an object to a position in some list.
pub type ObjectIndex = BTreeMap<ObjectName, usize>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectName {
    namespace: String,
    name: String,
}

impl ObjectName {
    pub fn new(namespace: &str, name: &str) -> ObjectName {
        ObjectName { namespace: namespace.to_owned(), name: name.to_owned() }
    }
}

/// What every object has, as far as it is shown.
#[derive(Clone, Default)]
pub struct Metadata {
    /// Empty where the paste starts below it.
    pub name: String,
    pub namespace: Option<String>,
    pub place: Place,
    pub labels: Labels,
    /// It was read back from a cluster.
    pub is_live: bool,
}

impl Metadata {
    pub fn of_manifest(piece: &Piece, root: Node, query: &Query) -> Metadata {
        let metadata = root.get("metadata");
        let name = metadata.get("name");
        Metadata {
            name: name.text().or(query.only_name()).unwrap_or("").to_owned(),
            namespace: piece.namespace().map(|stated| stated.text).or(query.namespace().map(str::to_owned)),
            place: name.place(),
            labels: Labels::of_map(metadata.get("labels")),
            is_live: objects::is_live(piece, root),
        }
    }

    /// For output that shows little more than a name.
    pub fn named(name: Token, namespace: Option<&str>) -> Metadata {
        Metadata {
            name: name.text,
            namespace: namespace.map(str::to_owned),
            place: name.place,
            labels: Labels::default(),
            is_live: true,
        }
    }
}
