//! Where YAML starts and ends among other text. Only the lines at its margin are classified.

use crate::input::line::{Line, LineKind, Lines};
use crate::input::lines::{
    first_line, indent, is_fence, is_sentence, lines_of, next_content, starts_with_any,
};
use crate::input::scan::key_and_value;
use crate::input::shell::is_assignment;
use crate::input::shell::prompt::shows_file;

const HEADER: [&str; 2] = ["apiVersion", "kind"];

/// How template lines, the ends of brackets and YAML's rarer lines start.
const PUNCTUATION: &[&str] = &["{{", "{%", "{#", "}", "]", "? ", ": ", "%YAML"];

/// What is known of the text, which decides what a doubtful line is taken for.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// The file's name says that it is YAML, so a line that is not is a fault in it.
    NamedFile,
    /// It has an installer's `apiVersion`. Its program is given it as it is, so `#` starts a comment.
    InstallerFile,
    /// A command printed it from one file.
    ShownFile,
    Paste,
}

impl Setting {
    fn is_file(self) -> bool {
        matches!(self, Setting::NamedFile | Setting::InstallerFile)
    }
}

pub fn starts_at(line: Line) -> bool {
    match line.kind {
        LineKind::Separator => true,
        LineKind::Entry { key, value } => !is_remark(line, key, value),
        LineKind::Item => {
            let item = line.content[1..].trim_start();
            let is_setting = key_and_value(item).is_some_and(|(key, _)| !key.starts_with(char::is_uppercase));
            is_setting || item.starts_with("--") || next_content(line.rest).trim_start().starts_with("- --")
        }
        LineKind::Sentence | LineKind::Other => {
            starts_with_any(line.content, &["%YAML", "{{", "{%", "{#"])
                || (is_mistyped_entry(line.content) && is_above_field(line))
        }
        _ => false,
    }
}

/// `key:value`, `key=value` or `key = value`.
fn is_mistyped_entry(line: &str) -> bool {
    let after_key =
        line.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    let value = after_key.strip_prefix([':', '=']).or(after_key.strip_prefix(" = "));
    line.starts_with(char::is_lowercase)
        && value.is_some_and(|value| !value.is_empty() && !value.starts_with("//") && !value.contains(' '))
}

fn is_above_field(line: Line) -> bool {
    let below = lines_of(line.rest).nth(1).unwrap_or("");
    indent(below) == line.indent && key_of(below).is_some_and(|key| key.starts_with(char::is_lowercase))
}

fn key_of(line: &str) -> Option<&str> {
    key_and_value(line.trim()).map(|(key, _)| key)
}

fn has_hump(key: &str) -> bool {
    key.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}

/// Whether a line that has the shape of an entry is a label or a remark: `Output:`, `note: it fails`.
fn is_remark(line: Line, key: &str, value: &str) -> bool {
    let next = next_content(line.rest);
    let is_word =
        !key.contains(char::is_lowercase) || (key.starts_with(char::is_uppercase) && !has_hump(key));
    if value.is_empty() {
        let has_children = indent(next) > line.indent || next.trim_start().starts_with("- ");
        return is_word || key.contains(['.', '/']) || !has_children;
    }
    let has_neighbour = key_of(next).is_some_and(|key| key.starts_with(char::is_lowercase));
    if is_word {
        return !value.starts_with(['|', '"']) && (value.contains(' ') || !has_neighbour);
    }
    let is_spelt_as_setting = has_hump(key) || key.contains('_');
    let is_wordy = value.split_whitespace().nth(2).is_some() && !value.starts_with(['[', '{', '"', '&', '!']);
    is_wordy && !value.contains("{{") && (value.contains(": ") || !(has_neighbour || is_spelt_as_setting))
}

/// Passes the lines after `first` that go on with it, and gives the length of all. Comments after the
/// last are left.
pub fn extent<'t>(first: Line<'t>, lines: &mut Lines<'t>, setting: Setting) -> usize {
    let mut block = Block::new(first.indent, setting);
    block.takes(first);
    block.note(first);
    let length_to = |rest: &str| first.rest.len() - rest.len() + first_line(rest).len();
    let mut last = first.rest;
    loop {
        let rest = lines.rest();
        if block.is_inside(rest) {
            block.note_content();
            last = rest;
            lines.skip_line();
            continue;
        }
        lines.peek();
        let mut ahead = lines.clone();
        let Some(line) = block.cross_gap(&mut ahead) else { break };
        let belongs = block.is_inside(line.rest)
            || matches!(line.kind, LineKind::Elision)
            || (line.indent == block.margin && block.takes(line));
        if !belongs {
            break;
        }
        block.note(line);
        last = line.rest;
        *lines = ahead;
    }
    length_to(last)
}

/// How far a run of documents has got.
struct Block {
    margin: usize,
    setting: Setting,
    /// Whether the line above is blank, and whether it is blank, a comment or an elision.
    follows_blank: bool,
    follows_gap: bool,
    has_content: bool,
    /// What the current document has had.
    has_api_version: bool,
    has_kind: bool,
    has_other_key: bool,
}

impl Block {
    fn new(margin: usize, setting: Setting) -> Block {
        Block {
            margin,
            setting,
            follows_blank: false,
            follows_gap: false,
            has_content: false,
            has_api_version: false,
            has_kind: false,
            has_other_key: false,
        }
    }

    /// Whether the first line of `rest` is deeper than the margin, and no blank, comment or fence.
    fn is_inside(&self, rest: &str) -> bool {
        let depth = indent(rest);
        depth > self.margin
            && !matches!(rest.as_bytes().get(depth), None | Some(b'\n' | b'#'))
            && !(depth == self.margin + 1 && is_fence(first_line(rest)))
    }

    fn note_content(&mut self) {
        self.follows_blank = false;
        self.follows_gap = false;
        self.has_content = true;
    }

    fn note(&mut self, line: Line) {
        self.follows_blank = false;
        self.follows_gap = matches!(line.kind, LineKind::Elision);
        self.has_content = !matches!(line.kind, LineKind::Separator);
    }

    /// The next line that is no blank or comment. `None` if the text ends, or one of the comments is a
    /// root prompt.
    fn cross_gap<'t>(&mut self, lines: &mut Lines<'t>) -> Option<Line<'t>> {
        let mut has_command = false;
        let next = loop {
            let line = lines.next()?;
            match line.kind {
                LineKind::Blank => self.follows_blank = true,
                LineKind::Comment(Some(typed)) if line.indent <= self.margin && self.has_content => {
                    if shows_file(typed) && self.setting != Setting::NamedFile {
                        return None;
                    }
                    has_command = true;
                }
                LineKind::Comment(_) => {}
                _ => break line,
            }
            self.follows_gap = true;
        };
        let is_field = matches!(next.kind, LineKind::Entry { key, .. } if !HEADER.contains(&key));
        let is_output = has_command && !self.setting.is_file() && next.indent <= self.margin && !is_field;
        if is_output { None } else { Some(next) }
    }

    /// Whether a line at the margin goes on with the YAML.
    fn takes(&mut self, line: Line) -> bool {
        let is_named = self.setting == Setting::NamedFile;
        match line.kind {
            LineKind::Separator => {
                *self = Block::new(self.margin, self.setting);
                true
            }
            LineKind::Entry { key, value } => self.takes_entry(line, key, value),
            LineKind::Item => {
                let is_bullet = self.follows_gap && is_sentence(line.content) && !line.content.contains(": ");
                is_named || !is_bullet
            }
            LineKind::Sentence | LineKind::Other => {
                is_named
                    || starts_with_any(line.content, PUNCTUATION)
                    || (!self.has_content && line.content.starts_with('{'))
                    || self.is_damaged_entry(line)
            }
            LineKind::Command(_) => is_named && is_assignment(line.content),
            LineKind::Form(_) | LineKind::Log => is_named && key_of(line.content).is_some(),
            _ => false,
        }
    }

    fn takes_entry(&mut self, line: Line, key: &str, value: &str) -> bool {
        if self.setting == Setting::Paste && self.starts_another_file(line, key) {
            return false;
        }
        let seen = match key {
            "apiVersion" => &mut self.has_api_version,
            "kind" => &mut self.has_kind,
            _ => &mut self.has_other_key,
        };
        let is_repeat = std::mem::replace(seen, true);
        if HEADER.contains(&key) {
            // Two files pasted in a row, unless it is a file that has lost its `---`.
            return !is_repeat || (self.setting == Setting::InstallerFile && !self.follows_gap);
        }
        let is_in_file = self.setting == Setting::NamedFile || (self.setting.is_file() && !self.follows_gap);
        let may_be_remark = self.follows_gap || !self.has_content || value.contains(": ");
        let is_empty_field = value.is_empty() && key.starts_with(char::is_lowercase) && !key.contains('.');
        is_in_file || !may_be_remark || is_empty_field || !is_remark(line, key, value)
    }

    /// Files that have no header are pasted above or below an object with only a blank line between.
    /// They spell their keys as flags or variables, which no API does.
    fn starts_another_file(&self, line: Line, key: &str) -> bool {
        if !self.follows_blank || !self.has_other_key {
            return false;
        }
        if !self.has_api_version && !self.has_kind {
            return HEADER.contains(&key);
        }
        let paragraph = lines_of(line.rest).take_while(|line| !line.trim().is_empty());
        let mut keys = paragraph.filter(|line| indent(line) == self.margin).filter_map(key_of);
        (key == "version" || key.contains(['-', '_']))
            && !keys.any(|key| has_hump(key) && !HEADER.contains(&key))
    }

    /// A key that has lost its colon or its space.
    fn is_damaged_entry(&self, line: Line) -> bool {
        let content = line.content;
        if self.follows_gap || !content.starts_with(char::is_lowercase) {
            return false;
        }
        let next = next_content(line.rest);
        let is_above_yaml = indent(next) > line.indent || key_of(next).is_some();
        let is_short = content.split_whitespace().nth(2).is_none() || content.contains(" = ");
        if self.setting.is_file() {
            return is_short && (is_above_yaml || next.is_empty());
        }
        is_mistyped_entry(content) || (is_short && is_above_yaml && !content.ends_with(':'))
    }
}
