//! A node's or a pod's resolv.conf.

use super::Reader;
use crate::base::Place;
use crate::cluster::ResolvLists;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct ResolvFile {
    pub place: Place,
    pub is_pods: bool,
    pub lists: ResolvLists,
}
