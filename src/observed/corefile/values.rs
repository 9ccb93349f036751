//! The kinds of value that plugins take, read as Go reads them.

use super::loader::Loader;
use super::rules::INVALID_SETTING;
use crate::base::wording::{list, quote};
use crate::base::{among, names, net};
use crate::input::corefile::{Word, is_placeholder};

#[derive(Clone, Copy)]
pub enum Value {
    /// With the least and the most.
    Number(i64, i64),
    Duration,
    AtLeastSeconds(u8),
    Percentage,
    /// `[host]:port`.
    Listener,
    OneOf(&'static str),
}

impl Value {
    /// Whether `owner`, a plugin or an option, accepts the word.
    pub fn check(self, owner: &str, word: &Word, loader: &mut Loader) -> bool {
        let text = word.text();
        let Some((wanted, meant)) = self.fault(text) else { return true };
        if meant.is_none() && is_placeholder(text) {
            return true;
        }
        let fault = format!("{} takes {wanted}, not {}", quote(owner), quote(text));
        let finding = loader.refuse(&INVALID_SETTING, word.place(), &fault);
        if let Some(meant) = meant {
            finding.suggest(&meant, word.token.replace(&meant));
        }
        false
    }

    /// What is wanted instead, and what was likely meant.
    fn fault(self, text: &str) -> Option<(String, Option<String>)> {
        let number = text.parse::<i64>().ok();
        let (is_valid, wanted, meant) = match self {
            Value::Number(least, most) => {
                let wanted = match (least, most) {
                    (i64::MIN, _) => "a plain number".to_owned(),
                    (_, i64::MAX) => format!("a plain number from {least} up"),
                    _ => format!("a plain number from {least} to {most}"),
                };
                let is_valid = |number: i64| (least..=most).contains(&number);
                let meant = text.strip_suffix('s').filter(|bare| bare.parse().is_ok_and(is_valid));
                (number.is_some_and(is_valid), wanted, meant.map(str::to_owned))
            }
            Value::Duration => {
                let meant = number.filter(|&number| number > 0).map(|number| format!("{number}s"));
                (seconds(text).is_some(), "a duration with its unit".to_owned(), meant)
            }
            Value::AtLeastSeconds(least) => {
                let meant =
                    number.filter(|&number| number >= least.into()).map(|number| format!("{number}s"));
                let is_valid = seconds(text).is_some_and(|seconds| seconds >= least.into());
                (is_valid, format!("a duration of at least `{least}s`"), meant)
            }
            Value::Percentage => {
                let share = text.strip_suffix('%').and_then(|share| share.parse::<u8>().ok());
                (matches!(share, Some(10..=90)), "a share from `10%` to `90%`".to_owned(), None)
            }
            Value::Listener => {
                let meant = number.map(|port| format!(":{port}"));
                (net::split_port(text).is_some(), "`host:port` or `:port`".to_owned(), meant)
            }
            Value::OneOf(choices) => {
                let meant = names::closest(text, &mut choices.split(' ')).map(str::to_owned);
                (among(choices, text), list(choices.split(' '), "or"), meant)
            }
        };
        (!is_valid).then_some((wanted, meant))
    }
}

/// The length of a duration such as `1m30s`, to the whole second of each part.
pub fn seconds(text: &str) -> Option<u64> {
    let mut rest = text.strip_prefix('+').unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total: u64 = 0;
    loop {
        let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
        let (number, after) = rest.split_at(rest.find(|character| !is_numeric(character))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
            return None;
        }
        let tenths =
            format!("{whole}{}", fraction.get(..1).unwrap_or("0")).parse::<u32>().unwrap_or(u32::MAX);
        let milliseconds: u64 = match unit {
            "ns" | "us" | "µs" => 0,
            "ms" => 1,
            "s" => 1_000,
            "m" => 60_000,
            "h" => 3_600_000,
            _ => return None,
        };
        total = total.saturating_add(u64::from(tenths) * milliseconds / 10_000);
        if after.is_empty() {
            return Some(total);
        }
        rest = after;
    }
}
