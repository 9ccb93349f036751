//! CoreDNS's Corefile: server blocks, each with the zones that it answers for and its plugins.

mod lexer;
mod parser;
pub mod plugins;
mod recogniser;

pub use lexer::{Word, lex};
pub use parser::{Files, Import, parse};
pub use recogniser::RECOGNISER;

use super::is_blank;
use crate::base::{Place, Replacement};

#[derive(Default)]
pub struct Syntax {
    pub blocks: Vec<Block>,
    /// What ended the parse. The blocks hold all that came before it.
    pub fault: Option<Fault>,
    /// Some lines may be missing.
    pub is_cut: bool,
    /// A program still has to fill it in, so CoreDNS is never given this text.
    pub is_template: bool,
    /// It imports files that the input does not show.
    pub has_unseen_imports: bool,
    /// Its imports were too large to be read.
    pub is_over_limit: bool,
}

#[derive(Default)]
pub struct Block {
    /// Such as `.:53`. Empty for plugin lines that were pasted without their block.
    pub keys: Vec<Word>,
    /// A last block needs no braces.
    pub opening: Option<Word>,
    pub directives: Vec<Directive>,
}

/// One use of a plugin.
pub struct Directive {
    pub name: Word,
    pub arguments: Vec<Word>,
    /// What follows its opening brace, up to and with the closing one.
    pub body: Vec<Word>,
    /// An opening brace on the next line, or a word after the closing one.
    pub stray: Option<Word>,
}

/// A fault of the grammar, at the word that shows it best.
pub enum Fault {
    OpenQuote(Place),
    /// The first word of a block or plugin.
    Unclosed(Word),
    /// A block's closing brace on a plugin's line.
    ClosingAfterPlugin(Word),
    TouchingBrace(Word),
    TrailingComma(Word),
    SnippetTwice(Word),
    /// A snippet's name with no brace after it.
    Unopened(Word),
    BadImport(Word),
    ImportMissing(Word),
    ImportCycle(Word),
}

impl Block {
    fn snippet_name(&self) -> Option<&str> {
        let [key] = &self.keys[..] else { return None };
        key.text().strip_prefix('(')?.strip_suffix(')')
    }
}

impl Directive {
    /// An edit that adds an option as the last in its braces, and the braces if it has none.
    pub fn add_option(&self, option: &str) -> Option<Replacement> {
        match self.body.last() {
            Some(closing) if closing.starts_line && closing.is("}") => {
                closing.insert_line_before(&format!("    {option}"))
            }
            Some(_) => None,
            None => self.arguments.last().unwrap_or(&self.name).append(&format!(" {{\n    {option}\n}}")),
        }
    }

    /// Whether some of its options may have been left out of the paste.
    pub fn may_lack_options(&self) -> bool {
        self.body.iter().any(|word| word.follows_elision)
            || self.body.last().is_some_and(|last| !last.is("}"))
    }

    /// From its name to its last argument.
    pub fn line(&self) -> Place {
        let last = self.arguments.last().unwrap_or(&self.name);
        match written(&self.name.token.place) {
            Some(name) => name.span.to(last.token.place.span).into(),
            None => last.place(),
        }
    }
}

/// The place, unless it is that of a built-in Corefile's word, which stands nowhere in the input.
pub fn written(place: &Place) -> Option<&Place> {
    (place.span.end > 0).then_some(place)
}

/// A blank, a variable, or a word in capitals that an installer's script replaces.
pub fn is_placeholder(word: &str) -> bool {
    let is_capitals = word.len() > 3
        && word.bytes().any(|byte| byte.is_ascii_uppercase())
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    is_blank(word)
        || is_capitals
        || word.starts_with(['$', '%', '<'])
        || ["{$", "${", "$(", "{%", "__"].iter().any(|mark| word.contains(mark))
}

/// Whether a text holds a quoted `answer` of the `template` plugin, perhaps inside a quoted string.
pub fn has_template_plugin(text: &str) -> bool {
    text.contains("answer \"") || text.contains("answer \\\"")
}

/// Whether what stands between `{{` and `}}` is for CoreDNS's `template` plugin to fill in.
pub fn is_template_field(action: &str) -> bool {
    let path = action.split([' ', '(']).find_map(|word| word.strip_prefix('.')).unwrap_or("");
    let field = path.split(['.', ')', '}']).next().unwrap_or(path);
    crate::base::among("Name Zone Class Type Group Match Question Message Remote Meta Var", field)
}
