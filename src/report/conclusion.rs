//! What the report makes of a failure in the input.

use serde::Serialize;

use crate::base::Finding;
use crate::model::Answer;

/// The likeliest cause of a failure, what it is not, and how to find out more.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Conclusion {
    /// Absent where the input speaks for no cause more than for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// Each is a sentence with the evidence.
    pub ruled_out: Vec<String>,
    /// The other causes that would fail in the same way, the likeliest first. Empty too where the
    /// input does not narrow them down.
    pub open: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextStep>,
}

/// The likeliest cause of a failure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    pub text: String,
    /// The input's own output shows it, or shows just what it is certain to do.
    pub certain: bool,
    /// Index into `diagnostics`. Absent where it is only the most usual cause of such a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnostic: Option<usize>,
}

/// The one command to run next. Words in capitals stand for the user's own names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NextStep {
    pub command: String,
    /// What its output would tell.
    pub tells: String,
}

impl Conclusion {
    pub(super) fn new(answer: Answer, reported: &[Finding]) -> Conclusion {
        let text = answer.finding.map(|position| &*reported[position].message).or(answer.guess);
        Conclusion {
            cause: text.map(|text| Cause {
                text: text.to_owned(),
                certain: answer.is_certain,
                diagnostic: answer.finding,
            }),
            ruled_out: answer.ruled_out.into_iter().map(|because| because.into_owned()).collect(),
            open: answer.open.into_iter().map(str::to_owned).collect(),
            next: answer
                .next
                .map(|probe| NextStep { command: probe.command.to_owned(), tells: probe.tells.to_owned() }),
        }
    }
}
