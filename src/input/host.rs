//! Which machine a stretch of a terminal is from, as its prompts, commands and headings tell.

use crate::base::among;
use crate::input::CommandLine;

const SSH_FLAGS_WITH_VALUE: &[&str] =
    &["-b", "-c", "-D", "-E", "-F", "-i", "-J", "-L", "-l", "-m", "-o", "-p", "-R", "-S", "-W"];
const EXEC_FLAGS_WITH_VALUE: &[&str] =
    &["-e", "--env", "-u", "--user", "-w", "--workdir", "--zone", "--project", "-c", "--command"];

/// Programs whose output comes from the API server, wherever they are typed.
const API_CLIENTS: &str = "kubectl helm";

/// Directories that a relative path may start with, and that are named after no machine.
const SYSTEM_DIRECTORIES: &str = "etc var run usr opt lib tmp home root mnt host systemd kubernetes kubelet \
    rancher resolve manifests config configs conf";

/// The longest DNS name.
const LONGEST_NAME: usize = 253;

/// The host in `root@w1:~#`, `[root@w1 ~]#`, `w1:~ #` or `w1 ~ #`.
pub fn of_prompt(prompt: &str) -> Option<&str> {
    let is_end = |character: char| !is_name_character(character);
    if let Some((_, after_user)) = prompt.split_once('@') {
        return named(after_user.split(is_end).next()?);
    }
    let (name, directory) = prompt.split_once([':', ' '])?;
    if directory.starts_with(['~', '/']) { named(name) } else { None }
}

/// The host that a command's output describes, if it is typed at `typed_at`.
pub fn of_output<'c>(command: &'c CommandLine, typed_at: Option<&'c str>) -> Option<&'c str> {
    if is_remote(command) {
        return target(command);
    }
    if among(API_CLIENTS, command.program()) { None } else { typed_at }
}

/// Whether a command runs on, or asks, another machine, which it need not name.
pub fn is_remote(command: &CommandLine) -> bool {
    among("ssh talosctl ansible", command.program()) || target(command).is_some()
}

/// Whether the lines below a remote command are typed at that machine.
pub fn logs_in(command: &CommandLine) -> bool {
    let last = command.words.last().map_or("", |word| &word.text);
    let is_bare_ssh = command.program() == "ssh" && command.operands(SSH_FLAGS_WITH_VALUE).len() == 1;
    is_bare_ssh || (is_remote(command) && among("ssh sh bash /bin/sh /bin/bash", last))
}

/// The machine that a command names to run on or to ask.
fn target(command: &CommandLine) -> Option<&str> {
    let word = match command.program() {
        "ssh" => command.operands(SSH_FLAGS_WITH_VALUE).first()?.text.rsplit('@').next()?,
        "talosctl" => flag_value(command, &["-n", "--nodes"])?,
        "kubectl" => node_asked(command)?,
        "minikube" if command.words.iter().any(|word| word.text == "ssh") => {
            flag_value(command, &["-n", "--node"]).unwrap_or("minikube")
        }
        "docker" | "podman" | "nerdctl" | "lxc" | "incus" | "multipass" => {
            operand_after(command, "exec", EXEC_FLAGS_WITH_VALUE)?
        }
        "vagrant" | "gcloud" => operand_after(command, "ssh", EXEC_FLAGS_WITH_VALUE)?.rsplit('@').next()?,
        _ => return None,
    };
    named(word)
}

fn node_asked(command: &CommandLine) -> Option<&str> {
    for word in &command.words {
        if let Some((_, path)) = word.text.split_once("/nodes/") {
            return path.split('/').next();
        }
        if let Some(("node" | "nodes" | "no", name)) = word.text.split_once('/') {
            return Some(name);
        }
    }
    operand_after(command, "node-shell", &[])
}

fn operand_after<'c>(command: &'c CommandLine, verb: &str, with_value: &[&str]) -> Option<&'c str> {
    let operands = command.operands(with_value);
    let position = operands.iter().position(|word| word.text == verb)?;
    Some(&operands.get(position + 1)?.text)
}

fn flag_value<'c>(command: &'c CommandLine, names: &[&str]) -> Option<&'c str> {
    for (index, word) in command.words.iter().enumerate() {
        match word.text.split_once('=') {
            Some((name, value)) if names.contains(&name) => return Some(value),
            None if names.contains(&word.text.as_str()) => return Some(&command.words.get(index + 1)?.text),
            _ => {}
        }
    }
    None
}

/// A line that a tool prints above each file or each machine's output.
#[derive(Clone, Copy)]
pub struct Heading<'t> {
    pub host: Option<&'t str>,
    pub path: Option<&'t str>,
}

/// `==> w1/resolv.conf <==` from `head` or `tail`, or Ansible's `w1 | CHANGED | rc=0 >>`.
pub fn heading(line: &str) -> Option<Heading<'_>> {
    if let Some(after_arrow) = line.strip_prefix("==> ") {
        let name = after_arrow.strip_suffix(" <==")?;
        if !name.contains(['/', '.']) {
            return Some(Heading { host: named(name), path: None });
        }
        return Some(Heading { host: of_path(name), path: Some(name) });
    }
    let (host, status) = line.split_once(' ')?;
    let status = status.strip_prefix("| ")?.split(' ').next()?;
    if among("CHANGED SUCCESS", status) && !line.ends_with('{') {
        return Some(Heading { host: Some(named(host)?), path: None });
    }
    None
}

/// Files gathered from several machines lie in a directory for each: `nodes/w1/etc/resolv.conf`.
fn of_path(path: &str) -> Option<&str> {
    let (directories, _) = path.rsplit_once('/')?;
    if path.starts_with('/') {
        return None;
    }
    named(directories.split('/').take_while(|name| !among(SYSTEM_DIRECTORIES, name)).last()?)
}

fn named(word: &str) -> Option<&str> {
    let is_name = word.starts_with(|first: char| first.is_ascii_alphanumeric())
        && word.len() <= LONGEST_NAME
        && word.chars().all(is_name_character);
    if is_name { Some(word) } else { None }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '.' | '_')
}

#[cfg(test)]
mod tests {
    use crate::base::Findings;
    use crate::input::{Form, read};
    use crate::request::File;
    use crate::vocabulary::vocabulary;

    /// The host of each resolv.conf, where `FILE` stands for one.
    fn hosts(paste: &str) -> Vec<Option<String>> {
        let text = paste.replace("FILE", "nameserver 192.0.2.1");
        let (_, pieces) = read(&[File::new("paste", &text)], &vocabulary(), &mut Findings::default());
        let files = pieces.iter().filter(|piece| piece.text_of(Form::ResolvConf).is_some());
        files.map(|piece| piece.from.host.clone()).collect()
    }

    #[test]
    fn a_prompt_command_or_heading_names_the_host() {
        for above in [
            "root@w1:~# cat /etc/resolv.conf",
            "[root@w1 ~]# cat /etc/resolv.conf",
            "(venv) ops@w1 ~ % cat /etc/resolv.conf",
            "w1:~ # cat /etc/resolv.conf",
            "me@laptop:~$ ssh -i key.pem ops@w1 cat /etc/resolv.conf",
            "$ ssh w1\n$ cat /etc/resolv.conf",
            "$ kubectl debug node/w1 -it --image=busybox -- cat /host/etc/resolv.conf",
            "$ kubectl get --raw /api/v1/nodes/w1/proxy/configz",
            "$ talosctl -n w1 read /etc/resolv.conf",
            "$ docker exec -it w1 cat /etc/resolv.conf",
            "$ minikube ssh -n w1 cat /etc/resolv.conf",
            "==> w1/resolv.conf <==",
            "==> nodes/w1/etc/resolv.conf <==",
            "w1 | CHANGED | rc=0 >>",
        ] {
            assert_eq!(hosts(&format!("{above}\nFILE\n")), [Some("w1".to_owned())], "{above}");
        }
    }

    #[test]
    fn a_host_is_not_guessed() {
        for above in [
            "$ cat /etc/resolv.conf",
            "root@w1:~# kubectl exec web -- cat /etc/resolv.conf",
            "root@w1:~# ssh $node cat /etc/resolv.conf",
            "$ ssh w1\n$ exit\n$ cat /etc/resolv.conf",
            "==> /etc/resolv.conf <==",
        ] {
            assert_eq!(hosts(&format!("{above}\nFILE\n")), [None], "{above}");
        }
    }

    #[test]
    fn each_heading_starts_a_file() {
        let both = [Some("w1".to_owned()), Some("w2".to_owned())];
        assert_eq!(hosts("w1 | CHANGED | rc=0 >>\nFILE\nw2 | CHANGED | rc=0 >>\nFILE\n"), both);
        assert_eq!(hosts("==> w1/resolv.conf <==\nFILE\n\n==> w2/resolv.conf <==\nFILE\n"), both);
    }
}
