//! What a Corefile serves and where it forwards.

use super::Reader;
use crate::base::Place;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct Corefile {
    pub place: Place,
    /// The `forward` that sends outside names to the servers in CoreDNS's own resolv.conf, if any.
    pub forwards_to_resolv_conf: Option<Place>,
}
