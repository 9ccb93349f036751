//! The request's files as text, in one offset space.

use super::decode::{Decoded, Encoding, decode};
use super::{Excerpt, limits};
use crate::base::Span;
use crate::request::{File, FileContent};

#[derive(Debug)]
pub struct Source {
    pub name: String,
    /// Without the byte order mark.
    pub text: Excerpt,
    pub span: Span,
    pub encoding: Encoding,
    pub has_byte_order_mark: bool,
    pub is_text: bool,
    /// It was found in a folder, and not named.
    pub is_found: bool,
    /// It is `kubeplumb.yaml`, which has no pieces.
    pub is_config: bool,
    /// Why it is not read. `text` is then empty.
    pub over_limit: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<Source>,
}

impl Sources {
    pub fn new(files: &[File]) -> Sources {
        let mut sources = Sources::default();
        let mut start = 0;
        for (index, file) in files.iter().enumerate() {
            let over_limit = limits::of_file(file.text.bytes());
            let Decoded { text, encoding, has_byte_order_mark, is_text } = match &file.text {
                _ if over_limit.is_some() => Decoded::from_text("", Encoding::Utf8),
                FileContent::Text(text) => Decoded::from_text(text, Encoding::Utf8),
                FileContent::Bytes(bytes) => decode(bytes),
            };
            let span = Span { start, end: start + text.len() };
            let text = Excerpt::of_file(text, start);
            sources.files.push(Source {
                name: file.name_at(index),
                text,
                span,
                encoding,
                has_byte_order_mark,
                is_text,
                is_found: file.found,
                is_config: false,
                over_limit,
            });
            // The gap keeps the end of one file apart from the start of the next.
            start = span.end + 1;
        }
        sources
    }

    /// The position in `files` of the one that holds a span.
    pub fn file_of(&self, span: Span) -> usize {
        self.files.partition_point(|file| file.span.start <= span.start).saturating_sub(1)
    }
}

/// The path from a folder, with no `.` and no needless `..`.
pub fn joined_path(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split(['/', '\\']).chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => parts.truncate(parts.len() - 1),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
