use indoc::indoc;

use super::read_files;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Rule, Set, Severity, Token, names};
use crate::input::resolv_conf::{Line, NAMESERVER, OPTIONS, SEARCH};
use crate::observed::resolv_file::ResolvFile;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/ignored-setting",
    title: "The kubelet skips a setting",
    severity: Severity::Warning,
    summary: "The kubelet silently skips a part of the node's resolv.conf.",
    explanation: indoc! {"
        It knows only `nameserver`, `search` and `options`, in lower case and with no byte order mark
        in front. It takes one address from each `nameserver` line, and only the last `search` line.
        It does not know `domain`, which the node's own resolver does, so a short name can work on
        the node and fail in its pods.
    "},
    faulty: Example::of("search a.example.com\nsearch b.example.com\nnameserver 192.0.2.53\n"),
    sound: Example::of("search a.example.com b.example.com\nnameserver 192.0.2.53\n"),
    upstream: "kubelet: `parseResolvConf` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for (node, file) in read_files(model) {
        if let Some(line) = file.hidden_line.as_ref().filter(|line| is_known(&line.keyword.text)) {
            let message =
                format!("A byte order mark hides this `{}` line from the kubelet.", line.keyword.text);
            findings
                .add(&RULE, line.keyword.place.clone(), message)
                .help("Save the file as UTF-8 without one.");
        }
        for line in file.lines.iter().filter(|line| line.lone_return.is_none()) {
            misspelt_keyword(&line.keyword, findings);
            second_address(line, findings);
        }
        if node.kubelet.search_override.is_none() {
            lost_domains(file, findings);
        }
    }
}

fn is_known(keyword: &str) -> bool {
    [NAMESERVER, SEARCH, OPTIONS].contains(&keyword)
}

fn misspelt_keyword(keyword: &Token, findings: &mut Findings) {
    let meant = names::closest(&keyword.text, &mut [NAMESERVER, SEARCH, OPTIONS].into_iter());
    let Some(meant) = meant.filter(|meant| *meant != keyword.text) else { return };
    let message =
        format!("The kubelet does not know {}, so pods get nothing from this line.", quote(&keyword.text));
    findings
        .add(&RULE, keyword.place.clone(), message)
        .help(format!("The keyword is `{meant}`, spelt exactly so."))
        .fix(format!("Write `{meant}`"), &[keyword.replace(meant)]);
}

fn second_address(line: &Line, findings: &mut Findings) {
    let is_address = |word: &&Token| net::parse_ip(&word.text, LeadingZeros::Decimal).is_some();
    let (values, _) = line.split_at_comment();
    if line.keyword.text == NAMESERVER
        && let Some(second) = values.get(1).filter(is_address)
    {
        let message = format!(
            "Only the first address of a `nameserver` line counts, so {} is never asked.",
            quote(&second.text)
        );
        findings
            .add(&RULE, second.place.clone(), message)
            .help("Give each address a `nameserver` line of its own.");
    }
}

fn lost_domains(file: &ResolvFile, findings: &mut Findings) {
    let mut searched = Set::default();
    for search in &file.lists.searches {
        searched.insert(names::canonical(&search.value));
    }
    let last = file.lines_of(SEARCH).next_back().map(|line| &line.keyword.place);
    for line in file.lines_of(SEARCH).chain(file.lines_of("domain")) {
        let (keyword, (values, _)) = (&line.keyword, line.split_at_comment());
        let is_domain = keyword.text != SEARCH;
        let is_replaced = last.is_some_and(|last| last.span > keyword.place.span);
        let domains = values.iter().map(|word| &word.text);
        let lost: Vec<_> = domains
            .filter(|domain| *domain != "." && !searched.contains(&names::canonical(domain)))
            .collect();
        // A `domain` that a later `search` replaces is lost to the node's own resolver as well.
        if lost.is_empty() || is_domain == is_replaced {
            continue;
        }
        let cause = if is_domain {
            "The kubelet does not know `domain`"
        } else {
            "Only the last `search` line counts"
        };
        let message = format!("{cause}, so pods do not search {}.", list(lost, "or"));
        findings
            .add(&RULE, keyword.place.clone(), message)
            .help("Put every domain that pods need on one `search` line.")
            .related(last, "The line that counts");
    }
}
