//! What a command tells of the text below it.

use std::rc::Rc;

use crate::base::among;
use crate::input::command::program_name;
use crate::input::host;
use crate::input::shell::prompt::VIEWERS;
use crate::input::{CommandLine, Provenance};

/// Programs that print only some lines of what they are given.
const FILTERS: &str = "grep egrep rg head tail sed awk";
const LONGEST_PATH: usize = 256;

/// The origin of a pipeline's output. `outer` is that of the text in which it was typed.
pub fn of_output(pipeline: &[Rc<CommandLine>], outer: &Provenance, in_pod: bool) -> Provenance {
    let Some(first) = pipeline.first() else { return outer.clone() };
    // `grep -v '^#'` is how people leave out comments.
    let filters = |command: &Rc<CommandLine>| command.runs(FILTERS) && command.flag("-v").is_none();
    let in_pod = in_pod || enters_pod(first);
    let host = if in_pod { None } else { host::of_output(first, outer.host.as_deref()) };
    Provenance {
        host: host.map(str::to_owned),
        command: Some(first.clone()),
        path: path_shown(first),
        is_cut: pipeline.iter().any(filters),
        filter: pipeline.iter().skip(1).rfind(|command| command.runs(FILTERS)).cloned(),
        in_pod,
        ..outer.clone()
    }
}

pub fn of_here_document(
    target: Option<&str>,
    pipeline: &[Rc<CommandLine>],
    outer: &Provenance,
) -> Provenance {
    let path = target.map(shortened).or_else(|| pipeline.iter().find_map(|command| path_shown(command)));
    let host = pipeline.last().and_then(|command| host::of_output(command, outer.host.as_deref()));
    let host = if target.is_some() { outer.host.clone() } else { host.map(str::to_owned) };
    Provenance { command: pipeline.last().cloned(), path, host, ..outer.clone() }
}

/// Every piece of the output gets a copy of the path. The end of a long one still tells what file it is.
pub fn shortened(path: &str) -> String {
    if path.len() <= LONGEST_PATH {
        return path.to_owned();
    }
    format!("…{}", &path[path.floor_char_boundary(path.len() - LONGEST_PATH)..])
}

fn path_shown(command: &CommandLine) -> Option<String> {
    if command.program() == "openssl" {
        return Some(shortened(&command.value("-in")?.text));
    }
    let after_viewer = command.all_words().rev().take_while(|word| !among(VIEWERS, program_name(word)));
    let mut paths = after_viewer.filter(|word| !word.starts_with('-') && word.contains(['/', '.']));
    let last = shortened(paths.next()?);
    // Nothing shows where one file ends and the next starts.
    let shows_several = command.program() == "cat" && paths.next().is_some();
    (!shows_several && (command.runs(VIEWERS) || command.program() == "talosctl")).then_some(last)
}

pub fn enters_pod(command: &CommandLine) -> bool {
    let on_node = command.all_words().any(|word| word.starts_with("node/"));
    among("kubectl crictl", command.program()) && command.runs("exec run rsh debug attach") && !on_node
}

pub fn opens_shell(command: &CommandLine) -> bool {
    command.all_words().next_back().is_some_and(|last| among("sh bash ash zsh", program_name(last)))
}
