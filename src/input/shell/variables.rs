//! The variables that a script or session has set, and which of them it has exported.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::base::Token;
use crate::input::limits::MAX_EXPANDED_BYTES;
use crate::input::{CommandLine, Excerpt};

/// How many more bytes of variables may be copied into commands. All shells of a request share it.
#[derive(Clone)]
pub struct ExpansionBudget(Rc<Cell<Option<usize>>>);

impl Default for ExpansionBudget {
    fn default() -> Self {
        ExpansionBudget(Rc::new(Cell::new(Some(MAX_EXPANDED_BYTES))))
    }
}

impl ExpansionBudget {
    /// Tells whether there was enough.
    fn spend(&self, bytes: usize) -> bool {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(bytes)));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get().is_none()
    }
}

pub struct Variables {
    assigned: BTreeMap<String, Assignment>,
    exported: BTreeSet<String>,
    pub budget: ExpansionBudget,
}

pub struct Assignment {
    /// `NAME=value`.
    word: Token,
    /// The value with its own place, where quotes hide that.
    quoted_value: Option<Token>,
    /// The value is one word, and no flag, so it can be filled in.
    is_plain: bool,
}

impl Assignment {
    /// `value` is the part of `word` after its `=`.
    pub fn new(word: &Excerpt, value: &str) -> Self {
        let token = word.token(word.text());
        Assignment {
            quoted_value: if token.is_verbatim() { None } else { Some(word.token(value)) },
            is_plain: !value.is_empty() && !value.starts_with('-') && !value.contains(char::is_whitespace),
            word: token,
        }
    }
}

impl Variables {
    pub fn new(budget: ExpansionBudget) -> Self {
        Variables { assigned: BTreeMap::new(), exported: BTreeSet::new(), budget }
    }

    pub fn set(&mut self, name: &str, assignment: Assignment) {
        self.assigned.insert(name.to_owned(), assignment);
    }

    pub fn export(&mut self, name: &str) {
        if self.assigned.contains_key(name) {
            self.exported.insert(name.to_owned());
        }
    }

    pub fn unset(&mut self, name: &str) {
        self.assigned.remove(name);
        self.exported.remove(name);
    }

    /// The value of an expansion, or else the expansion in the braces that make it a blank.
    pub fn expand(&self, spelt: &str) -> String {
        let name = spelt.trim_matches(['$', '{', '}']);
        if let Some(assignment) = self.assigned.get(name)
            && assignment.is_plain
            && self.budget.spend(assignment.word.text.len())
        {
            return assignment.word.text[name.len() + 1..].to_owned();
        }
        format!("{{{{{spelt}}}}}")
    }

    /// Gives a command the exported variables, in the order in which they were set.
    pub fn pass_to(&self, command: &mut CommandLine) {
        for assignment in self.exported.iter().filter_map(|name| self.assigned.get(name)) {
            if !self.budget.spend(size_of::<Token>() + assignment.word.text.len()) {
                break;
            }
            command.environment.push(assignment.word.clone());
            command.quoted_values.extend(assignment.quoted_value.clone());
        }
        command.environment.sort_unstable_by_key(|word| word.place.span.start);
        command.quoted_values.sort_unstable_by_key(|value| value.place.span.start);
    }
}

pub fn is_assignment(word: &str) -> bool {
    let name = word.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    name > 0 && word[name..].starts_with('=')
}
