//! From `terraform show -json`, or a state file, to declarations. Their values need no evaluation.

use super::configuration::{Configuration, Resource};
use super::syntax::{Expression, Object, Term};
use crate::base::{Index, Span};
use crate::input::Piece;
use crate::input::lines::ELISION;
use crate::input::yaml::{Kind, Node};

/// One instance of a resource, wherever the format keeps its parts.
struct Instance<'t> {
    entry: Node<'t>,
    values: Node<'t>,
    sensitive: Node<'t>,
}

pub fn kind_of(root: Node) -> Option<&'static str> {
    let mut keys = root.fields().map(Node::key);
    if keys.clone().any(|key| key == "planned_values" || key == "resource_changes") {
        return Some("Terraform plan");
    }
    let is_state = keys.clone().any(|key| key == "terraform_version")
        && keys.any(|key| key == "values" || key == "resources");
    is_state.then_some("Terraform state")
}

/// Gives each resource with all its text, in the order of the text.
pub fn declare(root: Node, module: usize, configuration: &mut Configuration) -> Vec<(usize, Span)> {
    let mut written = Index::new();
    // Where lines were left out, the configuration does not show what was never written.
    let is_cut = root.tree().text.text().contains(ELISION);
    index_configuration(root.at("configuration.root_module"), "", &mut written);
    let mut resources = Vec::new();
    for Instance { entry, values, sensitive } in instances(root) {
        let Term::Object(mut body) = term_of(values) else { continue };
        if entry.get("mode").str() == "data" {
            continue;
        }
        hide(&mut body, sensitive);
        let (kind, address) = (entry.get("type").str(), entry.get("address").str());
        let block = without_indexes(address);
        if let Some(&expressions) = written.get(&block) {
            let prefix = &address[..address.rfind(&[kind, "."].concat()).unwrap_or(0)];
            add_what_is_written(&mut body, root.tree().node(expressions), module, prefix, is_cut);
        }
        let mut names = vec![address.to_owned()];
        // A reference to all instances leads to the first.
        if address.ends_with("[0]") {
            names.push(address.trim_end_matches("[0]").to_owned());
        }
        let exists = body.literal("id").is_some();
        let head = entry.get("type").place().span;
        // What exists is linked to by the text of its id or name.
        let mut identifiers: Vec<&str> =
            ["id", "name", "self_link"].iter().filter_map(|key| body.literal(key)).collect();
        identifiers.dedup();
        for text in identifiers {
            let resource = Expression { term: Term::Resource(configuration.resources.len()), span: head };
            configuration.modules[module].identify(kind, text, resource);
        }
        let resource = Resource {
            kind: kind.to_owned(),
            is_module_call: false,
            is_cluster: false,
            exists,
            module,
            body,
            head,
        };
        resources.push((configuration.add_resource(resource, &names), values.extent().span));
    }
    resources
}

/// The variables in a `.tfvars.json`, unless it is broken.
pub fn variables(piece: &Piece) -> Option<Object> {
    let root = piece.document()?.root();
    match term_of(root) {
        Term::Object(values) if !piece.from.is_broken => Some(values),
        _ => None,
    }
}

/// A plan lists its resources twice, and only one of the lists is read.
fn instances(root: Node<'_>) -> Vec<Instance<'_>> {
    let mut found = Vec::new();
    let mut modules = vec![root.at("planned_values.root_module"), root.at("values.root_module")];
    while let Some(module) = modules.pop() {
        for entry in module.get("resources").items() {
            found.push(Instance {
                entry,
                values: entry.get("values"),
                sensitive: entry.get("sensitive_values"),
            });
        }
        let first_child = modules.len();
        modules.extend(module.get("child_modules").items());
        modules[first_child..].reverse();
    }
    if found.is_empty() {
        for entry in root.get("resource_changes").items() {
            found.push(Instance {
                entry,
                values: entry.at("change.after"),
                sensitive: entry.at("change.after_sensitive"),
            });
        }
    }
    for entry in root.get("resources").items() {
        for instance in entry.get("instances").items() {
            let sensitive = instance.get("sensitive_attributes");
            found.push(Instance { entry, values: instance.get("attributes"), sensitive });
        }
    }
    found
}

/// From each block's address to the id of its `expressions`.
fn index_configuration(module: Node, prefix: &str, index: &mut Index) {
    for resource in module.get("resources").items() {
        index.insert([prefix, resource.get("address").str()].concat(), resource.get("expressions").id());
    }
    for call in module.get("module_calls").fields() {
        index_configuration(call.get("module"), &format!("{prefix}module.{}.", call.key()), index);
    }
}

fn without_indexes(address: &str) -> String {
    address.split(['[', ']']).step_by(2).collect()
}

/// A value that is known only after apply is missing, just like one that is left to the cloud.
fn term_of(node: Node) -> Term {
    let expression = |node: Node| {
        let place = node.token().map_or_else(|| node.place(), |token| token.place);
        Expression { term: term_of(node), span: place.span }
    };
    match node.kind() {
        Kind::Absent => Term::Null,
        Kind::Blank => Term::Unknown,
        Kind::List => Term::List(node.items().map(expression).collect()),
        Kind::Map => {
            let mut object = Object::default();
            object.is_open = true;
            for field in node.fields() {
                object.insert(field.key(), expression(field));
            }
            Term::Object(object)
        }
        _ => Term::Text(node.str().to_owned()),
    }
}

/// The objects in a list of blocks.
fn blocks_in(value: &mut Expression) -> impl Iterator<Item = &mut Object> {
    let items = match &mut value.term {
        Term::List(items) => &mut items[..],
        _ => &mut [],
    };
    items.iter_mut().filter_map(|item| match &mut item.term {
        Term::Object(object) => Some(object),
        _ => None,
    })
}

/// What Terraform marks as sensitive is never read. A plan has a mask, and a state a list of paths.
fn hide(object: &mut Object, sensitive: Node) {
    for path in sensitive.items() {
        if let Some(value) = path.items().next().and_then(|step| object.get_mut(step.get("value").str())) {
            value.term = Term::Unknown;
        }
    }
    for mask in sensitive.fields() {
        let Some(value) = object.get_mut(mask.key()) else { continue };
        if mask.is_true() || mask.items().any(Node::is_true) {
            value.term = Term::Unknown;
        }
        for (block, mask) in blocks_in(value).zip(mask.items()) {
            hide(block, mask);
        }
    }
}

/// The configuration tells which of the missing values were never written, and what the others refer to.
fn add_what_is_written(object: &mut Object, expressions: Node, module: usize, prefix: &str, is_cut: bool) {
    object.is_open = is_cut;
    for written in expressions.fields() {
        let span = written.place().span;
        if object.get(written.key()).is_none() {
            object.insert(written.key(), Expression::unknown(span));
        }
        let Some(value) = object.get_mut(written.key()) else { continue };
        for (block, expressions) in blocks_in(value).zip(written.items()) {
            add_what_is_written(block, expressions, module, prefix, is_cut);
        }
        // With a variable among them, the expression may be a choice between the resources.
        let references = written.get("references").items().map(Node::str);
        if references.len() > 0
            && !references.clone().any(|name| name.starts_with("var.") || name.starts_with("local."))
        {
            let span = value.span;
            let mut parts = vec![std::mem::replace(value, Expression::unknown(span))];
            parts.extend(
                references
                    .map(|name| Expression { term: Term::Symbol(module, [prefix, name].concat()), span }),
            );
            value.term = Term::Linked(parts);
        }
    }
}
