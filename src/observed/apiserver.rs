//! The API server's flags.

use super::Reader;
use crate::base::Place;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct ApiServer {
    pub place: Place,
}
