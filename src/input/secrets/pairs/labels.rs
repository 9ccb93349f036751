//! A `value` whose name stands beside it, as in an entry of `env`.

use super::Scan;
use crate::input::secrets::names::{Name, classify};
use crate::input::secrets::values::secret_under;

/// How many lines below a `name` its `value` may stand.
const LABEL_REACH: usize = 4;

impl<'t> Scan<'_, 't> {
    pub(super) fn read_label(&mut self, after: &'t str) {
        let label = classify(self.word(operand(after)));
        self.label = Some((label, self.number));
        let opens_item = self.line.trim_ascii_start().starts_with(['-', '{']);
        if let Some((value, number)) = self.unlabelled.take()
            && number + 1 == self.number
            && !opens_item
            && let Some(what) = secret_under(label, value)
        {
            self.found.add(value, what);
            self.label = None;
        }
    }

    pub(super) fn read_labelled(&mut self, after: &'t str) {
        if !after.trim_start_matches(['\\', '"', ' ']).starts_with([':', '=']) {
            return;
        }
        let text = operand(after);
        let opens_item = self.line.trim_ascii_start().starts_with("- value");
        match self.label.take() {
            Some((kind @ (Name::Secret(_) | Name::Doubtful), number))
                if self.number <= number + LABEL_REACH && !opens_item =>
            {
                self.literal(kind, text, self.word(text));
            }
            _ if opens_item => self.unlabelled = Some((self.word(text), self.number)),
            _ => {}
        }
    }
}

/// What follows a name, its closing quote, and any `:` or `=`.
fn operand(after: &str) -> &str {
    let spaced = after.trim_start_matches(['\\', '"', '\'']).trim_ascii_start();
    spaced.strip_prefix([':', '=']).unwrap_or(spaced).trim_ascii_start()
}
