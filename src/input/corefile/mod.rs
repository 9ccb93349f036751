//! CoreDNS's Corefile: server blocks, each with the zones that it answers for and its plugins.

mod recogniser;

pub use recogniser::RECOGNISER;

use super::Excerpt;
use crate::base::{Token, among};

/// Enough plugin names to tell a server block from other text with braces.
const PLUGINS: &str = "acl autopath bind cache errors file forward health hosts import kubernetes \
    loadbalance log loop prometheus proxy ready reload rewrite template";

#[derive(Default)]
pub struct Syntax {
    pub blocks: Vec<Block>,
    /// Some lines are missing: a block is not closed or not opened, or `...` stands in one.
    pub is_partial: bool,
}

#[derive(Default)]
pub struct Block {
    /// Such as `.:53`. Empty for plugin lines that were pasted without their block.
    pub keys: Vec<Token>,
    pub plugins: Vec<Plugin>,
}

/// A plugin's own line. The options in its braces are passed over.
pub struct Plugin {
    pub name: Token,
    pub arguments: Vec<Token>,
}

pub fn parse(text: &Excerpt) -> Syntax {
    let mut parser = Parser::default();
    for line in text.text().lines() {
        for word in words(line) {
            parser.word(text.token(word));
        }
        if parser.depth > 0 || parser.line.first().is_some_and(|word| is_plugin(&word.text)) {
            parser.end_line();
        }
    }
    parser.syntax.is_partial |= parser.depth > 0;
    parser.syntax
}

#[derive(Default)]
struct Parser {
    syntax: Syntax,
    /// The words since the last brace or line end. A block's keys may run over several lines.
    line: Vec<Token>,
    depth: usize,
}

impl Parser {
    fn word(&mut self, word: Token) {
        match word.text.as_str() {
            "{" => {
                self.end_line();
                self.depth += 1;
            }
            "}" => {
                if self.depth > 0 {
                    self.end_line();
                }
                self.depth = self.depth.saturating_sub(1);
            }
            "..." | "…" | "[...]" => self.syntax.is_partial = true,
            _ => self.line.push(word),
        }
    }

    fn end_line(&mut self) {
        let mut words = std::mem::take(&mut self.line);
        let Some(first) = words.first() else { return };
        if self.depth == 0 {
            if !is_plugin(&first.text) {
                return self.syntax.blocks.push(Block { keys: words, plugins: Vec::new() });
            }
            if first.text == "import" {
                return self.syntax.is_partial = true;
            }
            self.syntax.is_partial = true;
            self.syntax.blocks.push(Block::default());
            self.depth = 1;
        }
        if let Some(block) = self.syntax.blocks.last_mut().filter(|_| self.depth == 1) {
            let name = words.remove(0);
            block.plugins.push(Plugin { name, arguments: words });
        }
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split('#').next().unwrap_or("");
    code.split_ascii_whitespace().map(|word| word.trim_matches('"'))
}

fn is_plugin(word: &str) -> bool {
    among(PLUGINS, word)
}
