//! What Terraform's files mark as secret by more than the name in front of one string: the data of a
//! `kubernetes_secret`, sensitive variables, and lists, maps and here-documents under a secret's name.

use super::Found;
use super::lines::quoted;
use super::names::{Name, classify};
use super::values::secret_under;
use crate::input::lines::{indent, lines_of};

pub fn find(found: &mut Found) {
    if !found.text.contains(" = ") {
        return;
    }
    let mut lines = lines_of(found.text).peekable();
    // Those of the outermost block, and of the last one that was opened.
    let (mut outer_keys, mut inner_keys): (&[&str], &[&str]) = (&[], &[]);
    while let Some(line) = lines.next() {
        let Some((key, value)) = line.split_once(" = ") else {
            if line.starts_with(|first: char| !first.is_whitespace() && first != '#') {
                outer_keys = secret_keys(line, found.after(line));
            }
            if line.contains(['{', '}']) {
                inner_keys = if line.trim() == "set_sensitive {" { &["value"] } else { &[] };
            }
            continue;
        };
        let (key, value) = (key.trim(), value.trim());
        let is_literal = value.starts_with(['"', '[', '{', '<']);
        let what = match classify(key) {
            _ if !is_literal || key.contains(' ') => continue,
            Name::Secret(what) => what,
            _ if outer_keys.contains(&key) || inner_keys.contains(&key) => "secret",
            _ => continue,
        };
        if let Some(end) = value.strip_prefix("<<") {
            let body = lines.by_ref().take_while(|line| line.trim() != end.trim_start_matches('-'));
            found.add_lines(body.filter(|line| !line.trim_start().starts_with("-----")), what);
            continue;
        }
        add_strings(value, what, found);
        while value.ends_with(['[', '{'])
            && let Some(deeper) = lines.next_if(|next| next.is_empty() || indent(next) > indent(line))
        {
            add_strings(deeper, what, found);
        }
    }
}

/// The keys that hold a secret in the block that `header` opens.
fn secret_keys(header: &str, below: &str) -> &'static [&'static str] {
    let mut words = header.split([' ', '"']).filter(|word| !word.is_empty());
    let mut body = lines_of(below).take_while(|line| line.is_empty() || indent(line) > 0);
    match (words.next(), words.next()) {
        (Some("resource"), Some("kubernetes_secret" | "kubernetes_secret_v1")) => &["data", "binary_data"],
        (Some("variable" | "output"), Some(name))
            if matches!(classify(name), Name::Secret(_))
                || body.any(|line| line.split_whitespace().eq(["sensitive", "=", "true"])) =>
        {
            &["default", "value"]
        }
        _ => &[],
    }
}

/// The quoted strings of a line that are values, and neither keys nor the arguments of a function.
fn add_strings(mut line: &str, what: &'static str, found: &mut Found) {
    while let Some(start) = line.find(['"', '(', '#'])
        && let Some(inside) = quoted(&line[start..])
    {
        line = line.get(start + inside.len() + 2..).unwrap_or("");
        if !line.trim_start().starts_with(['=', ':']) && secret_under(Name::Secret(what), inside).is_some() {
            found.add(inside, what);
        }
    }
}
