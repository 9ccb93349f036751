//! Strict JSON, for IAM policies. The YAML reader would let through what kOps refuses.

pub const MAX_DEPTH: usize = 64;

/// Strings keep their escapes, since only plain words are ever compared.
pub enum Json<'t> {
    Null,
    NumberOrBool,
    String(&'t str),
    List(Vec<Json<'t>>),
    Object(Vec<(&'t str, Json<'t>)>),
    /// Stands for a whole text that nests deeper than `MAX_DEPTH`.
    TooDeep,
}

pub fn parse(text: &str) -> Option<Json<'_>> {
    let mut reader = Reader { rest: text, is_too_deep: false };
    let value = reader.value(0);
    if reader.is_too_deep {
        return Some(Json::TooDeep);
    }
    if reader.rest.trim_ascii().is_empty() { value } else { None }
}

struct Reader<'t> {
    rest: &'t str,
    is_too_deep: bool,
}

impl<'t> Reader<'t> {
    fn value(&mut self, depth: usize) -> Option<Json<'t>> {
        if depth > MAX_DEPTH {
            self.is_too_deep = true;
            return None;
        }
        if self.take("[") {
            let mut items = Vec::new();
            while self.has_next("]", items.is_empty())? {
                items.push(self.value(depth + 1)?);
            }
            return Some(Json::List(items));
        }
        if self.take("{") {
            let mut members = Vec::new();
            while self.has_next("}", members.is_empty())? {
                let key = self.string()?;
                if !self.take(":") {
                    return None;
                }
                members.push((key, self.value(depth + 1)?));
            }
            return Some(Json::Object(members));
        }
        if self.rest.starts_with('"') { self.string().map(Json::String) } else { self.word() }
    }

    /// Whether another member follows. `None` if neither that nor the end does.
    fn has_next(&mut self, end: &str, is_first: bool) -> Option<bool> {
        if self.take(end) { Some(false) } else { (is_first || self.take(",")).then_some(true) }
    }

    fn string(&mut self) -> Option<&'t str> {
        self.take("\"").then_some(())?;
        let mut bytes = self.rest.bytes().enumerate();
        loop {
            match bytes.next()? {
                (end, b'"') => {
                    let content = &self.rest[..end];
                    self.rest = &self.rest[end + 1..];
                    return Some(content);
                }
                (_, b'\\') => {
                    bytes.next().filter(|(_, escape)| b"\"\\/bfnrtu".contains(escape))?;
                }
                (_, ..b' ') => return None,
                _ => {}
            }
        }
    }

    fn word(&mut self) -> Option<Json<'t>> {
        let end = self.rest.find([',', ']', '}']).unwrap_or(self.rest.len());
        let word = self.rest[..end].trim_ascii();
        self.rest = &self.rest[end..];
        let is_number = word.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit())
            && word.parse::<f64>().is_ok();
        match word {
            "null" => Some(Json::Null),
            _ => (is_number || matches!(word, "true" | "false")).then_some(Json::NumberOrBool),
        }
    }

    fn take(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::{Json, parse};

    #[test]
    fn refuses_what_yaml_would_take() {
        assert!(parse(r#" [{"a": ["é\"", -1.5e3, true, null], "b": {}}] "#).is_some());
        for text in ["", "[1,]", "[{a: 1}]", "['a']", "[1] x", "[1 2]", "{\"a\" 1}", "[\"a\nb\"]"] {
            assert!(parse(text).is_none(), "{text}");
        }
        assert!(matches!(parse(&"[".repeat(999)), Some(Json::TooDeep)));
    }
}
