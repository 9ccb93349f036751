//! A compact table of a format's field names and types.
//!
//! ```text
//! # A comment.
//! Subnet                      a type's name starts its line, and its fields are indented
//!   name zone                 any number of names, which are strings unless a type follows
//!   port mtu: int             bool, int (32 bits), int64, float, duration, quantity, int-or-string, any
//!   routes: []Route           a list; {}Route is a mapping with free keys
//!   egress: string @1.26..    only in these releases (inclusive; either end may be left out)
//!   id @v1alpha3              only in this API version
//!   +Common                   all the fields of another type
//!   *                         the list is not complete, so only a near miss is an unknown key
//! ```

use std::sync::OnceLock;

use crate::base::{Index, Version};

pub struct Schema {
    table: &'static str,
    blocks: OnceLock<(Index, Vec<Block>)>,
}

/// One type's lines. They are parsed when a document first uses the type, and kept.
struct Block {
    lines: &'static str,
    fields: OnceLock<Vec<Field>>,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub name: &'static str,
    pub kind: &'static str,
    /// `""` for all.
    pub api_version: &'static str,
    pub first: Option<Version>,
    pub last: Option<Version>,
}

/// The name that marks a list of fields as not complete.
pub(super) const OPEN: &str = "*";

impl Schema {
    pub const fn new(table: &'static str) -> Schema {
        Schema { table, blocks: OnceLock::new() }
    }

    /// The fields of a type, in all releases and API versions.
    pub(super) fn fields(&self, name: &str) -> &[Field] {
        let (index, blocks) = self.blocks.get_or_init(|| self.find_blocks());
        debug_assert!(index.contains_key(name), "the table lacks the type {name}");
        let Some(block) = index.get(name).map(|&block| &blocks[block]) else { return &[] };
        block.fields.get_or_init(|| self.parse(block.lines))
    }

    /// In all releases and API versions. None if `kind` is a plain type, or has no such field.
    #[cfg(test)]
    pub fn types_of_field(&self, kind: &str, name: &str) -> Vec<&'static str> {
        if !kind.starts_with(char::is_uppercase) {
            return Vec::new();
        }
        self.fields(kind).iter().filter(|field| field.name == name).map(|field| field.kind).collect()
    }

    fn parse(&self, lines: &'static str) -> Vec<Field> {
        let mut fields = Vec::new();
        for line in lines.lines().skip(1).map(str::trim_ascii).filter(|line| !line.starts_with('#')) {
            let (line, conditions) = line.split_once('@').unwrap_or((line, ""));
            let (names, kind) = line.split_once(':').unwrap_or((line, "string"));
            let mut field =
                Field { name: "", kind: kind.trim_ascii(), api_version: "", first: None, last: None };
            for condition in conditions.split('@').map(str::trim_ascii) {
                match condition.split_once("..") {
                    Some((first, last)) => {
                        (field.first, field.last) = (Version::parse(first), Version::parse(last))
                    }
                    None => field.api_version = condition,
                }
            }
            for name in names.split_ascii_whitespace() {
                match name.strip_prefix('+') {
                    Some(other) => {
                        self.fields(other).iter().for_each(|inner| fields.push(inner.within(&field)))
                    }
                    None => fields.push(Field { name, ..field }),
                }
            }
        }
        fields
    }

    fn find_blocks(&self) -> (Index, Vec<Block>) {
        let (mut index, mut blocks) = (Index::new(), Vec::new());
        let bytes = self.table.as_bytes();
        let mut end = bytes.len();
        for start in (0..end).rev() {
            if (start == 0 || bytes[start - 1] == b'\n') && bytes[start].is_ascii_alphabetic() {
                let lines = &self.table[start..end];
                index.insert(lines.lines().next().unwrap_or("").trim_ascii().to_owned(), blocks.len());
                blocks.push(Block { lines, fields: OnceLock::new() });
                end = start;
            }
        }
        (index, blocks)
    }
}

impl Field {
    pub fn is_in(&self, release: Version, api_version: &str) -> bool {
        (self.api_version.is_empty() || self.api_version == api_version)
            && self.first.is_none_or(|first| release.since(first.major, first.minor))
            && self.last.is_none_or(|last| release <= last)
    }

    /// This field as part of another type, where the conditions of the `+` line hold as well.
    fn within(self, outer: &Field) -> Field {
        let api_version = if outer.api_version.is_empty() { self.api_version } else { outer.api_version };
        let last = self.last.zip(outer.last).map(|(own, outer)| own.min(outer)).or(self.last).or(outer.last);
        Field { api_version, first: self.first.max(outer.first), last, ..self }
    }
}
