//! Where YAML and JSON start and end among other text.

use super::forms::{self, is_log_line};
use crate::input::documents::scan::{bracket_balance, is_json_members, is_separator, key_and_value};
use crate::input::lines::{
    first_line, indent, is_elision, is_fence, is_filler, is_sentence, lines_of, next_content,
    starts_with_any, tails,
};
use crate::input::shell::prompt::{after_prompt, command_in, shows_file};

/// Programs that are given such a file as it is, so that in it `#` always starts a comment.
const FILE_API_GROUPS: &[&str] = &["kubeadm.k8s.io", "kops.k8s.io", " kops/"];

const HEADER: [&str; 2] = ["apiVersion", "kind"];

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    File,
    Paste,
}

/// Whether all of a text is one file for an installer, however broken.
pub fn is_installer_file(text: &str) -> bool {
    let names_installer = |line: &str| {
        line.trim_start().starts_with("apiVersion")
            && indent(line) <= 1
            && FILE_API_GROUPS.iter().any(|group| line.contains(group))
    };
    let is_comment = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let Some(body) = tails(text).find(|tail| !is_comment(first_line(tail))) else { return false };
    let header = &text[..text.len() - body.len()];
    text.lines().any(names_installer)
        && !header.lines().filter_map(command_in).any(shows_file)
        && (starts_block(body) || starts_with_any(body, &HEADER))
        && !lines_of(text).any(|line| is_elision(line) && !is_comment(line))
        && body[block_extent(body, 0, Setting::File)..].lines().all(is_comment)
}

/// The length of the YAML or JSON that starts with the first line of `rest`, if any does.
pub fn extent(rest: &str) -> Option<usize> {
    let line = first_line(rest).trim();
    let inside = line.get(1..).unwrap_or("").trim_start();
    let opens_json = (line.starts_with('{') && !line.starts_with("{{") && !line.starts_with("{%"))
        || (line.starts_with('[') && (inside.is_empty() || inside.starts_with(['{', '[', '"'])));
    if opens_json || is_json_members(line) {
        return Some(json_extent(rest, opens_json));
    }
    starts_block(rest).then(|| block_extent(rest, indent(rest), Setting::Paste))
}

fn starts_block(rest: &str) -> bool {
    let line = first_line(rest).trim();
    if let Some(item) = line.strip_prefix("- ") {
        let is_setting = key_and_value(item).is_some_and(|(key, _)| !key.starts_with(char::is_uppercase));
        return is_setting || item.starts_with("--") || next_content(rest).trim_start().starts_with("- --");
    }
    is_separator(line)
        || starts_with_any(line, &["%YAML", "{{", "{%"])
        || (key_and_value(line).is_some() && !is_remark(rest))
}

/// Whether a line that has the shape of a key is a label or a remark: `Output:`, `note: it fails`.
fn is_remark(rest: &str) -> bool {
    let line = first_line(rest);
    let Some((key, value)) = key_and_value(line.trim()) else { return false };
    let next = next_content(rest);
    let next_key = key_and_value(next.trim()).map(|(key, _)| key);
    let has_hump =
        key.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_word = !key.contains(char::is_lowercase) || (key.starts_with(char::is_uppercase) && !has_hump);
    if value.is_empty() {
        let has_children = indent(next) > indent(line) || next.trim_start().starts_with("- ");
        return is_word || key.contains(['.', '/']) || !has_children;
    }
    let is_wordy = value.split_whitespace().nth(2).is_some() && !value.starts_with(['[', '{', '"', '&', '!']);
    let has_neighbour = next_key.is_some_and(|key| key.starts_with(char::is_lowercase));
    match is_word {
        true => !value.starts_with(['|', '"']) && (value.contains(' ') || !has_neighbour),
        false => is_wordy && !value.contains("{{") && (!has_neighbour || value.contains(": ")),
    }
}

/// How far a run of documents has got.
#[derive(Default)]
struct Progress {
    /// Whether the line above is blank, and whether it is blank, a comment or an elision.
    follows_blank: bool,
    follows_gap: bool,
    has_content: bool,
    /// Whether the current document has had its `apiVersion`, and its `kind`.
    has_header: [bool; 2],
}

fn block_extent(text: &str, margin: usize, setting: Setting) -> usize {
    let mut progress = Progress::default();
    let mut end = 0;
    for tail in tails(text) {
        let line = first_line(tail);
        let is_inside = indent(line) > margin && !(indent(line) == margin + 1 && is_fence(line));
        let is_cut = is_elision(line);
        if !is_cut && is_filler(line) {
            if !is_inside && progress.has_content && is_root_prompt(tail, margin, setting) {
                break;
            }
            progress.follows_gap = true;
            progress.follows_blank |= line.trim().is_empty();
            continue;
        }
        if !is_inside && !is_cut {
            let belongs = indent(line) == margin && progress.takes(tail, setting);
            if !belongs && end > 0 {
                break;
            }
        }
        (progress.follows_blank, progress.follows_gap) = (false, is_cut);
        progress.has_content = !is_separator(line.trim_ascii_start());
        end = text.len() - tail.len() + line.len();
    }
    end
}

fn is_root_prompt(tail: &str, margin: usize, setting: Setting) -> bool {
    let Some(typed) = command_in(first_line(tail)) else { return false };
    let next = next_content(tail);
    let is_field = key_and_value(next.trim()).is_some_and(|(key, _)| !HEADER.contains(&key));
    shows_file(typed) || (setting == Setting::Paste && indent(next) <= margin && !is_field)
}

impl Progress {
    /// Files that have no header are pasted above or below an object with only a blank line between.
    fn is_of_another_file(&self, key: &str) -> bool {
        let is_object = self.has_header.contains(&true);
        let is_foreign =
            if is_object { key == "version" || key.contains(['-', '_']) } else { HEADER.contains(&key) };
        self.follows_blank && self.has_content && is_foreign
    }

    /// Whether a line at the margin goes on with the YAML.
    fn takes(&mut self, tail: &str, setting: Setting) -> bool {
        let line = first_line(tail).trim();
        if is_separator(line) {
            self.has_header = [false; 2];
            return true;
        }
        let entry = key_and_value(line);
        if setting == Setting::Paste && entry.is_some_and(|(key, _)| self.is_of_another_file(key)) {
            return false;
        }
        if let Some(index) = HEADER.iter().position(|header| entry.is_some_and(|(key, _)| key == *header)) {
            // Two files pasted in a row, unless it is a file that has lost its `---`.
            let is_repeat = std::mem::replace(&mut self.has_header[index], true);
            return !is_repeat || (setting == Setting::File && !self.follows_gap);
        }
        if is_fence(line) || is_log_line(line) || forms::recognise(tail).is_some() {
            return false;
        }
        if let Some((key, value)) = entry {
            let may_be_remark = self.follows_gap || !self.has_content || value.contains(": ");
            let is_empty_field =
                value.is_empty() && key.starts_with(char::is_lowercase) && !key.contains('.');
            return !may_be_remark
                || is_empty_field
                || !is_remark(tail)
                || (setting == Setting::File && !self.follows_gap);
        }
        if line == "-" || line.starts_with("- ") {
            return !(self.follows_gap && is_sentence(line) && !line.contains(": "));
        }
        if starts_with_any(line, &["{{", "{%", "{#", "}", "]", "? ", ": ", "%YAML"])
            || (!self.has_content && line.starts_with('{'))
        {
            return true;
        }
        // What is left is other text, or a key that has lost its colon.
        let next = next_content(tail);
        let is_amid_yaml =
            indent(next) > indent(tail) || key_and_value(next.trim()).is_some() || next.is_empty();
        let is_short = line.split_whitespace().nth(2).is_none() || line.contains(" = ");
        is_short
            && is_amid_yaml
            && !self.follows_gap
            && line.starts_with(char::is_lowercase)
            && command_in(line).is_none()
            && (setting == Setting::File || (!line.ends_with(':') && !next.is_empty()))
    }
}

/// A value in brackets, or with `is_whole` false, members that were cut out of an object.
fn json_extent(text: &str, is_whole: bool) -> usize {
    let (mut end, mut depth) = (0, 0);
    for tail in tails(text) {
        let whole = first_line(tail);
        let line = whole.trim();
        let is_member = line.starts_with('"') || is_elision(line);
        let is_other =
            !is_member && indent(whole) <= indent(text) && (command_in(line).is_some() || is_sentence(line));
        let balance = bracket_balance(line);
        let is_over = (depth <= 0 && (is_whole || !is_member)) || (!is_whole && depth + balance < 0);
        if end > 0 && (is_over || is_other || is_fence(line) || after_prompt(line).is_some()) {
            break;
        }
        depth += balance;
        end = text.len() - tail.len() + whole.len();
    }
    end
}
