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
    /// Each type's block of the table, found once. Fields are read from there when asked for.
    blocks: OnceLock<(Index, Vec<&'static str>)>,
}

/// Which release and API version a document is read under.
#[derive(Clone, Copy)]
pub(super) struct Dialect<'a> {
    pub release: Version,
    pub api_version: &'a str,
}

#[derive(Default)]
pub(super) struct Fields {
    /// Each with its type.
    pub known: Vec<(&'static str, &'static str)>,
    /// Those of other releases or API versions, each with its condition.
    pub elsewhere: Vec<(&'static str, &'static str)>,
    pub is_open: bool,
}

impl Schema {
    pub const fn new(table: &'static str) -> Schema {
        Schema { table, blocks: OnceLock::new() }
    }

    pub(super) fn fields(&self, name: &str, dialect: Dialect) -> Fields {
        let mut fields = Fields::default();
        self.add_fields(name, dialect, &mut fields);
        fields
    }

    fn add_fields(&self, name: &str, dialect: Dialect, fields: &mut Fields) {
        let (index, blocks) = self.blocks.get_or_init(|| self.find_blocks());
        debug_assert!(index.contains_key(name), "the table lacks the type {name}");
        let lines = index.get(name).map_or("", |&block| blocks[block]).lines().skip(1);
        for line in lines.map(str::trim_ascii).filter(|line| !line.starts_with('#')) {
            let (line, conditions) = line.split_once('@').unwrap_or((line, ""));
            let (names, kind) = line.split_once(':').unwrap_or((line, "string"));
            let failed =
                conditions.split('@').map(str::trim_ascii).find(|condition| !dialect.meets(condition));
            for name in names.split_ascii_whitespace() {
                match (name.strip_prefix('+'), failed) {
                    (Some(other), None) => self.add_fields(other, dialect, fields),
                    (Some(_), Some(_)) => {}
                    _ if name == "*" => fields.is_open = true,
                    (None, Some(condition)) => fields.elsewhere.push((name, condition)),
                    (None, None) => fields.known.push((name, kind.trim_ascii())),
                }
            }
        }
    }

    fn find_blocks(&self) -> (Index, Vec<&'static str>) {
        let (mut index, mut blocks) = (Index::new(), Vec::new());
        let (mut start, mut offset) = (0, 0);
        for line in self.table.split_inclusive('\n') {
            if line.starts_with(|first: char| first.is_ascii_alphabetic()) {
                blocks.push(&self.table[start..offset]);
                index.insert(line.trim_ascii().to_owned(), blocks.len());
                start = offset;
            }
            offset += line.len();
        }
        blocks.push(&self.table[start..]);
        (index, blocks)
    }
}

impl Dialect<'_> {
    fn meets(self, condition: &str) -> bool {
        let Some((first, last)) = condition.split_once("..") else {
            return condition.is_empty() || condition == self.api_version;
        };
        Version::parse(first).is_none_or(|first| self.release.since(first.major, first.minor))
            && Version::parse(last).is_none_or(|last| self.release <= last)
    }
}
