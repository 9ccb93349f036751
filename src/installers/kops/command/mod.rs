//! `kops create cluster`. Its flags are turned into the Cluster that kOps would write, and that is
//! judged like any other.

mod draft;
mod flags;

use super::NAME;
use super::release::Release;
use crate::base::net::LeadingZeros;
use crate::base::{Finding, Findings, Place, Token, Version, among};
use crate::cluster::Cluster;
use crate::fields::{REQUIRED, UNKNOWN_KEY, Validator, WRONG_TYPE};
use crate::input::yaml::{self, Node};
use crate::input::{CommandLine, is_blank};

/// The flags that take no value, so that the word after one may be the cluster's name.
const SWITCHES: &str = "--yes -y --bastion --dry-run --ipv6 --associate-public-ip --disable-subnet-tags \
    --encrypt-etcd-storage --os-octavia --os-kubelet-ignore-az";

pub fn is_create_cluster(line: &CommandLine) -> bool {
    line.program() == NAME
        && line.words.windows(2).any(|pair| pair[0].text == "create" && pair[1].text == "cluster")
}

pub fn cluster_name(line: &CommandLine) -> Option<Token> {
    let takes_value = |word: &str| word.starts_with('-') && !word.contains('=') && !among(SWITCHES, word);
    let mut operands =
        line.words.windows(2).filter(|pair| !takes_value(&pair[0].text) && !pair[1].text.starts_with('-'));
    let operand = || {
        let name = &operands.nth(2)?[1];
        Some(Token::new(&name.text, Place::named(name.place.span, "--name")))
    };
    line.value("--name")
        .or_else(operand)
        .or_else(|| line.variable("KOPS_CLUSTER_NAME"))
        .filter(|name| !is_blank(&name.text))
}

/// Lets `validate` read the Cluster that a command makes, and words its findings for the command.
pub fn with_spec(
    line: &CommandLine,
    version: Version,
    findings: &mut Findings,
    validate: &dyn Fn(Node, &mut Findings) -> Cluster,
) -> Option<Cluster> {
    let draft = flags::draft(
        line,
        Release::nearest(version).minor,
        &mut Validator::new(NAME, LeadingZeros::Refused, findings),
    );
    let mut tree = yaml::parse(&draft.write(line.span())).ok()?;
    tree.is_fragment = line.words.iter().any(|word| word.text == "...");
    let mut found = Findings::default();
    let mut cluster = validate(tree.root(), &mut found);

    // kOps fills in much that the draft leaves out, and converts the values of `--set` itself.
    let is_about_draft =
        |finding: &Finding| [&REQUIRED, &UNKNOWN_KEY, &WRONG_TYPE].iter().any(|rule| finding.is(rule));
    for mut finding in found.into_iter().filter(|finding| !is_about_draft(finding)) {
        if let Some((path, flag)) =
            finding.place.path.as_ref().and_then(|path| Some((path, draft.flag_at(path)?)))
        {
            finding.message = finding.message.replace(&**path, flag).into();
            finding.place.path = Some(flag.clone());
        }
        finding.repair = None;
        findings.push(finding);
    }
    let networks = cluster.networks.iter_mut().map(|network| &mut network.range);
    for range in cluster.service_ranges.iter_mut().chain(&mut cluster.pod_ranges).chain(networks) {
        if let Some(place) = &mut range.place {
            place.path = place.path.as_ref().map(|path| draft.flag_at(path).unwrap_or(path).clone());
        }
    }
    Some(cluster)
}
