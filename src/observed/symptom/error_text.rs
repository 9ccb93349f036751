//! Tells a program's error of any form from its other output, and from what the user says about it.

use super::words::LONGEST_LINE;
use crate::base::among;
use crate::input::Form;

/// In running text, only code and what follows one of these is a program's.
const MARKS: &[&str] = &[
    "error:",
    "error while",
    "error when",
    "err=",
    "msg=",
    "failed:",
    "fatal:",
    "message=",
    "message:",
    "code=",
];

const ERROR_WORDS: &str = "error errors err erro fata fatal panic failed failure fails invalid unable cannot can't \
    couldn't must unsuccessful unsupported";

/// A component logs its flags at these levels, `--fail-swap-on` among them.
const CALM_LEVELS: &[&str] = &["[info]", "level=info", "level=debug", "info["];

/// A healthy node cache logs the first at every start, and the kubelet the second as a pod starts or ends.
const HARMLESS: &[&str] = &["corefile.base", "on the status hook"];

/// The error in a trimmed line, if it holds one.
pub fn error_in(line: &str, form: Form) -> Option<&str> {
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let lower = line.to_ascii_lowercase();
    let mark = MARKS.iter().filter_map(|mark| lower.find(mark)).min();
    if form == Form::Prose && mark.is_none() {
        let mut quotations = line.split('`').skip(1).step_by(2).filter(|code| code.matches(' ').count() > 4);
        return quotations.find_map(|code| error_in(code, Form::LogLine));
    }
    let start = if form == Form::Prose { mark? } else { 0 };
    let has_level = |level: char| {
        let is_level =
            |word: &str| word.len() == 5 && word.starts_with(level) && word[1..].parse::<u16>().is_ok();
        line.split_whitespace().any(is_level)
    };
    if has_level('I') || CALM_LEVELS.iter().chain(HARMLESS).any(|words| lower.contains(words)) {
        return None;
    }
    let mut words =
        lower.split(|character: char| !character.is_ascii_alphanumeric() && !"'-_".contains(character));
    let is_error = has_level('E') || has_level('F') || words.any(|word| among(ERROR_WORDS, word));
    is_error.then_some(&line[start..])
}
