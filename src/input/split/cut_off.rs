//! A document that runs to the end of the text in a fence that is never closed. The paste was cut off
//! there, perhaps in the middle of a line.

use crate::base::net::IpNet;
use crate::input::collector::Pieces;
use crate::input::lines::line_around;
use crate::input::scan::{bracket_balance, key_and_value};
use crate::input::{Excerpt, Form, Provenance, documents};

/// Reads it as if it ended in `...`. A last line that may be incomplete is only listed.
pub fn read(text: &Excerpt, ends_in_line_feed: bool, from: &Provenance, pieces: &mut Pieces) {
    let length = text.text().len();
    let last = line_around(text.text(), length);
    let is_kept = last.start == 0 || is_complete(text.text()[last.clone()].trim(), ends_in_line_feed);
    let end = if is_kept { length } else { last.start - 1 };
    let mut kept = text.slice(0..end);
    kept.push_text("\n...", text.span(end..end));
    documents::read(&kept, from, pieces);
    if !is_kept {
        pieces.push_text(from, Form::Unknown, text.slice(last));
    }
}

fn is_complete(line: &str, ends_in_line_feed: bool) -> bool {
    let item = line.strip_prefix("- ");
    let value = match key_and_value(item.unwrap_or(line)) {
        Some((_, value)) => value,
        None if item.is_some() || line.starts_with(['"', '}', ']']) => item.unwrap_or(line),
        None => return false,
    };
    let has_open_quote =
        value.matches('"').count() % 2 == 1 || (value.starts_with('\'') && value.matches('\'').count() == 1);
    if has_open_quote || bracket_balance(value) > 0 {
        return false;
    }
    if value.ends_with(['"', '\'', ']', '}', ',']) {
        return true;
    }
    // `/1` is what is left of `/16`.
    if let Ok(cidr) = value.parse::<IpNet>() {
        return cidr.prefix_len() >= 8;
    }
    let is_numeric =
        value.contains('.') && value.bytes().all(|byte| byte.is_ascii_digit() || b"./".contains(&byte));
    let is_part_of_address = is_numeric && value.parse::<std::net::IpAddr>().is_err();
    ends_in_line_feed && !is_part_of_address
}
