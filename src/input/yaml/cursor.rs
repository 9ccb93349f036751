//! Follows the parser through the text. serde_yaml gives values in order but without positions,
//! so the cursor steps over what lies between them and measures each one.

use std::ops::Range;

pub struct Cursor<'t> {
    pub text: &'t str,
    pub offset: usize,
}

/// What may stand in front of a value.
#[derive(Default)]
pub struct Properties<'t> {
    pub anchor: Option<&'t str>,
    pub tag: Option<&'t str>,
}

impl<'t> Cursor<'t> {
    pub fn rest(&self) -> &'t str {
        self.text.get(self.offset..).unwrap_or("")
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    /// Steps over white space and comments.
    pub fn skip_space(&mut self) {
        let bytes = self.text.as_bytes();
        while self.offset < bytes.len() {
            match bytes[self.offset] {
                b' ' | b'\t' | b'\r' | b'\n' => self.offset += 1,
                b'#' => self.skip_line(),
                0xc2 if self.rest().starts_with(is_break) => self.offset += 2,
                0xe2 if self.rest().starts_with(is_break) => self.offset += 3,
                _ => return,
            }
        }
    }

    /// Steps over directives and the `---` that opens the document.
    pub fn skip_header(&mut self) {
        self.skip_space();
        while self.peek() == Some(b'%') {
            self.skip_line();
            self.skip_space();
        }
        if self.rest().strip_prefix("---").is_some_and(starts_with_space) {
            self.offset += 3;
        }
    }

    fn skip_line(&mut self) {
        let bytes = self.text.as_bytes();
        while self.offset < bytes.len() && matches!(bytes[self.offset], b' '..=b'~') {
            self.offset += 1;
        }
        self.offset += self.rest().find(is_break).unwrap_or(self.rest().len());
    }

    /// Steps over an indicator if it comes next.
    pub fn take(&mut self, indicator: u8) -> bool {
        let before = self.offset;
        self.skip_space();
        let needs_space = matches!(indicator, b'-' | b'?');
        let found = self.peek() == Some(indicator) && (!needs_space || starts_with_space(&self.rest()[1..]));
        self.offset = if found { self.offset + 1 } else { before };
        found
    }

    /// Whether a scalar without quotes comes next for certain: it follows a key's colon on that line.
    pub fn is_at_plain_value(&self) -> bool {
        let bytes = self.text.as_bytes();
        self.peek().is_some_and(|first| first.is_ascii_alphanumeric())
            && self.offset >= 3
            && matches!(bytes[self.offset - 3..self.offset], [b'!'..=0xff, b':', b' '])
    }

    /// Reads the anchor and tag of the next value. In `&a key: 1` they are the key's, and are left.
    pub fn properties(&mut self, is_key: bool, in_flow: bool) -> Properties<'t> {
        let mut properties = Properties::default();
        loop {
            self.skip_space();
            if !matches!(self.peek(), Some(b'&' | b'!')) || (!is_key && !in_flow && self.line_has_key()) {
                return properties;
            }
            if self.peek() == Some(b'&') {
                properties.anchor = Some(self.name());
            } else {
                properties.tag = Some(self.tag(in_flow));
            }
        }
    }

    fn tag(&mut self, in_flow: bool) -> &'t str {
        let ends = |character| is_space(character) || (in_flow && ",]}".contains(character));
        let tag = self.rest().split(ends).next().unwrap_or("");
        self.offset += tag.len();
        tag
    }

    /// Steps over the anchor and tag of a value that is otherwise empty.
    pub fn skip_properties_on_line(&mut self, in_flow: bool) {
        while self.rest().trim_start_matches(' ').starts_with(['&', '!']) {
            self.skip_space();
            if self.peek() == Some(b'!') {
                self.tag(in_flow);
            } else {
                self.name();
            }
        }
    }

    /// Reads `*name`, unless it is the first key of a mapping that starts here.
    pub fn alias(&mut self, is_key: bool) -> Option<&'t str> {
        if self.peek() != Some(b'*') {
            return None;
        }
        let before = self.offset;
        let name = self.name();
        if !is_key && self.rest().trim_start_matches(' ').starts_with(':') {
            self.offset = before;
            return None;
        }
        Some(name)
    }

    fn name(&mut self) -> &'t str {
        let rest = &self.rest()[1..];
        let length =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
        self.offset += 1 + length;
        &rest[..length]
    }

    fn line_has_key(&self) -> bool {
        let line = self.rest().split(is_break).next().unwrap_or("");
        let first = line.split(' ').find(|word| !word.is_empty() && !word.starts_with(['&', '!']));
        let is_plain = first.is_some_and(|word| !word.starts_with(['[', '{', '"', '\'', '|', '>', '#']));
        let code = line.split(" #").next().unwrap_or(line);
        is_plain && (code.contains(": ") || code.ends_with(':'))
    }

    /// Measures a string that the parser has just read as `value`.
    pub fn string(&mut self, value: &str) -> Range<usize> {
        let start = self.offset;
        match self.peek() {
            Some(quote @ (b'"' | b'\'')) => self.skip_quoted(quote),
            Some(b'|' | b'>') => {
                self.skip_line();
                self.skip_content(value);
            }
            _ if self.rest().starts_with(value) => self.offset += value.len(),
            _ => self.skip_content(value),
        }
        start..self.offset
    }

    /// Measures a number, boolean or null, whose spelling the parser does not pass on.
    pub fn word(&mut self) -> Range<usize> {
        if matches!(self.peek(), Some(b'"' | b'\'')) {
            return self.string("");
        }
        let start = self.offset;
        let ends = |character| is_space(character) || ",:[]{}".contains(character);
        self.offset += self.rest().find(ends).unwrap_or(self.rest().len());
        start..self.offset
    }

    /// Whether a null is written out here, rather than being the lack of a value.
    pub fn is_at_null(&self, is_key: bool, in_flow: bool) -> bool {
        ["~", "null", "Null", "NULL"].iter().filter_map(|word| self.rest().strip_prefix(word)).any(|after| {
            let next = after.trim_start_matches([' ', '\t']);
            next.is_empty()
                || next.starts_with(is_break)
                || (next.starts_with('#') && next.len() < after.len())
                || (in_flow && next.starts_with([',', ']', '}']))
                || (is_key && next.starts_with(':'))
        })
    }

    fn skip_quoted(&mut self, quote: u8) {
        let bytes = self.text.as_bytes();
        let mut at = self.offset + 1;
        while at < bytes.len() {
            let escapes = if quote == b'"' { bytes[at] == b'\\' } else { bytes[at..].starts_with(b"''") };
            if !escapes && bytes[at] == quote {
                break;
            }
            at += 1 + usize::from(escapes);
        }
        self.offset = (at + 1).min(bytes.len());
    }

    /// Folding and indentation change only white space, so all else is counted off.
    fn skip_content(&mut self, value: &str) {
        let (count, _) = count_content(value, usize::MAX);
        let (counted, length) = count_content(self.rest(), count);
        if counted == count {
            self.offset += self.rest().ceil_char_boundary(length);
        }
    }
}

/// Counts up to `most` bytes that are no white space, and tells where the last of them ends.
fn count_content(text: &str, most: usize) -> (usize, usize) {
    let (mut rest, mut count, mut end) = (text.as_bytes(), 0, 0);
    while count < most {
        rest = match rest {
            [] => break,
            [b' ' | b'\t' | b'\n' | b'\r', more @ ..]
            | [0xc2, 0x85, more @ ..]
            | [0xe2, 0x80, 0xa8 | 0xa9, more @ ..] => more,
            [_, more @ ..] => {
                count += 1;
                end = text.len() - more.len();
                more
            }
        };
    }
    (count, end)
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_space(character: char) -> bool {
    character == ' ' || character == '\t' || is_break(character)
}

fn starts_with_space(text: &str) -> bool {
    text.chars().next().is_none_or(is_space)
}
