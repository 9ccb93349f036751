//! What the text form's reader refuses: broken syntax, and fields that the messages do not have.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Rule, Severity, among, names};
use crate::fields::{DUPLICATE_KEY, UNKNOWN_KEY, Validator, WRONG_TYPE, subject};
use crate::input::prototext::{Field, Value};

pub static SYNTAX: Rule = Rule {
    id: "metropolis/syntax",
    title: "Malformed text protobuf",
    severity: Severity::Error,
    summary: "The text is not a protocol buffer in text form.",
    explanation: indoc! {r#"
        Node parameters look like YAML, but are written as `name: value` and `name { fields }`. Strings
        need quotes, braces must be closed, and a list is the same field written several times.
    "#},
    faulty: Example::of("network_config {\n  nameserver { ip \"192.168.40.2\" }\n}\n"),
    sound: Example::of("network_config {\n  nameserver { ip: \"192.168.40.2\" }\n}\n"),
    has_fix: true,
    upstream: "metroctl: `makeNodeParams` in `metropolis/cli/metroctl`",
    ..Rule::usual()
};

pub const PARAMETERS: &str = "";
pub const BOOTSTRAP: &str = "cluster_bootstrap";
pub const CONFIGURATION: &str = "initial_cluster_configuration";
pub const REPEATED: &[&str] = &["interface", "nameserver", "address", "route"];

/// Each message under the name of the field that holds it: its messages, strings and other scalars.
const MESSAGES: &[(&str, [&str; 3])] = &[
    (PARAMETERS, ["cluster_bootstrap cluster_register network_config", "", ""]),
    (BOOTSTRAP, ["initial_cluster_configuration labels", "owner_public_key", ""]),
    ("cluster_register", ["cluster_directory labels", "register_ticket ca_certificate", ""]),
    (CONFIGURATION, ["kubernetes", "cluster_domain", "tpm_mode storage_security_policy"]),
    ("network_config", ["interface nameserver", "", ""]),
    ("interface", ["device bond vlan ipv4_autoconfig ipv6_autoconfig route", "name address", "mtu"]),
    ("route", ["", "destination gateway_ip source_ip", "metric"]),
    ("nameserver", ["", "ip", ""]),
];

const SORTS: [&str; 3] = ["a message in braces", "a string in quotes", "a word or number without quotes"];

/// Checks `message`, taken as the one that the field `holder` holds, and all below it.
pub fn check(message: &Field, holder: &str, validator: &mut Validator) {
    let Some((_, sorts)) = MESSAGES.iter().find(|(name, _)| *name == holder) else { return };
    let mut seen = Vec::new();
    for field in message.fields() {
        let (name, place) = (field.name.text.as_str(), field.name.place.clone());
        let Some(wanted) = sorts.iter().position(|names| among(names, name)) else {
            refuse_unknown(field, sorts, validator);
            continue;
        };
        let found = match field.value {
            Value::Message(_) => 0,
            Value::String(_) => 1,
            Value::Word(_) => 2,
            Value::Blank => wanted,
        };
        if found != wanted {
            let message = format!("{} must be {}.", subject(&place), SORTS[wanted]);
            validator.refuse(&WRONG_TYPE, place, message);
        } else if seen.contains(&name) {
            let message = format!("`{name}` is written twice, which is refused.");
            validator.refuse(&DUPLICATE_KEY, place, message).help("Keep one of the two.");
        } else if !REPEATED.contains(&name) {
            seen.push(name);
        }
        check(field, name, validator);
    }
}

fn refuse_unknown(field: &Field, sorts: &[&'static str; 3], validator: &mut Validator) {
    let message = format!("There is no field {} here, so the file is refused.", quote(&field.name.text));
    let finding = validator.refuse(&UNKNOWN_KEY, field.name.place.clone(), message);
    let mut known = sorts.iter().flat_map(|names| names.split_ascii_whitespace());
    finding.help("Check its spelling, and which braces it is in.");
    if let Some(meant) = names::closest(&field.name.text, &mut known) {
        finding.suggest(meant, field.name.replace(meant));
    }
}
