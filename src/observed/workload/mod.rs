//! Pods, and the objects that hold a pod template.

use super::Reader;
use crate::base::{Place, Token};

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct Workload {
    pub name: String,
    pub namespace: String,
    pub place: Place,
    /// The words of its containers' `command`, `args` and `env` values, where Service names stand.
    pub words: Vec<Token>,
}
