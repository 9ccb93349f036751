//! Whether all of a file is one thing, so that it need not be split.

use super::json;
use super::yaml::{self, Setting};
use crate::input::Vocabulary;
use crate::input::line::{Known, Line, LineKind, Lines};
use crate::input::lines::{indent, is_elision, is_fence, lines_of};
use crate::input::shell::prompt::{has_prompt, shows_file};

const YAML_ENDINGS: &[&str] = &[".yaml", ".yml"];
const OTHER_ENDINGS: &[&str] = &[".json", ".conf", ".sh", ".service", ".env", "Corefile"];

pub struct YamlFile {
    pub has_elision: bool,
}

/// A file that is YAML or JSON from end to end, however broken.
pub fn as_yaml(name: &str, text: &str, is_found: bool, vocabulary: &Vocabulary) -> Option<YamlFile> {
    let names_installer = || lines_of(text).any(|line| is_installer_header(line, vocabulary));
    let is_named = ends_with_any(name, YAML_ENDINGS);
    let known = match (is_found, is_named) {
        (true, true) => Known::FoundYaml,
        (true, false) => Known::Found,
        (false, _) => Known::Nothing,
    };
    let mut lines = Lines::new(text, vocabulary, known);
    if is_named || name.ends_with(".json") {
        let content = text.trim();
        let is_json = json::opens_value(content) && content.ends_with(['}', ']']);
        if is_json && !is_wrapped(text) {
            return Some(YamlFile { has_elision: lines_of(text).any(is_elision) });
        }
    }
    let setting = if is_named {
        Setting::NamedFile
    } else if names_installer() {
        Setting::InstallerFile
    } else {
        Setting::Paste
    };
    let first = first_content(&mut lines, setting)?;
    if first.indent > 0 || !may_start_file(first, setting) {
        return None;
    }
    yaml::extent(first, &mut lines, setting);
    if !lines.all(|line| is_comment(line, setting)) {
        return None;
    }
    // In an installer's file even `# ...` is only a comment.
    let mut elisions = lines_of(text).filter(|line| is_elision(line)).peekable();
    let has_elision = elisions.peek().is_some()
        && (!names_installer() || elisions.any(|line| !line.trim_start().starts_with('#')));
    Some(YamlFile { has_elision })
}

fn is_installer_header(line: &str, vocabulary: &Vocabulary) -> bool {
    let Some(value) = line.trim_ascii_start().strip_prefix("apiVersion") else { return false };
    indent(line) <= 1 && vocabulary.is_installer_api(value.trim_start_matches([':', ' ', '\t', '"', '\'']))
}

/// The first line that is no comment, unless one above it is a root prompt.
fn first_content<'t>(lines: &mut Lines<'t>, setting: Setting) -> Option<Line<'t>> {
    // Whatever a file is called, a transcript starts with a prompt.
    if matches!(lines.peek()?.kind, LineKind::Comment(Some(typed)) if shows_file(typed)) {
        return None;
    }
    lines.find(|line| !is_comment(*line, setting))
}

fn is_comment(line: Line, setting: Setting) -> bool {
    match line.kind {
        LineKind::Blank | LineKind::Comment(None) => true,
        LineKind::Comment(Some(typed)) => {
            setting == Setting::NamedFile || (setting == Setting::InstallerFile && !shows_file(typed))
        }
        LineKind::Elision => line.content.starts_with('#'),
        _ => false,
    }
}

fn may_start_file(line: Line, setting: Setting) -> bool {
    let is_header = line.content.starts_with("apiVersion") || line.content.starts_with("kind");
    match (setting, line.kind) {
        (Setting::NamedFile, LineKind::Entry { .. } | LineKind::Item) => true,
        (Setting::NamedFile | Setting::InstallerFile, _) if is_header => true,
        _ => yaml::starts_at(line),
    }
}

pub fn is_resolv_conf(name: &str, text: &str) -> bool {
    name.ends_with("resolv.conf") && !is_wrapped(text) && !text.contains("apiVersion:")
}

/// Whoever saves the ConfigMap under this name still has YAML.
pub fn is_corefile(name: &str, text: &str) -> bool {
    let is_yaml = || ["apiVersion", "Corefile:", "\"Corefile\""].iter().any(|key| text.contains(key));
    name.ends_with("Corefile") && text.contains('{') && !is_yaml() && !is_wrapped(text)
}

/// Whether a file's name says that it holds no prose.
pub fn is_named_as_code(name: &str) -> bool {
    ends_with_any(name, YAML_ENDINGS) || ends_with_any(name, OTHER_ENDINGS)
}

/// A file's name says how to read it, unless it was quoted, fenced or copied from a terminal.
pub fn is_wrapped(text: &str) -> bool {
    let is_frame = |line: &str| {
        let content = line.trim_ascii_start();
        !content.starts_with('"') && (is_fence(content) || has_prompt(content))
    };
    text.trim_start_matches(' ').starts_with('>') || lines_of(text).any(is_frame)
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}
