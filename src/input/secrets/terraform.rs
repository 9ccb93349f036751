//! What Terraform's files mark as secret by more than the name in front of one string: the data of a
//! `kubernetes_secret`, sensitive variables, and lists, maps and here-documents under a secret's name.
//! Also most of a plan or state.

use super::Found;
use super::lines::quoted;
use super::names::{Name, classify};
use super::values::secret_under;
use crate::base::among;
use crate::input::lines::{indent, lines_of};
use crate::input::terraform::kind_of;
use crate::input::yaml::Node;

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

/// The parts of a plan or state that no check reads. Providers leave many secrets unmarked, under any name,
/// so all of these count as secret: variables, outputs, and the values of all but clusters and networks.
pub fn unneeded_values(root: Node<'_>) -> Vec<Node<'_>> {
    const READ_TYPES: &str =
        "_cluster _node_pool _subnet _subnetwork _vpc _virtual_network _block_association";
    let (mut values, mut open) = (Vec::new(), Vec::new());
    if kind_of(root).is_some() {
        open.push((root, false));
    }
    while let Some((node, mut is_read)) = open.pop() {
        let kind = node.fields().find(|field| field.key() == "type").map_or("", Node::str);
        is_read |= READ_TYPES.split(' ').any(|ending| kind.ends_with(ending));
        for child in node.fields().chain(node.items()) {
            let is_value = match child.key() {
                "values" => !kind.is_empty(),
                key => among("value default constant_value attributes before after private", key),
            };
            if !is_value {
                open.push((child, is_read));
            } else if !is_read || child.key() == "private" {
                values.push(child);
            }
        }
    }
    values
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
