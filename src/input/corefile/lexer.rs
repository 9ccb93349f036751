//! A Corefile's words, as CoreDNS parts them.

use std::rc::Rc;

use super::is_placeholder;
use crate::base::{Place, Replacement, Span, Token};
use crate::input::Excerpt;

#[derive(Clone)]
pub struct Word {
    /// Without its quotes.
    pub token: Token,
    pub starts_line: bool,
    pub is_quoted: bool,
    /// Lines were left out just before it.
    pub follows_elision: bool,
    /// The width of the white space that its line starts with.
    pub indent: usize,
    /// How many imports brought it here.
    pub(super) depth: u8,
    /// What starts another line like its own in the paste, where lines can be edited.
    new_line: Option<Rc<str>>,
}

impl Word {
    pub fn text(&self) -> &str {
        &self.token.text
    }

    pub fn is(&self, text: &str) -> bool {
        self.token.text == text
    }

    pub fn is_imported(&self) -> bool {
        self.depth > 0
    }

    pub fn place(&self) -> Place {
        self.token.place.clone()
    }

    /// An edit that starts a line before this word with `text`. The word keeps its indentation.
    pub fn insert_line_before(&self, text: &str) -> Option<Replacement> {
        let start = self.token.place.span.start;
        Some(Replacement {
            span: Span { start, end: start },
            text: format!("{text}{}", self.new_line.as_ref()?),
        })
    }

    /// An edit that puts a space before the brace that this word ends in.
    pub fn detach_brace(&self) -> Option<Replacement> {
        let end = self.token.place.span.end;
        let is_editable = self.token.is_verbatim() && self.text().ends_with('{');
        is_editable.then(|| Replacement { span: Span { start: end - 1, end }, text: " {".to_owned() })
    }

    /// An edit that adds text after this word. Each line feed in it starts a line indented as the word's.
    pub fn append(&self, text: &str) -> Option<Replacement> {
        let end = self.token.place.span.end;
        let text =
            if text.contains('\n') { text.replace('\n', self.new_line.as_ref()?) } else { text.to_owned() };
        let is_plain = self.token.is_verbatim() && !self.is_quoted;
        is_plain.then_some(Replacement { span: Span { start: end, end }, text })
    }
}

#[derive(Default)]
pub struct Lexed {
    pub words: Vec<Word>,
    /// `...` stands for lines that were left out.
    pub has_elision: bool,
    /// The opening of a quotation that never ends.
    pub open_quote: Option<Place>,
}

pub fn lex(source: &Excerpt) -> Lexed {
    let mut lexed = Lexed::default();
    let mut rest = source.text();
    let mut follows_elision = false;
    let (mut starts_line, mut indent, mut new_line) = (true, 0, None);
    loop {
        let (space, content) = rest.split_at(rest.len() - rest.trim_start().len());
        if content.is_empty() {
            return lexed;
        }
        starts_line |= space.contains('\n');
        if starts_line {
            let margin = space.rsplit('\n').next().unwrap_or("");
            indent = margin.len();
            new_line = source.line_break.as_ref().map(|line_break| format!("{line_break}{margin}").into());
        }
        let (spelling, after) = content.split_at(word_length(content));
        rest = after;
        // A script puts further blocks in the place of such a word.
        let spelling = match spelling.strip_prefix('}') {
            Some(after) if is_placeholder(after) => {
                lexed.has_elision = true;
                &spelling[..1]
            }
            _ => spelling,
        };
        if ["...", "…", "[...]", "#..."].contains(&spelling.trim_end()) {
            lexed.has_elision = true;
            follows_elision = true;
            continue;
        }
        let token = match spelling.strip_prefix('"') {
            Some(quoted) => {
                let Some(inner) = quoted.strip_suffix('"') else {
                    lexed.open_quote = Some(source.token(&spelling[..1]).place);
                    return lexed;
                };
                Token { text: inner.replace("\\\"", "\""), ..source.token(inner) }
            }
            None if spelling.starts_with('#') => continue,
            None => source.token(spelling.split('#').next().unwrap_or(spelling)),
        };
        let is_quoted = spelling.starts_with('"');
        lexed.words.push(Word {
            token,
            starts_line,
            is_quoted,
            follows_elision,
            indent,
            depth: 0,
            new_line: new_line.clone(),
        });
        starts_line = false;
        follows_elision = false;
    }
}

/// The length of the comment, quotation or bare word that `text` starts with.
fn word_length(text: &str) -> usize {
    if text.starts_with('#') {
        return text.find('\n').unwrap_or(text.len());
    }
    let mut characters = text.char_indices();
    if text.starts_with('"') {
        characters.next();
        while let Some((position, character)) = characters.next() {
            match character {
                '"' => return position + 1,
                '\\' => {
                    characters.next();
                }
                _ => {}
            }
        }
        return text.len();
    }
    let bare = text.find(char::is_whitespace).unwrap_or(text.len());
    // To CoreDNS these are several words, but whoever wrote them meant one value.
    for (opening, closing) in [("{{", "}}"), ("{%", "%}"), ("<", ">")] {
        if text[..bare].contains(opening) && !text[..bare].contains(closing) {
            let near = &text[..text.floor_char_boundary(LONGEST_PLACEHOLDER)];
            let line = near.lines().next().unwrap_or(near);
            if let Some(end) = line.find(closing).map(|start| start + closing.len()) {
                return end + text[end..].find(char::is_whitespace).unwrap_or(text.len() - end);
            }
        }
    }
    bare
}

const LONGEST_PLACEHOLDER: usize = 200;
