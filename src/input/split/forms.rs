//! A recogniser for each form of text other than YAML and commands: where it starts, and where it ends.

use crate::base::among;
use crate::base::net::{self, LeadingZeros};
use crate::input::lines::{first_line, indent, is_elision, is_fence, is_sentence, starts_with_any, tails};
use crate::input::shell::prompt::{after_prompt, command_in, shows_file};
use crate::input::{Form, certificate, corefile, prototext, resolv_conf};

pub struct Recogniser {
    pub form: Form,
    /// Given the text from the first word of a line on.
    starts: fn(&str) -> bool,
    /// Whether the next line that is not blank or a comment belongs to it.
    continues: fn(&Next) -> bool,
}

struct Next<'t> {
    /// The form's text so far.
    so_far: &'t str,
    /// The text from the line's first word on, and the line alone.
    rest: &'t str,
    line: &'t str,
    is_indented: bool,
    follows_blank: bool,
    open_braces: isize,
}

pub static RESOLV_CONF: Recogniser = Recogniser {
    form: Form::ResolvConf,
    starts: |rest| resolv_conf::starts_at(rest) && !is_sentence(first_line(rest)),
    continues: continues_resolv_conf,
};

pub static LOOKUP: Recogniser = Recogniser {
    form: Form::LookupOutput,
    starts: is_lookup_line,
    continues: |next| is_lookup_line(next.rest) || opens_with(next.line, LOOKUP_DETAILS),
};

static RECOGNISERS: &[&Recogniser] = &[
    &RESOLV_CONF,
    &Recogniser { form: Form::Certificate, starts: certificate::starts_at, continues: continues_certificate },
    &Recogniser {
        form: Form::ProtoText,
        starts: prototext::starts_at,
        continues: |next| {
            is_in_braces(next)
                || next.is_indented
                || next.line.ends_with(['{', '}', '<', '>'])
                || prototext::continues_at(next.line)
        },
    },
    &Recogniser {
        form: Form::Corefile,
        starts: corefile::starts_at,
        continues: |next| is_in_braces(next) || next.line.ends_with('{') || next.line.starts_with("import "),
    },
    &Recogniser {
        form: Form::ServiceTable,
        starts: |rest| is_service_row(first_line(rest)) || is_service_heading(rest),
        continues: |next| {
            let has_address = || next.line.split_whitespace().skip(1).take(2).any(is_address);
            let is_other = || next.follows_blank || is_sentence(next.line) || recognise(next.rest).is_some();
            is_service_row(next.line) || (is_service_heading(next.so_far) && has_address() && !is_other())
        },
    },
    &Recogniser {
        form: Form::HostNetwork,
        starts: |rest| is_host_network_line(first_line(rest)),
        continues: |next| is_host_network_line(next.line) || (next.is_indented && !next.follows_blank),
    },
    &LOOKUP,
];

/// A recogniser sees this much beyond the first line, so that none can cost more than the text's length.
const LOOKAHEAD: usize = 1024;

pub fn recognise(rest: &str) -> Option<&'static Recogniser> {
    let window = window(rest);
    RECOGNISERS.iter().copied().find(|recogniser| (recogniser.starts)(window))
}

fn window(rest: &str) -> &str {
    let rest = &rest[indent(rest)..];
    &rest[..rest.floor_char_boundary(first_line(rest).len() + LOOKAHEAD)]
}

impl Recogniser {
    /// The length of the form that starts with the first line of `text`.
    pub fn extent(&self, text: &str) -> usize {
        let first = first_line(text);
        let (mut end, mut open_braces, mut follows_blank) = (first.len(), brace_balance(first), false);
        for tail in tails(text).skip(1) {
            let whole = first_line(tail);
            let line = whole.trim();
            let is_indented = indent(whole) > indent(first);
            let is_comment =
                line.starts_with('#') || (line.starts_with(';') && self.form == Form::ResolvConf);
            if is_fence(line) || after_prompt(line).is_some() || (!is_indented && self.ends_at_command(line))
            {
                break;
            }
            if line.is_empty() || (is_comment && !is_elision(line)) {
                follows_blank |= line.is_empty();
                continue;
            }
            let next = Next {
                so_far: &text[..end],
                rest: window(tail),
                line,
                is_indented,
                follows_blank,
                open_braces,
            };
            if !is_elision(line) && !(self.continues)(&next) {
                break;
            }
            (end, follows_blank) = (text.len() - tail.len() + whole.len(), false);
            open_braces += brace_balance(line);
        }
        end
    }

    fn ends_at_command(&self, line: &str) -> bool {
        let Some(typed) = command_in(line) else { return false };
        if line.starts_with('#') && matches!(self.form, Form::ResolvConf | Form::Corefile) {
            return shows_file(typed);
        }
        // `FLANNEL_MTU=1450` and `route {` would pass for commands.
        !is_host_network_line(line) && !line.ends_with(['{', '}'])
    }
}

fn brace_balance(line: &str) -> isize {
    line.bytes()
        .take_while(|&byte| byte != b'#')
        .map(|byte| isize::from(byte == b'{') - isize::from(byte == b'}'))
        .sum()
}

/// A block that was cut off never closes, so text at the margin ends it.
fn is_in_braces(next: &Next) -> bool {
    let is_other = is_sentence(next.line) || next.line.ends_with(':') || recognise(next.rest).is_some();
    next.open_braces > 0
        && (next.is_indented || next.line.ends_with(['{', '}']) || !(is_other || next.line.contains(": ")))
}

fn continues_resolv_conf(next: &Next) -> bool {
    let mut words = next.line.split_whitespace();
    let keyword = words.next().unwrap_or("");
    if is_sentence(next.line) || (next.follows_blank && starts_second_resolv_conf(next)) {
        return false;
    }
    // A misspelt line is still the file's, and its reader says what becomes of it.
    let is_stray =
        !next.follows_blank && !keyword.ends_with(':') && words.count() == 1 && !next.line.ends_with(':');
    among("nameserver search options domain sortlist lookup family", keyword)
        || resolv_conf::starts_at(next.rest)
        || (is_stray && recognise(next.rest).is_none())
}

/// A node's file and a pod's, with only a blank line between them.
fn starts_second_resolv_conf(next: &Next) -> bool {
    let paragraph = next.rest.split("\n\n").next().unwrap_or("");
    let both = [next.so_far, paragraph];
    next.so_far.len() < LOOKAHEAD
        && both.iter().all(|file| file.contains("nameserver"))
        && both.iter().any(|file| file.contains(".svc."))
}

fn continues_certificate(next: &Next) -> bool {
    let last = next.so_far.rsplit('\n').next().unwrap_or("").trim();
    if next.so_far.trim_start().starts_with("-----") {
        let is_encoded = !next.line.contains([' ', ':']) || next.line.starts_with("-----END");
        return if last.starts_with("-----END") { next.line.starts_with("-----BEGIN") } else { is_encoded };
    }
    let opening = &next.so_far[..next.so_far.floor_char_boundary(LOOKAHEAD)];
    if opening.contains("x509:") || opening.contains("valid for") {
        // The error ends with the name that was asked for, after "not".
        let after_not =
            last.rsplit_once("not ").is_some_and(|(before, _)| before.is_empty() || before.ends_with(", "));
        let ended_before = next.so_far[..next.so_far.len() - last.len()].trim_end().ends_with(" not");
        return !next.follows_blank && !after_not && !ended_before && !next.line.contains("x509:");
    }
    let parts = "DNS:|IP Address|Address:|X509v3|Subject|Issuer|Signature|subject=|issuer=|not";
    // A terminal wraps a long list of names in the middle of a word.
    let is_wrapped = !next.follows_blank
        && last.contains(", ")
        && (next.line.contains("DNS:") || next.line.contains("ss:") || !next.line.contains([' ', ':']));
    next.is_indented
        || is_wrapped
        || last.ends_with(',')
        || (opens_with(next.line, parts) && !is_sentence(next.line))
}

fn is_address(word: &str) -> bool {
    net::parse_ip(word.split('/').next().unwrap_or(word), LeadingZeros::Decimal).is_some()
        || crate::input::is_blank(word)
}

fn is_service_heading(text: &str) -> bool {
    let mut columns = text.split_whitespace().take(4);
    columns.next().is_some_and(|first| first.starts_with("NAME"))
        && columns.any(|column| among("CLUSTER-IP CLUSTER_IP", column))
}

/// Old releases print no TYPE column.
fn is_service_row(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(5).collect();
    let has_ports = line.contains("/TCP") || line.contains("/UDP");
    words.windows(2).skip(1).take(2).any(|pair| {
        let is_type = among("ClusterIP NodePort LoadBalancer ExternalName", pair[0]);
        (is_type && (is_address(pair[1]) || pair[1] == "None"))
            || (has_ports && is_address(pair[0]) && pair[1] == "<none>")
    }) && !is_sentence(line)
        && !words[0].ends_with(':')
}

fn is_host_network_line(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or(""));
    let is_interface = first.strip_suffix(':').is_some_and(|number| number.parse::<u32>().is_ok());
    (among("via dev proto", second) && (first == "default" || is_address(first)))
        || (among("inet inet6 blackhole unreachable", first)
            && is_address(second.trim_start_matches("addr:")))
        || (is_interface && (among("inet inet6", third) || (second.ends_with(':') && third.starts_with('<'))))
        || (among("UP DOWN UNKNOWN", second) && is_address(third))
        || (second.starts_with("flags=") || (second == "Link" && third.starts_with("encap")))
        || (third.starts_with("255.") || third == "0.0.0.0") && (first == "default" || is_address(first))
        || (among("Ready NotReady Ready,SchedulingDisabled", second)
            && words.any(|word| word.contains('.') && is_address(word)))
        || (first == "Destination" && second == "Gateway")
        || (first.starts_with("FLANNEL_") && first.contains('='))
}

const LOOKUP_STARTS: &str = "*** |** server|;; |; <<>>|PING |ping: |nslookup: |Non-authoritative|Trying \"";

/// Lines that say too little to start the form.
const LOOKUP_DETAILS: &str = "Address|Name:|Server:|Aliases:|Authoritative|;|--- |^C|rtt |round-trip";

/// What follows a name or a count at the start of a line.
const LOOKUP_VERBS: &str =
    " bytes from | has address | has IPv6 address | not found: |canonical name =| packets transmitted";

fn opens_with(line: &str, alternatives: &str) -> bool {
    alternatives.split('|').any(|opening| line.starts_with(opening))
}

fn is_lookup_line(rest: &str) -> bool {
    let line = first_line(rest);
    let has_address_below =
        || rest.lines().nth(1).is_some_and(|next| next.trim_start().starts_with("Address"));
    let is_record = line.split_whitespace().take(3).any(|word| word == "IN")
        && line.split_whitespace().next().is_some_and(|name| name.ends_with('.'));
    let follows_subject = |verb| line.split_once(verb).is_some_and(|(name, _)| name.split(' ').count() <= 2);
    opens_with(line, LOOKUP_STARTS)
        || (starts_with_any(line, &["Server:", "Name:"]) && has_address_below())
        || is_record
        || LOOKUP_VERBS.split('|').any(follows_subject)
}

/// A line behind a timestamp or a level, or one that calls itself an error.
pub fn is_log_line(line: &str) -> bool {
    let line = line.trim_start();
    let shape: String = line
        .chars()
        .take(10)
        .map(|character| if character.is_ascii_digit() { '0' } else { character })
        .collect();
    let levels = [
        "[INFO]", "[WARN", "[ERROR", "[FATAL]", "time=", "level=", "error", "Error", "ERROR", "Warning ",
        "plugin/",
    ];
    starts_with_any(&shape, &["0000-00-00", "0000/00/00", "E0000 ", "W0000 ", "I0000 ", "F0000 "])
        || shape.get(3..).is_some_and(|day| starts_with_any(day, &[" 00 00:", "  0 00:"]))
        || (starts_with_any(line, &levels) && line.split_whitespace().nth(2).is_some())
}
