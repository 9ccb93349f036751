//! What CoreDNS may read from the API: by its ClusterRole, by its log, or by `kubectl auth can-i`.

use crate::base::{Findings, Place, Token, among};
use crate::input::yaml::Node;
use crate::input::{Excerpt, Piece};
use crate::observed::kubectl::description::Description;
use crate::observed::kubectl::{self, Metadata};

pub const NOTE: &str = "Only the rights that CoreDNS needs are checked.";

const ROLE_NAMES: &str = "system:coredns coredns rke2-coredns-rke2-coredns";

/// What the `kubernetes` plugin watches, each with its API group.
const WATCHED: [(&str, &str); 4] =
    [("services", ""), ("namespaces", ""), ("endpoints", ""), ("endpointslices", "discovery.k8s.io")];

#[derive(Default)]
pub struct Permissions {
    pub roles: Vec<ClusterRole>,
    /// The first resource that the API server is seen to deny CoreDNS.
    pub denied: Option<Token>,
}

pub struct ClusterRole {
    pub metadata: Metadata,
    /// It was come upon in a folder.
    pub is_found: bool,
    pub rules_place: Place,
    /// Those of the watched resources that it may not both list and watch.
    pub lacks: Vec<&'static str>,
}

struct Grant<'t> {
    groups: Vec<&'t str>,
    resources: Vec<&'t str>,
    verbs: Vec<&'t str>,
}

impl Permissions {
    pub(super) fn read_manifest(
        &mut self,
        piece: &Piece,
        metadata: Metadata,
        root: Node,
        findings: &mut Findings,
    ) {
        let is_whole = !root.tree().is_fragment && !root.get("aggregationRule").is_present();
        if !among(ROLE_NAMES, &metadata.name) || !is_whole || root.get("rules").is_unknown() {
            return;
        }
        findings.identify(piece.id, "CoreDNS's ClusterRole").partial(NOTE);
        let mut grants = Vec::new();
        for rule in root.get("rules").items() {
            let list = |key: &str| rule.get(key).items().map(|item| item.text().unwrap_or("*")).collect();
            grants.push(Grant {
                groups: list("apiGroups"),
                resources: list("resources"),
                verbs: list("verbs"),
            });
        }
        self.add(metadata, piece.from.is_found, root.get("rules").place(), &grants);
    }

    /// Rows such as `endpointslices.discovery.k8s.io  []  []  [list watch]`.
    pub(super) fn read_description(&mut self, metadata: Metadata, description: &Description) -> Option<()> {
        if !among(ROLE_NAMES, &metadata.name) || description.is_cut {
            return None;
        }
        let place = description.place(description.entry("PolicyRule")?);
        let mut grants = Vec::new();
        for row in description.section("PolicyRule") {
            let Some((_, verbs)) = row.value.trim_end_matches(']').rsplit_once('[') else { continue };
            let name = row.value.split_whitespace().next()?;
            let (resource, group) = name.split_once('.').unwrap_or((name, ""));
            grants.push(Grant {
                groups: vec![group],
                resources: vec![resource],
                verbs: verbs.split(' ').collect(),
            });
        }
        self.add(metadata, false, place, &grants);
        Some(())
    }

    fn add(&mut self, metadata: Metadata, is_found: bool, rules_place: Place, grants: &[Grant]) {
        let holds = |list: &[&str], word: &str| list.contains(&word) || list.contains(&"*");
        let mut lacks = Vec::new();
        for (resource, group) in WATCHED {
            let allows = |verb: &str| {
                let mut own = grants.iter().filter(|grant| holds(&grant.groups, group));
                own.any(|grant| holds(&grant.resources, resource) && holds(&grant.verbs, verb))
            };
            if !allows("list") || !allows("watch") {
                lacks.push(resource);
            }
        }
        self.roles.push(ClusterRole { metadata, is_found, rules_place, lacks });
    }
}

pub fn read_text(piece: &Piece, text: &Excerpt, permissions: &mut Permissions, findings: &mut Findings) {
    if let Some(resource) = asked_about(piece) {
        let answer = text.text().split_whitespace().next().unwrap_or("");
        if matches!(answer, "yes" | "no") {
            findings.identify(piece.id, "answer of kubectl auth can-i");
        }
        if answer == "no" {
            permissions.denied.get_or_insert(Token::new(resource, text.token(answer).place));
        }
    } else if let Some(resource) = text.text().lines().find_map(denied_in) {
        findings.identify(piece.id, "error lines");
        permissions.denied.get_or_insert(text.token(resource));
    }
}

fn asked_about(piece: &Piece) -> Option<&'static str> {
    let command = piece.from.command.as_deref().filter(|command| command.program() == "kubectl")?;
    command.value("--as").filter(|user| user.text.ends_with(":coredns"))?;
    let words: Vec<&str> = kubectl::operands(command).into_iter().map(|word| word.text.as_str()).collect();
    let ["auth", "can-i", "list" | "watch", asked, ..] = words[..] else { return None };
    WATCHED
        .into_iter()
        .map(|(resource, _)| resource)
        .find(|resource| asked.split('.').next() == Some(resource))
}

fn denied_in(line: &str) -> Option<&str> {
    let (before, after) = line.split_once(" is forbidden: User ")?;
    let user = after.split(' ').next()?.trim_matches(['"', '\\']);
    let is_dns = user.starts_with("system:serviceaccount:")
        && (user.ends_with("coredns") || user.ends_with(":kube-dns"));
    let resource = before.rsplit(' ').next()?.split('.').next()?;
    if is_dns && !resource.is_empty() { Some(resource) } else { None }
}
