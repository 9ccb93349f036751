//! Where HCL starts and ends among other text.

use super::printed;
use crate::base::among;
use crate::input::lines::{first_line, is_fence, is_filler, lines_of};
use crate::input::shell::prompt::has_prompt;
use crate::input::{Form, Next, Recogniser};

pub const HCL: Form = Form::Other("Terraform");

pub static RECOGNISER: Recogniser = Recogniser {
    form: HCL,
    starts,
    continues,
    is_promised: |_, from| from.path.as_deref().is_some_and(is_hcl_file),
    comment_marks: &['#', '/'],
    #[cfg(test)]
    own: &[
        "resource \"a_b\" \"c\" {\n  name = \"d\"\n\n  // why\n  block {\n    list = [\n      1,\n    ]\n  }\n}\n\nlocals {\n  e = 1\n}",
        "variable \"cidr\" {}\ncidr = \"10.0.0.0/16\"",
        "module \"eks\" {\nsource = \"a/b/c\"\n}",
        "network_profile {\n  service_cidr = var.cidr\n}",
        "locals {\n  a = <<EOT\nkind: Pod\nEOT\n}",
        "-/+ resource \"a_b\" \"c\" {\n      ~ id = \"d\" -> (known after apply)\n    }",
    ],
    #[cfg(test)]
    not_own: &[
        "resource limits are {",
        "server {\n    listen 80;\n}",
        "data: {\n  a: 1\n}",
        "module \"x\" failed",
    ],
    ..Recogniser::BARE
};

const KEYWORDS: &str = "resource data module variable output provider";

pub fn is_hcl_file(name: &str) -> bool {
    name.ends_with(".tf") || name.ends_with(".tfvars")
}

/// Whether a file was copied from a terminal or a page. Its here-documents may hold prompts and fences.
pub fn is_wrapped(text: &str) -> bool {
    let first = lines_of(text).find(|line| !is_filler(line)).unwrap_or("").trim_ascii_start();
    first.starts_with('>') || is_fence(first) || (has_prompt(first) && !first.starts_with('/'))
}

fn starts(rest: &str) -> bool {
    let line = printed::without_mark(first_line(rest));
    let Some((head, _)) = line.split_once('{') else { return false };
    match head.split_ascii_whitespace().take(4).collect::<Vec<_>>()[..] {
        ["locals" | "terraform"] => true,
        // A nested block that was pasted alone.
        [name] => {
            let second = rest.lines().nth(1).unwrap_or("").trim_start();
            is_name(name) && name.contains('_') && is_assignment(printed::without_mark(second))
        }
        ["resource" | "data", kind, name] => kind.contains('_') && is_label(kind) && is_label(name),
        [keyword, label] => among(KEYWORDS, keyword) && label.starts_with('"') && is_label(label),
        _ => false,
    }
}

fn continues(next: &Next) -> bool {
    let line = next.line.content;
    let is_in_value =
        next.previous.ends_with(['[', '(', ',', '"']) && (next.is_indented || line.starts_with([']', ')']));
    next.is_in_braces() || next.starts(HCL) || is_assignment(line) || is_in_value || is_in_here_document(next)
}

/// Its lines may look like anything. The search for its start is bounded, since it runs for each of them.
fn is_in_here_document(next: &Next) -> bool {
    const LONGEST: usize = 8 << 10;
    let recent = &next.so_far[next.so_far.floor_char_boundary(next.so_far.len().saturating_sub(LONGEST))..];
    let Some((_, opened)) = recent.rsplit_once("= <<") else { return false };
    let end = first_line(opened).trim_start_matches('-').trim_end();
    is_name(end) && !lines_of(opened).skip(1).any(|line| line.trim() == end)
}

fn is_assignment(line: &str) -> bool {
    line.split_once(" =").is_some_and(|(name, _)| is_name(name.trim()))
}

fn is_label(word: &str) -> bool {
    is_name(word.trim_matches('"'))
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}
