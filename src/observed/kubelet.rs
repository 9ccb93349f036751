//! A kubelet's configuration or flags.

use super::Reader;
use crate::cluster::Kubelet;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct SeenKubelet {
    /// Only what the piece states.
    pub settings: Kubelet,
    /// What it does not state is unset, unless an installer supplies it.
    pub is_whole: bool,
}
