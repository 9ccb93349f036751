use indoc::indoc;

use super::read_files;
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Replacement, Rule, Severity, Span, Token, names};
use crate::input::is_blank;
use crate::input::resolv_conf::{Line, OPTIONS, SEARCH};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/stray-text",
    title: "Stray text reaches the pods",
    severity: Severity::Warning,
    summary: "A comment, comma, quote or carriage return becomes part of a pod's settings.",
    explanation: indoc! {"
        A resolv.conf has no comments at the end of a line, no quoting and no separator but space.
        The kubelet passes each word on unchecked. Junk search domains cost queries on every lookup,
        and one that cannot be sent makes glibc drop those after it.
    "},
    faulty: Example::of("search corp.example.com # office\nnameserver 192.0.2.53\n"),
    sound: Example::of("search corp.example.com\nnameserver 192.0.2.53\n"),
    upstream: "kubelet: `parseResolvConf` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for (node, file) in read_files(model) {
        for line in &file.lines {
            if let Some(span) = line.lone_return {
                let message = "A lone carriage return does not end a line for the kubelet, so what \
                               follows is read as more words of this one.";
                findings.add(&RULE, span.into(), message).help("Save the file with line feeds.");
            }
        }
        let search =
            if node.kubelet.search_override.is_some() { None } else { file.lines_of(SEARCH).next_back() };
        let lines = search.into_iter().chain(file.lines_of(OPTIONS));
        lines.filter(|line| line.lone_return.is_none()).for_each(|line| check_line(line, findings));
    }
}

fn check_line(line: &Line, findings: &mut Findings) {
    let (settings, comment) = line.split_at_comment();
    let role = if line.keyword.text == SEARCH { "search domain" } else { "option" };
    settings.iter().for_each(|word| check_word(word, role, findings));

    let (Some(first), Some(last)) = (comment.first(), comment.last()) else { return };
    let words = list(comment.iter().map(|word| &word.text), "and");
    let message = format!("A comment cannot follow on this line, so the kubelet takes {words} for {role}s.");
    let span =
        Span { start: settings.last().unwrap_or(&line.keyword).place.span.end, end: last.place.span.end };
    findings
        .add(&RULE, first.place.span.to(last.place.span).into(), message)
        .help("Move the comment to a line of its own.")
        .fix("Remove the comment", &[Some(Replacement { span, text: String::new() })]);
}

fn check_word(word: &Token, role: &str, findings: &mut Findings) {
    const STRAY: [char; 5] = [',', '"', '\'', '#', ';'];
    let name = names::without_root(&word.text);
    let fault = match word.text.chars().find(|character| STRAY.contains(character)) {
        _ if is_blank(&word.text) || name.is_empty() => return,
        Some(stray) => format!("`{stray}` has no special meaning here"),
        None if name.split('.').any(|label| label.is_empty() || label.len() > 63) => {
            "a label is empty or over 63 characters long".to_owned()
        }
        None => return,
    };
    let message = format!("The kubelet passes {} on as it is, as one {role}: {fault}.", quote(&word.text));
    let before_comment = word.text.split('#').next().unwrap_or("");
    let parts =
        before_comment.split(STRAY).map(|part| part.trim_matches('.')).filter(|part| !part.is_empty());
    let mended = parts.collect::<Vec<_>>().join(" ");
    let edit = (mended != name).then(|| Replacement { span: word.place.span, text: mended.clone() });
    findings
        .add(&RULE, word.place.clone(), message)
        .help("Write plain words, with only spaces between them.")
        .fix(format!("Write {}", quote(&mended)), &[edit]);
}
