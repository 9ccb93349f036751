//! Makes HCL of what `terraform plan` and `terraform state show` print.

use crate::input::Excerpt;
use crate::input::lines::{Rewriter, first_line, lines_of};

/// What stands before a line that a plan adds, changes, replaces or removes.
const MARKS: [&str; 6] = ["+ ", "~ ", "-/+ ", "+/- ", "<= ", "- "];
const HIDDEN_VALUES: [&str; 3] = ["(known after apply)", "(sensitive value)", "(write-only attribute)"];

/// The line without the mark of a resource that will exist after the plan.
pub fn without_mark(line: &str) -> &str {
    MARKS[..4].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line)
}

/// The values that will hold after the plan. `None` for text that somebody wrote.
pub fn as_hcl(text: &Excerpt) -> Option<Excerpt> {
    let all = text.text();
    let first = first_line(lines_of(all).find(|line| !line.trim_start().starts_with('#'))?).trim_start();
    if without_mark(first) == first && !HIDDEN_VALUES.iter().any(|hidden| all.contains(hidden)) {
        return None;
    }
    let mut hcl = Rewriter::new(text);
    for line in lines_of(all).map(str::trim) {
        let mark = MARKS.iter().find(|mark| line.starts_with(**mark)).map_or("", |mark| &line[..mark.len()]);
        let content = &line[mark.len()..];
        let assignment = content.split_once(" = ").map(|(_, value)| value.trim_start());
        let is_hidden = HIDDEN_VALUES.iter().any(|hidden| content.contains(hidden));
        let is_removed_item = mark == "- " && content.ends_with("\",");
        if assignment.is_none() && (is_removed_item || (is_hidden && !content.contains(" -> "))) {
            hcl.put(line, "");
            continue;
        }
        if !mark.is_empty() {
            hcl.put(mark, "");
        }
        match (assignment, content.rfind(" -> ")) {
            (Some(value), arrow) if is_hidden || (mark == "- " && arrow.is_some()) => {
                hcl.put(value, "unknown")
            }
            (Some(value), Some(_)) if mark == "~ " => {
                hcl.put(&value[..value.rfind(" -> ").map_or(0, |arrow| arrow + " -> ".len())], "");
            }
            // The old value stands on the lines above. A key of a list is unknown, as its new value is.
            (None, Some(arrow)) => {
                hcl.put(&content[arrow..], if content.starts_with(']') { ".unknown" } else { "" })
            }
            _ => {}
        }
    }
    Some(hcl.finish())
}
