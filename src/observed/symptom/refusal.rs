//! A program's own word that it does not take a setting.

use crate::base::{Place, Span};

pub struct Refusal {
    pub complaint: Complaint,
    /// As the program spells it: a path, a key or a flag.
    pub name: String,
    /// The telling words of the error, and all of it.
    pub place: Place,
    pub extent: Span,
    pub value: Option<String>,
    /// In the program's words. It may be empty.
    pub reason: String,
    /// The kind and the name of the object, where the API server names them.
    pub object: Option<(String, String)>,
    /// The pasted field or flag that it is about.
    pub setting: Option<Place>,
    /// That is a part of the installer's input.
    pub is_installers: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Complaint {
    Invalid,
    Missing,
    Forbidden,
    Duplicate,
    /// The value names something that does not exist.
    NotFound,
    UnknownField,
    UnknownFlag,
    /// kubeadm takes the flag, but not beside `--config`.
    BesideConfig,
    /// k3s's and RKE2's servers have different values for it.
    ServersDisagree,
    /// The error names it, in a form that is not known.
    Named,
}

impl Refusal {
    pub(super) fn new(complaint: Complaint, name: &str, span: Span) -> Refusal {
        Refusal {
            complaint,
            name: name.to_owned(),
            place: span.into(),
            extent: span,
            value: None,
            reason: String::new(),
            object: None,
            setting: None,
            is_installers: false,
        }
    }

    /// A log repeats its errors, and a report quotes them in its title. There one may be cut short.
    pub(super) fn repeats(&self, other: &Refusal) -> bool {
        let is_same_reason = self.complaint == Complaint::Named
            || self.reason.starts_with(&other.reason)
            || other.reason.starts_with(&self.reason);
        self.complaint == other.complaint
            && self.name == other.name
            && self.value == other.value
            && is_same_reason
    }
}
