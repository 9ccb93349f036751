//! Words to server blocks, with snippets and imports pasted in.

use std::collections::BTreeMap;

use super::lexer::{Word, lex};
use super::{Block, Directive, Fault, Syntax, is_placeholder, plugins};
use crate::input::Excerpt;

/// Deeper than this, an import is taken to lead back to itself.
const DEEPEST_IMPORT: u8 = 16;

/// The files that a Corefile can import.
pub trait Files {
    fn matching(&mut self, pattern: &str) -> Import;

    /// Whether this many more bytes may be imported. Imports of imports can multiply.
    fn afford(&mut self, bytes: usize) -> bool;
}

pub enum Import {
    /// In order of name.
    Found(Vec<Excerpt>),
    Missing,
    /// The input does not show that folder.
    Unseen,
}

/// `is_cut` says that lines may be missing, so braces need not match.
pub fn parse(text: &Excerpt, is_cut: bool, files: &mut dyn Files) -> Syntax {
    let syntax = Syntax { is_cut, ..Syntax::default() };
    let mut parser =
        Parser { ahead: Vec::new(), snippets: BTreeMap::new(), ends_in_brace: false, files, syntax };
    let parsed = parser.words_of(text).and_then(|words| {
        parser.ahead.extend(words.into_iter().rev());
        parser.blocks()
    });
    Syntax { fault: parsed.err(), ..parser.syntax }
}

struct Parser<'f> {
    /// The next word is the last.
    ahead: Vec<Word>,
    snippets: BTreeMap<String, Vec<Word>>,
    /// The last word read was the closing brace of a plugin.
    ends_in_brace: bool,
    files: &'f mut dyn Files,
    syntax: Syntax,
}

impl Parser<'_> {
    fn words_of(&mut self, text: &Excerpt) -> Result<Vec<Word>, Fault> {
        let lexed = lex(text);
        let is_jinja =
            |word: &Word| word.text().contains("{%") || (word.starts_line && word.text().starts_with('\''));
        self.syntax.is_template |= text.text().contains("{{") && lexed.words.iter().any(is_jinja);
        self.syntax.is_cut |= lexed.has_elision || self.syntax.is_template;
        match lexed.open_quote {
            Some(quote) if !self.syntax.is_cut => Err(Fault::OpenQuote(quote)),
            _ => Ok(lexed.words),
        }
    }

    fn blocks(&mut self) -> Result<(), Fault> {
        while let Some(first) = self.peek()? {
            let mut block = Block::default();
            let is_plugin = plugins::is_plain_name(first.text());
            if !(is_plugin && self.syntax.is_cut) {
                block.keys = self.keys()?;
                block.opening = self.ahead.pop_if(|word| word.is("{"));
            }
            if self.syntax.is_cut && block.opening.is_none() && !is_plugin {
                continue;
            }
            if let Some(name) = block.snippet_name() {
                self.define(name, &block)?;
                continue;
            }
            let read = self.directives(&mut block);
            self.syntax.blocks.push(block);
            read?;
        }
        Ok(())
    }

    /// A comma carries the list over to the next line.
    fn keys(&mut self) -> Result<Vec<Word>, Fault> {
        let mut keys: Vec<Word> = Vec::new();
        loop {
            let goes_on = keys.last().is_none_or(|key| key.text().ends_with(','));
            match self.ahead.pop_if(|word| !word.is("{") && (goes_on || !word.starts_line)) {
                Some(key) => keys.push(key),
                None if goes_on && !self.syntax.is_cut => {
                    return keys.pop().map_or(Ok(keys), |key| Err(Fault::TrailingComma(key)));
                }
                None => return Ok(keys),
            }
        }
    }

    fn define(&mut self, name: &str, block: &Block) -> Result<(), Fault> {
        if block.opening.is_none() {
            return Err(Fault::Unopened(block.keys[0].clone()));
        }
        let (mut words, mut depth) = (Vec::new(), 1);
        while let Some(word) = self.ahead.pop() {
            depth += i32::from(word.is("{")) - i32::from(word.is("}"));
            if depth == 0 {
                break;
            }
            words.push(word);
        }
        if depth > 0 && !self.syntax.is_cut {
            return Err(Fault::Unclosed(block.keys[0].clone()));
        }
        if self.snippets.insert(name.to_owned(), words).is_some() && !self.syntax.is_cut {
            return Err(Fault::SnippetTwice(block.keys[0].clone()));
        }
        Ok(())
    }

    fn directives(&mut self, block: &mut Block) -> Result<(), Fault> {
        self.ends_in_brace = false;
        while self.peek()?.is_some() {
            let Some(name) = self.ahead.pop().filter(|word| !word.is("}")) else { return Ok(()) };
            block.directives.push(self.directive(name)?);
        }
        // CoreDNS only checks that the last word is a closing brace, whoever it belongs to.
        match block.keys.first().or(block.opening.as_ref()) {
            Some(key) if block.opening.is_some() && !self.ends_in_brace && !self.syntax.is_cut => {
                Err(Fault::Unclosed(key.clone()))
            }
            _ => Ok(()),
        }
    }

    fn directive(&mut self, name: Word) -> Result<Directive, Fault> {
        check_brace(&name)?;
        let mut directive = Directive { name, arguments: Vec::new(), body: Vec::new(), stray: None };
        let mut depth = 0;
        self.ends_in_brace = false;
        while let Some(next) = self.peek()? {
            // Where lines are missing, only the indentation shows that a plugin has ended.
            let is_outdented = next.indent <= directive.name.indent && plugins::is_plain_name(next.text());
            let starts_line = next.starts_line && !next.is("{");
            if starts_line && (depth == 0 || (is_outdented && self.syntax.is_cut)) {
                return Ok(directive);
            }
            let Some(word) = self.ahead.pop() else { break };
            self.ends_in_brace = word.is("}");
            if depth > 0 {
                depth += i32::from(word.is("{")) - i32::from(word.is("}"));
                if directive.stray.is_none() {
                    directive.body.push(word);
                }
            } else if word.is("}") {
                return Err(Fault::ClosingAfterPlugin(word));
            } else {
                depth = i32::from(word.is("{"));
                if word.starts_line || !directive.body.is_empty() {
                    directive.stray.get_or_insert(word);
                } else if depth == 0 {
                    check_brace(&word)?;
                    directive.arguments.push(word);
                }
            }
        }
        if depth > 0 && !self.syntax.is_cut {
            return Err(Fault::Unclosed(directive.name));
        }
        Ok(directive)
    }

    /// The next word, after any imports and a template's own lines.
    fn peek(&mut self) -> Result<Option<&Word>, Fault> {
        while let Some(first) =
            self.ahead.pop_if(|word| word.starts_line && (word.is("import") || is_template_line(word)))
        {
            if first.is("import") {
                self.import(first)?;
            } else if self.ahead.last().is_some_and(|next| !next.starts_line) {
                self.ahead.push(first);
                break;
            } else {
                self.syntax.is_cut = true;
                self.syntax.is_template = true;
            }
        }
        Ok(self.ahead.last())
    }

    fn import(&mut self, keyword: Word) -> Result<(), Fault> {
        let pattern = self.ahead.pop_if(|word| !word.starts_line);
        let is_alone = self.ahead.last().is_none_or(|next| next.starts_line);
        let Some(pattern) = pattern.filter(|word| is_alone && word.text().matches('*').count() < 2) else {
            return Err(Fault::BadImport(keyword));
        };
        if keyword.depth == DEEPEST_IMPORT {
            return Err(Fault::ImportCycle(pattern));
        }
        let Some(mut words) = self.imported(&pattern)? else {
            self.syntax.has_unseen_imports = true;
            self.syntax.is_over_limit = !self.files.afford(0);
            return Ok(());
        };
        if let Some(first) = words.first_mut() {
            first.starts_line = true;
        }
        self.ahead.extend(words.into_iter().rev().map(|mut word| {
            word.depth = keyword.depth + 1;
            word
        }));
        Ok(())
    }

    /// `None` if the input does not show what it stands for.
    fn imported(&mut self, pattern: &Word) -> Result<Option<Vec<Word>>, Fault> {
        let is_miscased = self.snippets.contains_key(&pattern.text().to_ascii_lowercase());
        if !self.files.afford(1) || (is_placeholder(pattern.text()) && !is_miscased) {
            return Ok(None);
        }
        if let Some(snippet) = self.snippets.get(pattern.text()) {
            let bytes = snippet.iter().map(|word| word.text().len() + size_of::<Word>()).sum();
            return Ok(self.files.afford(bytes).then(|| snippet.clone()));
        }
        match self.files.matching(pattern.text()) {
            Import::Found(texts) => {
                let mut words = Vec::new();
                for text in &texts {
                    words.append(&mut self.words_of(text)?);
                }
                Ok(Some(words))
            }
            Import::Missing if !self.syntax.is_cut => Err(Fault::ImportMissing(pattern.clone())),
            Import::Missing | Import::Unseen => Ok(None),
        }
    }
}

/// `{{ if ... }}`, or a word such as `STUBDOMAINS` that a script replaces with lines.
fn is_template_line(word: &Word) -> bool {
    let text = word.text();
    !word.is_quoted && is_placeholder(text) && !plugins::is_plain_name(&text.to_ascii_lowercase())
}

fn check_brace(word: &Word) -> Result<(), Fault> {
    let touches = word.text().len() > 1 && word.text().ends_with('{') && !word.text().ends_with("{{");
    if touches && !word.is_quoted { Err(Fault::TouchingBrace(word.clone())) } else { Ok(()) }
}
