//! Namespace objects, and commands that create or delete a namespace.

use super::apiserver::{PROGRAM, objects};
use super::{Context, Observed, Reader, kubectl};
use crate::base::net::LeadingZeros;
use crate::base::wording::quote;
use crate::base::{Findings, Token, names};
use crate::fields::{INVALID, Validator};
use crate::input::yaml::Node;
use crate::input::{CommandLine, Piece, Role, is_blank};

pub static READER: Reader = Reader { read, rules: &[] };

pub struct NamespaceUse {
    /// For `DeleteAll`, the flag.
    pub name: Token,
    pub action: Action,
    /// The script goes on if the command fails, or runs it only after a test.
    pub failure_is_handled: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// An object that is to be applied.
    Declare,
    /// One that only sets labels, since whatever applies it never removes it.
    Label,
    /// An object that was read back from a cluster, or a dry run.
    Show,
    Create,
    Delete,
    DeleteAll,
}

impl NamespaceUse {
    pub fn exists(&self) -> bool {
        !matches!(self.action, Action::Delete | Action::DeleteAll)
    }
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    if let Some(command) = piece.command() {
        let uses = uses_in(command).unwrap_or_default();
        if !uses.is_empty() {
            findings.identify(piece.id, "kubectl command on a namespace");
        }
        uses.iter().filter(|used| used.exists()).for_each(|used| check_name(&used.name, findings));
        observed.namespaces.extend(uses);
    } else if let Some(object) = objects::decode(piece, "Namespace", context, findings) {
        findings.identify(piece.id, "Namespace");
        objects::require_name(object, &mut Validator::new(PROGRAM, LeadingZeros::Refused, findings));
        let name = piece.from.namespace.clone().or_else(|| object.at("metadata.name").token());
        let Some(name) = name else { return };
        check_name(&name, findings);
        let is_live = objects::is_live(piece, object) || object.at("status.phase").is_set();
        let action = match object.get("metadata") {
            _ if is_live => Action::Show,
            metadata if is_never_pruned(metadata) || piece.from.role == Role::Patch => Action::Label,
            _ => Action::Declare,
        };
        observed.namespaces.push(NamespaceUse { name, action, failure_is_handled: false });
    }
}

/// Flux and Argo CD apply an object whether or not it exists, and these marks keep them from deleting it.
fn is_never_pruned(metadata: Node) -> bool {
    metadata.get("labels").fields().chain(metadata.get("annotations").fields()).any(|mark| match mark.key() {
        "kustomize.toolkit.fluxcd.io/prune" => mark.str().eq_ignore_ascii_case("disabled"),
        "argocd.argoproj.io/sync-options" => {
            mark.str().contains("Prune=false") || mark.str().contains("Delete=false")
        }
        _ => false,
    })
}

fn uses_in(command: &CommandLine) -> Option<Vec<NamespaceUse>> {
    if command.program() != "kubectl" {
        return None;
    }
    let operands = kubectl::operands(command);
    let (verb, targets) = operands.split_first()?;
    let is_dry_run = command.flag("--dry-run").is_some_and(|flag| flag.text != "--dry-run=none");
    let all = command.flag("--all").filter(|flag| flag.text != "--all=false");
    let (action, mut names) = match (verb.text.as_str(), all) {
        ("create", _) => (if is_dry_run { Action::Show } else { Action::Create }, named(targets)),
        ("delete", _) if is_dry_run => return None,
        ("delete", Some(all)) if is_resource(&targets.first()?.text) => {
            (Action::DeleteAll, vec![all.clone()])
        }
        ("delete", _) => (Action::Delete, named(targets)),
        _ => return None,
    };
    if verb.text == "create" {
        names.truncate(1);
    }
    names.retain(|name| !is_blank(&name.text) && !name.text.contains(['$', '`', '{']));
    let failure_is_handled = command.failure_is_handled || command.is_conditional;
    Some(names.into_iter().map(|name| NamespaceUse { name, action, failure_is_handled }).collect())
}

/// The names in `namespace a b`, or in `namespace/a pod/b`.
fn named(targets: &[&Token]) -> Vec<Token> {
    if let Some((_, names)) = targets.split_first().filter(|(resource, _)| is_resource(&resource.text)) {
        return names.iter().map(|&name| name.clone()).collect();
    }
    let name = |target: &&Token| {
        let (resource, _) = target.text.split_once('/').filter(|(resource, _)| is_resource(resource))?;
        Some(target.part(resource.len() + 1..target.text.len()))
    };
    targets.iter().filter_map(name).collect()
}

/// One resource may be several, with commas between them.
fn is_resource(word: &str) -> bool {
    let is_namespaces =
        |part: &str| ["ns", "namespace", "namespaces"].iter().any(|name| part.eq_ignore_ascii_case(name));
    word.split(',').any(is_namespaces)
}

fn check_name(name: &Token, findings: &mut Findings) {
    let Some(why) = names::label_fault(&name.text) else { return };
    let message = format!("{} cannot be a namespace's name: {why}.", quote(&name.text));
    findings
        .add(&INVALID, name.place.clone(), message)
        .rejected_by(PROGRAM)
        .help("Use at most 63 lower-case letters, digits and hyphens, with no hyphen at either end.");
}
