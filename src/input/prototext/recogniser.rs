//! Where protocol buffers' text form starts and ends among other text.

use super::lexer::Lexer;
use super::{CONFIGURATION_SIGNS, is_configuration_field};
use crate::input::lines::{first_line, is_filler, lines_of};
use crate::input::{Form, Next, Recogniser};

pub static RECOGNISER: Recogniser = Recogniser {
    form: Form::ProtoText,
    starts,
    continues,
    #[cfg(test)]
    own: &[
        "cluster_bootstrap {\n  owner_public_key: \"a\"\n}\nnetwork_config: <\n  nameserver { ip: \"192.0.2.1\" }\n>",
        "cluster_domain: \"cluster.test\"\ntpm_mode: TPM_MODE_DISABLED",
    ],
    #[cfg(test)]
    not_own: &[
        "cluster_domain: cluster.test\nkube_service_addresses: 10.233.0.0/18",
        "network_config is unset",
    ],
    ..Recogniser::BARE
};

const OPENING_MESSAGES: &[&str] =
    &["cluster_bootstrap", "cluster_register", "network_config", "initial_cluster_configuration"];

/// More than a cluster configuration has.
const FIELDS_SEEN: usize = 8;

fn starts(rest: &str) -> bool {
    let mut lexer = Lexer(first_line(rest));
    let name = lexer.next();
    if OPENING_MESSAGES.contains(&name) {
        return lexer.opens_message();
    }
    let mut fields = lines_of(rest).filter(|line| !is_filler(line)).take(FIELDS_SEEN);
    let has_sign = |line: &str| CONFIGURATION_SIGNS.iter().any(|sign| line.contains(sign));
    is_configuration_field(name) && lexer.next() == ":" && fields.any(has_sign)
}

fn continues(next: &Next) -> bool {
    let line = next.line.content;
    if next.is_in_braces() || next.is_indented || line.ends_with(['{', '}', '<', '>']) {
        return true;
    }
    let mut lexer = Lexer(line);
    is_configuration_field(lexer.next()) || lexer.opens_message()
}
