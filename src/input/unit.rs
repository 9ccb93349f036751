//! The lines of a systemd unit that hold no command. Nothing reads them, but they are listed.

use super::lines::first_line;
use super::shell::prompt::unit_command;
use super::{Form, Recogniser};

const SETTINGS: Form = Form::Other("systemd settings");

pub static RECOGNISER: Recogniser = Recogniser {
    form: SETTINGS,
    starts: |rest| is_heading_or_setting(first_line(rest).trim_end()),
    continues: |next| next.starts(SETTINGS),
    #[cfg(test)]
    own: &["[Unit]\nDescription=This is the kubelet\n\n[Service]\nRestart=always", "RestartSec=10"],
    #[cfg(test)]
    not_own: &["ExecStart=/usr/bin/kubelet --v=2", "Environment=\"A=b\"", "KUBELET_ARGS=--v=2", "[INFO]"],
    ..Recogniser::BARE
};

fn is_heading_or_setting(line: &str) -> bool {
    if ["[Unit]", "[Service]", "[Install]"].contains(&line) {
        return true;
    }
    let (key, after) = line.split_at(line.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_key = key.starts_with(char::is_uppercase) && key.contains(char::is_lowercase);
    is_key && after.starts_with('=') && unit_command(line).is_none()
}
