//! Cuts the text into names, strings and punctuation.

pub const QUOTES: [char; 2] = ['"', '\''];

pub const PUNCTUATION: [char; 9] = ['{', '}', '<', '>', '[', ']', ':', ',', ';'];

/// The text that is left. Its words are slices of it, and `""` at the end.
#[derive(Clone, Copy)]
pub struct Lexer<'t>(pub &'t str);

impl<'t> Lexer<'t> {
    pub fn next(&mut self) -> &'t str {
        self.0 = self.0.trim_ascii_start();
        while self.0.starts_with('#') {
            self.0 = self.0[self.0.find('\n').unwrap_or(self.0.len())..].trim_ascii_start();
        }
        let (word, rest) = self.0.split_at(word_length(self.0));
        self.0 = rest;
        word
    }

    pub fn peek(mut self) -> &'t str {
        self.next()
    }

    pub fn take(&mut self, word: &str) -> bool {
        self.peek() == word && self.next() == word
    }

    pub fn opens_message(mut self) -> bool {
        self.take(":");
        matches!(self.next(), "{" | "<")
    }
}

fn word_length(text: &str) -> usize {
    let bare = |text: &str| {
        let ends = |next: char| next.is_ascii_whitespace() || next == '#' || PUNCTUATION.contains(&next);
        text.find(ends).unwrap_or(text.len())
    };
    match text.bytes().next() {
        None => 0,
        Some(quote @ (b'"' | b'\'')) => {
            let mut is_escaped = true;
            let end = text.bytes().position(|byte| {
                let ends = byte == b'\n' || (byte == quote && !is_escaped);
                is_escaped = byte == b'\\' && !is_escaped;
                ends
            });
            end.map_or(text.len(), |end| end + 1)
        }
        // A blank such as `<redacted>`, rather than a message in angle brackets.
        Some(b'<') if bare(&text[1..]) > 0 && text[1 + bare(&text[1..])..].starts_with('>') => {
            bare(&text[1..]) + 2
        }
        Some(_) => bare(text).max(1),
    }
}
