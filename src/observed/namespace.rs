//! Namespace objects, and commands that create or delete a namespace.

use super::Reader;
use crate::base::Token;

pub static READER: Reader = Reader { read: |_, _, _, _| {}, rules: &[] };

pub struct NamespaceUse {
    pub name: Token,
}
