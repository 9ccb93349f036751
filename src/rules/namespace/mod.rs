//! Scripts and bundles that treat a system namespace as their own.

mod creates_system;
mod deletes_system;
mod owns_system;

use super::{Check, Model};
use crate::cluster::namespaces::SystemNamespace;
use crate::observed::namespace::{Action, NamespaceUse};

pub static CHECKS: &[&Check] = &[&creates_system::CHECK, &deletes_system::CHECK, &owns_system::CHECK];

/// Where the input does this to a system namespace.
fn uses<'s>(model: &'s Model, action: Action) -> Vec<(&'s NamespaceUse, SystemNamespace)> {
    let system = model.system_namespaces();
    let with_namespace = |used: &'s NamespaceUse| {
        Some((used, system.iter().find(|namespace| namespace.name == used.name.text)?.clone()))
    };
    model.observed.namespaces.iter().filter(|used| used.action == action).filter_map(with_namespace).collect()
}
