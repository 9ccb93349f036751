//! Where JSON starts and ends among other text.

use crate::input::line::{Line, LineKind, Lines};
use crate::input::lines::{first_line, is_elision, lines_of};
use crate::input::scan::{bracket_balance, is_json_members};

/// A value in brackets, or members that were cut out of an object.
pub fn starts_at(line: Line) -> bool {
    opens_value(line.content) || is_json_members(line.content)
}

pub fn opens_value(line: &str) -> bool {
    if let Some(inside) = line.strip_prefix('{') {
        return !inside.starts_with(['{', '%', '#']);
    }
    let inside = line.strip_prefix('[').map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['{', '[', '"']))
}

/// Passes the lines after `first` that go on with it, and gives the length of all.
pub fn extent(first: Line, lines: &mut Lines) -> usize {
    let is_whole = opens_value(first.content);
    let mut depth = bracket_balance(first.content);
    let mut length = first.text.len();
    while !lines.rest().is_empty() {
        let text = first_line(lines.rest());
        let content = text.trim();
        let is_member = content.starts_with('"') || is_elision(content);
        let balance = bracket_balance(content);
        let is_over = (depth <= 0 && (is_whole || !is_member)) || (!is_whole && depth + balance < 0);
        let is_json = is_member || content.starts_with(['{', '}', ']']);
        if is_over || (!is_json && lines.peek().is_some_and(|line| is_other_text(line, first.indent))) {
            break;
        }
        depth += balance;
        length = first.rest.len() - lines.rest().len() + text.len();
        lines.skip_line();
    }
    length
}

fn is_other_text(line: Line, margin: usize) -> bool {
    match line.kind {
        LineKind::Command(_) | LineKind::Comment(Some(_)) | LineKind::Sentence => line.indent <= margin,
        LineKind::Form(_) | LineKind::Log => line.indent <= margin,
        _ => line.is_frame(),
    }
}

/// Whether a text is a value in brackets that shows its own end.
pub fn is_closed(text: &str) -> bool {
    opens_value(text) && lines_of(text).map(bracket_balance).sum::<isize>() == 0
}
