//! An API server certificate that was really issued.

use super::Reader;
use crate::base::Place;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct Certificate {
    pub place: Place,
}
