//! Tells the lines that someone typed from those that were printed.

use super::variables::is_assignment;
use crate::base::among;
use crate::input::Vocabulary;
use crate::input::command::{program_name, starts_with_flag};
use crate::input::lines::{is_sentence, starts_with_any};

/// Programs that print a file.
pub const VIEWERS: &str = "cat less more bat head tail grep egrep rg sed awk yq jq vi vim nano tee";

/// Other names under which a program is run.
const ALIASES: &[(&str, &str)] = &[
    ("kubectl", "k kc oc microk8s.kubectl kubectl.exe kubectl.sh KUBECTL"),
    ("kubelet", "kubelet-wrapper kubelet.exe"),
];

const KUBECTLS: &str = "kubectl microk8s minikube";
const KUBECTL_VERBS: &str = "get describe exec run create delete apply edit logs label annotate patch";

/// Others that turn up with no prompt in front.
const OTHER_PROGRAMS: &str = "nslookup dig ping ping6 host getent ip ifconfig route netstat resolvectl curl \
    wget openssl ps pgrep systemctl journalctl docker crictl helm bazel ansible-playbook ssh sh bash echo printf ls \
    cd set history install.sh";

/// Keys of a systemd unit whose values are shell words.
const UNIT_KEYS: &[&str] = &["ExecStart=-", "ExecStart=", "Environment="];

const ARROWS: [char; 4] = ['➜', '❯', '›', 'λ'];

const WORDS_IN_PROMPT: usize = 8;

/// The command on a line, without its prompt, if the line is one.
pub fn command_in<'t>(line: &'t str, vocabulary: &Vocabulary) -> Option<&'t str> {
    let line = line.trim_start();
    after_prompt(line, vocabulary).or_else(|| without_prompt(line, vocabulary))
}

/// The command on a trimmed line that has no prompt, or a doubtful one.
pub fn without_prompt<'t>(line: &'t str, vocabulary: &Vocabulary) -> Option<&'t str> {
    if let Some(value) = unit_command(line) {
        return Some(value);
    }
    let typed = without_weak_prompt(line);
    if looks_like_command(typed, vocabulary) { Some(typed) } else { None }
}

/// The shell words in a line of a systemd unit.
pub fn unit_command(line: &str) -> Option<&str> {
    UNIT_KEYS.iter().find_map(|key| line.strip_prefix(key))
}

/// `#` is a comment as often as a prompt, and a number is one only in a shell's history.
fn without_weak_prompt(line: &str) -> &str {
    let after_number = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let typed = line
        .strip_prefix('#')
        .or(line.strip_prefix('$').filter(|rest| !rest.starts_with('{')))
        .or(after_number.strip_prefix("  "))
        .unwrap_or(line)
        .trim_start();
    // Flags and variables that are commented out were never typed.
    let is_setting = starts_with_flag(typed) || (is_assignment(typed) && !typed.contains(" sh"));
    if line.starts_with('#') && is_setting { line } else { typed }
}

/// What follows a prompt that cannot be anything else.
pub fn after_prompt<'t>(line: &'t str, vocabulary: &Vocabulary) -> Option<&'t str> {
    let line = line.trim_start();
    let Some(after) = line.strip_prefix(ARROWS) else { return after_sign(line) };
    // A directory and a branch may stand between the arrow and the command.
    let mut starts = after.match_indices(' ').take(WORDS_IN_PROMPT).map(|(at, _)| after[at..].trim_start());
    Some(starts.find(|typed| looks_like_command(typed, vocabulary)).unwrap_or(after.trim_start()))
}

pub fn has_prompt(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(ARROWS) || after_sign(line).is_some()
}

fn after_sign(line: &str) -> Option<&str> {
    if line.starts_with("PS ") {
        return line.split_once("> ").map(|(_, typed)| typed);
    }
    let sign = line.bytes().position(|byte| b"$#%".contains(&byte))?;
    let (head, typed) = (&line[..sign], &line[sign + 1..]);
    let is_spaced = typed.is_empty() || typed.starts_with(' ');
    let is_one_word = !head.trim_end().contains(' ');
    let is_prompt = match line.as_bytes()[sign] {
        _ if head.contains(": ") || head.contains(['=', '"', '`', ',']) || head.starts_with('-') => false,
        // `{#` opens a comment of Jinja's.
        _ if head.ends_with('{') => false,
        _ if head.split_whitespace().count() > 4 || is_sentence(head) => false,
        _ if head.trim_end().ends_with(']') && head.starts_with(['[', '(']) => {
            is_spaced || head.contains('@')
        }
        _ if head.contains('@') => is_spaced || head.contains([':', '~']),
        _ if head.starts_with(['/', '~']) || head.contains(":~") => is_spaced,
        b'$' => is_spaced && is_one_word,
        b'#' => is_spaced && !head.is_empty() && !head.contains(' ') && !head.ends_with(':'),
        _ => is_spaced && head.is_empty(),
    };
    is_prompt.then(|| typed.trim_start())
}

/// Whether text with no prompt is a command: a known program with arguments that no sentence has.
fn looks_like_command(text: &str, vocabulary: &Vocabulary) -> bool {
    if among("fi done", text.trim_end()) {
        return true;
    }
    if starts_with_any(text, &["if ", "for ", "while "]) {
        return text.contains("; then") || text.contains("; do");
    }
    let is_variable =
        is_assignment(text) && !text.split('=').next().unwrap_or("").contains(char::is_lowercase);
    if is_variable || (text.starts_with("export ") && text.contains('=')) {
        return true;
    }
    let is_prefix = |word: &&str| among("sudo -E time exec env", word);
    let mut words = text.split_whitespace().skip_while(is_prefix);
    let Some(first) = words.next() else { return false };
    if is_sentence(text) {
        return false;
    }
    let program = stands_for(first).unwrap_or(program_name(first));
    let is_known = vocabulary.is_cluster_program(program)
        || [VIEWERS, KUBECTLS, OTHER_PROGRAMS].iter().any(|list| among(list, program));
    let arguments: Vec<&str> = words.collect();
    let is_typed = match arguments[..] {
        ["kubectl", ..] => true,
        [verb, ..] if among(KUBECTLS, program) && among(KUBECTL_VERBS, verb) => true,
        [text, ..] if among("echo printf", program) && text.starts_with(['"', '\'']) => true,
        [role] if among("init server agent", role) => true,
        ["start"] | ["create", "cluster"] | ["cluster", "create"] | ["cluster", "create", _]
            if vocabulary.is_installer(program) =>
        {
            true
        }
        [] | [_] | [_, _] if among("nslookup dig ping ip ps ifconfig resolvectl", program) => true,
        _ => arguments.iter().any(|word| is_technical(word)),
    };
    starts_with_flag(first)
        || text.starts_with("sudo ")
        || (is_known && is_typed && (!text.trim_end().ends_with(':') || text.contains(['"', '\''])))
}

/// A flag, a path, a variable or an operator.
fn is_technical(word: &str) -> bool {
    matches!(word, "`" | "^")
        || word.starts_with(['-', '<', '\\', '|', '$', '–', '—'])
        || word.trim_end_matches('.').contains(['/', '.'])
}

/// Whether a command prints a file or an object, which a comment would hardly suggest.
pub fn shows_file(typed: &str) -> bool {
    typed.split_whitespace().any(|word| among(VIEWERS, word) || word.starts_with("-o"))
}

/// The program behind an alias, a wrapper script or a variable that is named after it.
pub fn stands_for(word: &str) -> Option<&'static str> {
    let name = program_name(word).trim_matches(['$', '{', '}', '"']);
    ALIASES.iter().find(|(_, aliases)| among(aliases, name)).map(|(program, _)| *program)
}
