//! One place that states the cluster domain.

use crate::base::{Place, Text};

pub struct Side {
    pub party: Party,
    /// For the middle of a sentence.
    pub label: Text,
    /// Canonical.
    pub domain: String,
    pub place: Place,
    /// The text at `place` is this domain and nothing else, so an edit can replace it.
    pub is_editable: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Party {
    Spec,
    Kubelet,
    Corefile,
    Certificate,
    Workload,
}

impl Side {
    pub fn new(party: Party, label: impl Into<Text>, domain: &str, place: &Place) -> Side {
        Side {
            party,
            label: label.into(),
            domain: domain.to_owned(),
            place: place.clone(),
            is_editable: false,
        }
    }
}
