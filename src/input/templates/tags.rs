//! The tags of the template languages in which people write cluster files.

use std::ops::Range;

use crate::base::among;
use crate::input::lines::starts_with_any;

/// What opens and closes a tag: in Go and Jinja, in Terraform and the shell, in makejinja's usual
/// setup, in ERB, and in ytt, whose tags end with their line.
const DELIMITERS: [(&str, &str); 10] = [
    ("{{", "}}"),
    ("{%", "%}"),
    ("{#", "#}"),
    ("%{", "}"),
    (VARIABLE, "}"),
    ("#{", "}#"),
    ("#%", "%#"),
    ("#|", "#|"),
    ("<%", "%>"),
    ("#@ ", "\n"),
];

const VARIABLE: &str = "${";

/// Looking for a tag's end is bounded, so that tags which never close cost no more than their length.
const MOST_LINES: usize = 20;

pub struct Tag<'t> {
    pub range: Range<usize>,
    opener: &'static str,
    pub inside: &'t str,
}

/// What a tag does to the text below it.
#[derive(PartialEq)]
pub enum Flow {
    Opens,
    Alternates,
    Closes,
}

impl Tag<'_> {
    /// `${...}`, which is also at home in files that are no templates.
    pub fn is_variable(&self) -> bool {
        self.opener == VARIABLE
    }

    /// cloud-init fills it in on the machine, so the object is applied with the tag in it.
    pub fn is_cloud_init(&self) -> bool {
        starts_with_any(self.inside.trim_start(), &["ds.", "v1.", "local_hostname", "instance_id"])
    }

    pub fn flow(&self) -> Option<Flow> {
        let statement = self.inside.trim_start_matches(['-', '+', '~', ' ']);
        let keyword = statement.split([' ', '-', '~', ':', '(']).next()?;
        if self.is_variable() || among("{# #|", self.opener) {
            None
        } else if among("if for range with define block macro", keyword) {
            Some(Flow::Opens)
        } else if among("else elif", keyword) {
            Some(Flow::Alternates)
        } else if among("end endif endfor endwith endblock endmacro", keyword) {
            Some(Flow::Closes)
        } else {
            None
        }
    }
}

/// The tags of the first line of `text`. A tag that goes on below takes the line with it.
pub fn of_line(text: &str) -> Vec<Tag<'_>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let mut tags = Vec::new();
    while at < bytes.len() && bytes[at] != b'\n' {
        let Some((opener, closer)) = delimiters_at(text, at) else {
            at += 1;
            continue;
        };
        let start = at + opener.len();
        let Some(length) = length_inside(&text[start..], opener, closer) else { break };
        let end = start + length + closer.trim_end().len();
        let tag = Tag { range: at..end, opener, inside: &text[start..start + length] };
        // Loggers and curl have `%{name}` too.
        if opener != "%{" || tag.flow().is_some() {
            tags.push(tag);
        }
        at = end;
    }
    tags
}

fn delimiters_at(text: &str, at: usize) -> Option<(&'static str, &'static str)> {
    if !matches!(text.as_bytes()[at], b'{' | b'%' | b'$' | b'#' | b'<') || text[at..].starts_with("${{") {
        return None;
    }
    DELIMITERS.into_iter().find(|(opener, _)| text[at..].starts_with(opener))
}

fn length_inside(rest: &str, opener: &str, closer: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut lines_left = if among("{{ {%", opener) { MOST_LINES } else { 0 };
    let mut quote = None;
    let mut braces = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        let closes = bytes[at..].starts_with(closer.as_bytes());
        match byte {
            _ if closes && (byte == b'\n' || (quote.is_none() && braces == 0)) => return Some(at),
            b'\n' if lines_left == 0 || rest[at..].starts_with("\n---") => return None,
            b'\n' => {
                lines_left -= 1;
                quote = None;
            }
            b'"' | b'`' if quote.is_none() && !opener.contains('#') => quote = Some(byte),
            _ if quote == Some(byte) && bytes[at - 1] != b'\\' => quote = None,
            b'{' if quote.is_none() => braces += 1,
            b'}' if quote.is_none() && braces > 0 => braces -= 1,
            _ => {}
        }
    }
    (closer == "\n").then_some(rest.len())
}

/// What closes the Go or Jinja comment that `content` starts with.
pub fn comment_closer(content: &str) -> Option<&'static str> {
    if content.starts_with("{#") {
        return Some("#}");
    }
    let inside = content.strip_prefix("{{")?.trim_start_matches(['-', ' ']);
    inside.starts_with("/*").then_some("*/")
}
