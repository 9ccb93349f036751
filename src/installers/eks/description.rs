//! An EKS cluster's settings, in whichever form they are stated.

use super::AWS;
use crate::base::wording::quote;
use crate::base::{Findings, Place, Token, names};
use crate::fields::UNKNOWN_KEY;
use crate::input::is_blank;
use crate::input::terraform::Resource;
use crate::installers::shared::cloud::{Names, Source, TERRAFORM};
use crate::installers::shared::{Command, Setting};

pub const NAME: Names = ["--name", "cluster.name", "name", "name cluster_name"];
pub const VERSION: Names =
    ["--kubernetes-version", "cluster.version", "version", "kubernetes_version cluster_version"];

const FLAG: &str = "--kubernetes-network-config";
const KEYS: [&str; 3] = ["serviceIpv4Cidr", "ipFamily", "elasticLoadBalancing"];

/// The module's inputs before version 21, and from it.
const RENAMED: [(&str, &str); 2] =
    [("cluster_service_ipv4_cidr", "service_ipv4_cidr"), ("cluster_ip_family", "ip_family")];

pub struct Description {
    pub service_ipv4_cidr: Setting,
    /// Only a cluster that exists has one.
    pub service_ipv6_cidr: Setting,
    pub ip_family: Setting,
    pub endpoint: Setting,
}

impl Description {
    pub fn new(source: &Source, findings: &mut Findings) -> Description {
        let mut stated = Description {
            service_ipv4_cidr: source.get([
                "",
                "cluster.kubernetesNetworkConfig.serviceIpv4Cidr",
                "kubernetes_network_config.service_ipv4_cidr",
                "service_ipv4_cidr cluster_service_ipv4_cidr",
            ]),
            service_ipv6_cidr: source.get([
                "",
                "cluster.kubernetesNetworkConfig.serviceIpv6Cidr",
                "kubernetes_network_config.service_ipv6_cidr",
                "",
            ]),
            ip_family: source.get([
                "",
                "cluster.kubernetesNetworkConfig.ipFamily",
                "kubernetes_network_config.ip_family",
                "ip_family cluster_ip_family",
            ]),
            endpoint: source.get(["", "cluster.endpoint", "endpoint", ""]),
        };
        match source {
            Source::Command(command) => stated.read_flag(command, findings),
            Source::Terraform(module) if module.is_module_call() => check_input_names(*module, findings),
            _ => {}
        }
        stated
    }

    /// The flag holds `key=value,key=value`, or the same as JSON.
    fn read_flag(&mut self, command: &Command, findings: &mut Findings) {
        let is_in_file =
            command.line.flag("--cli-input-json").or(command.line.flag("--cli-input-yaml")).is_some();
        let flag = command.line.values(FLAG).pop();
        let is_hidden = flag
            .as_ref()
            .is_some_and(|value| value.text.starts_with("file://") || value.text.starts_with("{{"));
        if is_in_file || is_hidden || (flag.is_none() && command.is_partial) {
            self.service_ipv4_cidr = Setting::Unknown;
            self.ip_family = Setting::Unknown;
        }
        let shown = if is_hidden { None } else { flag.as_ref() };
        for pair in shown.iter().flat_map(|value| value.split(',')) {
            let Some(sign) = pair.text.find(['=', ':']) else { continue };
            let (key, written) = (bare(&pair.part(0..sign)), pair.part(sign + 1..pair.text.len()));
            let value = bare(&written);
            let value = Token { place: Place::named(value.place.span, &key.text), ..value };
            let setting = if is_blank(&written.text) || is_blank(&value.text) {
                Setting::Unknown
            } else {
                Setting::one(value.into())
            };
            match &*key.text {
                "serviceIpv4Cidr" => self.service_ipv4_cidr = setting,
                "ipFamily" => self.ip_family = setting,
                "elasticLoadBalancing" => {}
                _ => {
                    self.service_ipv4_cidr = Setting::Unknown;
                    let message = format!("`{FLAG}` has no key {}.", quote(&key.text));
                    let finding = findings.add(&UNKNOWN_KEY, key.place.clone(), message).rejected_by(AWS);
                    if let Some(meant) = names::closest(&key.text, &mut KEYS.into_iter()) {
                        finding.suggest(meant, key.replace(meant));
                    }
                }
            }
        }
    }
}

/// Without JSON's marks.
fn bare(token: &Token) -> Token {
    let is_mark = |character: char| character.is_whitespace() || "{}\"'\\".contains(character);
    let start = token.text.len() - token.text.trim_start_matches(is_mark).len();
    token.part(start..start + token.text.trim_matches(is_mark).len())
}

fn check_input_names(module: Resource, findings: &mut Findings) {
    let tag =
        module.at("source").token().and_then(|source| Some(source.text.split_once("?ref=")?.1.to_owned()));
    let version = module.at("version").token().map(|version| version.text).or(tag);
    let Some(major) = version.and_then(|version| pinned_major(&version)) else { return };
    for (old, new) in RENAMED {
        let (wrong, right) = if major >= 21 { (old, new) } else { (new, old) };
        if let Some(value) = module.at(wrong).token() {
            let message = format!("Version {major} of the module has no input `{wrong}`.");
            findings
                .add(&UNKNOWN_KEY, value.place, message)
                .rejected_by(TERRAFORM)
                .help(format!("There it is called `{right}`."));
        }
    }
}

/// The major version, where a constraint allows only one.
fn pinned_major(constraint: &str) -> Option<u32> {
    let (major, _) = constraint.trim_start_matches(['~', '>', '=', ' ', 'v']).split_once('.')?;
    if constraint.trim_start().starts_with('>') { None } else { major.parse().ok() }
}
