//! From the words between two operators to a command line.

use super::Shell;
use super::is_assignment;
use super::prompt::stands_for;
use super::variables::Assignment;
use super::words::{Item, Lexer};
use crate::base::{Token, among};
use crate::input::command::{program_name, starts_with_flag};
use crate::input::lines::is_elision;
use crate::input::{CommandLine, Excerpt};

/// Words in front of a command that do not change what it does.
const PREFIXES: &str = "sudo doas env time exec nohup command export readonly local then else do { }";
const CONDITIONS: &str = "if elif while until !";
const SUDO_OPTIONS_WITH_VALUE: &str = "-u -g -C -p";

/// Programs that carry another inside them, as in `minikube kubectl`. An installer may too.
const BUNDLES: &str = "microk8s minikube hyperkube";
const BUNDLED: &str = "kubectl kubelet kube-apiserver kube-controller-manager kube-proxy";

/// Variables of units and environment files, by how their names start, and whose flags they hold.
const FLAG_VARIABLES: &[(&str, &str)] =
    &[("KUBELET", "kubelet"), ("KUBE_API", "kube-apiserver"), ("KUBE_SERVICE", "kube-apiserver")];

impl Shell<'_> {
    /// One command, or for a line that only sets variables, one for each variable that holds flags.
    pub(super) fn commands_of(&mut self, words: &[Excerpt]) -> Vec<CommandLine> {
        let mut command = CommandLine { is_conditional: self.open_ifs > 0, ..CommandLine::default() };
        let (mut assignments, mut previous, mut start) = (Vec::new(), "", 0);
        for word in words {
            let text = word.text();
            let is_sudo_option = !previous.is_empty() && !is_assignment(previous) && text.starts_with('-');
            if is_assignment(text) {
                assignments.push(word);
            } else if among(CONDITIONS, text) {
                command.failure_is_handled = true;
                self.open_ifs += usize::from(text == "if");
            } else if text == "fi" {
                self.open_ifs = self.open_ifs.saturating_sub(1);
            } else if !among(PREFIXES, text) && !is_sudo_option && !among(SUDO_OPTIONS_WITH_VALUE, previous) {
                break;
            }
            previous = text;
            start += 1;
        }
        let arguments = self.unbundled(&words[start..]);
        let is_export = words[..start].iter().any(|word| word.text() == "export");
        if is_export && arguments.first().is_none_or(|first| !starts_with_flag(first.text())) {
            // Names and assignments may be mixed.
            assignments.extend(arguments.iter().filter(|word| is_assignment(word.text())));
            let commands = self.assign(&assignments, &[], true);
            for name in arguments {
                self.variables.export(name.text());
            }
            return commands;
        }
        if !assignments.is_empty() && arguments.first().is_none_or(|first| starts_with_flag(first.text())) {
            return self.assign(&assignments, arguments, is_export);
        }
        if arguments.is_empty() {
            return Vec::new();
        }
        if arguments[0].text() == "unset" {
            for name in &arguments[1..] {
                self.variables.unset(name.text());
            }
        }
        self.variables.pass_to(&mut command);
        for word in assignments {
            let token = token_of(word, &mut command);
            command.environment.push(token);
        }
        add_words(arguments, &mut command);
        command.is_cluster_program = self.vocabulary.is_cluster_program(command.program());
        vec![command]
    }

    /// `unquoted` are the flags that follow the last assignment, which an environment file allows.
    fn assign(
        &mut self,
        assignments: &[&Excerpt],
        unquoted: &[Excerpt],
        is_export: bool,
    ) -> Vec<CommandLine> {
        let mut commands = Vec::new();
        for (index, &word) in assignments.iter().enumerate() {
            let (name, value) = word.text().split_once('=').unwrap_or_default();
            self.variables.set(name, Assignment::new(word, value));
            if is_export {
                self.variables.export(name);
            }
            let mut command = CommandLine { is_partial: true, ..CommandLine::default() };
            if starts_with_flag(value) && !name.starts_with("INSTALL_") {
                let program = FLAG_VARIABLES.iter().find(|(prefix, _)| name.starts_with(prefix));
                command.words.extend(program.map(|(_, program)| Token::new(program, word.token(name).place)));
                add_words(&self.words_in(word, value), &mut command);
                add_words(if index + 1 == assignments.len() { unquoted } else { &[] }, &mut command);
                command.is_cluster_program = program.is_some();
            } else {
                let token = token_of(word, &mut command);
                command.environment.push(token);
            }
            commands.push(command);
        }
        commands
    }

    /// The bundle may itself be an argument, of `docker run` for one.
    fn unbundled<'w>(&self, words: &'w [Excerpt]) -> &'w [Excerpt] {
        let is_bundle = |word: &str| self.vocabulary.is_installer(word) || among(BUNDLES, program_name(word));
        let is_bundled = |pair: &[Excerpt]| among(BUNDLED, pair[1].text()) && is_bundle(pair[0].text());
        words.windows(2).position(is_bundled).map_or(words, |bundle| &words[bundle + 1..])
    }

    fn words_in(&self, word: &Excerpt, value: &str) -> Vec<Excerpt> {
        let mut lexer = Lexer::new(word, value);
        let mut words = Vec::new();
        while let Some(Item::Word(word)) = lexer.next(&self.variables) {
            words.push(word);
        }
        words
    }
}

fn add_words(words: &[Excerpt], command: &mut CommandLine) {
    for word in words {
        let mut token = token_of(word, command);
        let text = word.text();
        let is_value =
            command.words.last().is_some_and(|last| last.text.starts_with("--") && !last.text.contains('='));
        let holds_flags = ["ARGS", "OPT", "FLAGS", "@"].iter().any(|sign| text.contains(sign));
        let is_unknown =
            (text.starts_with("{{") && (!is_value || holds_flags)) || (text != "--" && is_elision(text));
        command.is_partial |= is_unknown || (command.words.is_empty() && text.starts_with('-'));
        if command.words.is_empty()
            && let Some(program) = stands_for(text)
        {
            token.text = program.to_owned();
        }
        command.words.push(token);
    }
}

/// Also notes where the value stands, if the token cannot tell.
fn token_of(word: &Excerpt, command: &mut CommandLine) -> Token {
    let token = word.token(word.text());
    if !token.is_verbatim()
        && let Some((_, value)) = word.text().split_once('=')
    {
        command.quoted_values.push(word.token(value));
    }
    token
}
