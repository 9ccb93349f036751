//! A row with a misspelt path never fires, so every path is looked up in the table of fields.

use super::{CLUSTER, GROUP, metadata, nodes};
use crate::installers::kops::object::v1alpha3_spellings;
use crate::installers::kops::table::{Constraint, Row, SCHEMA};

/// The types that a path leads to, in any release and API version. `[]` stands for a list's items.
fn types_at(start: &[&'static str], path: &str) -> Vec<&'static str> {
    let mut types = start.to_vec();
    for key in path.split('.').filter(|key| !key.is_empty()) {
        let name = key.trim_end_matches("[]");
        types = types.iter().flat_map(|kind| SCHEMA.types_of_field(kind, name)).collect();
        if key.ends_with("[]") {
            types = elements(&types);
        }
    }
    types
}

fn elements(types: &[&'static str]) -> Vec<&'static str> {
    types.iter().filter_map(|kind| kind.strip_prefix("[]").or(kind.strip_prefix("{}"))).collect()
}

fn collect_unknown(block: &[&'static str], rows: &[Row], unknown: &mut Vec<String>) {
    for (path, constraint, conditions) in rows {
        let types = types_at(block, path);
        let mut paths = vec![(block.to_vec(), *path)];
        for path in conditions.iter().filter_map(|condition| condition.path()) {
            paths.push(
                path.strip_prefix('/').map_or((block.to_vec(), path), |path| (vec!["ClusterSpec"], path)),
            );
        }
        match constraint {
            Constraint::Block(inner) => collect_unknown(&types, inner, unknown),
            Constraint::Each(inner) => collect_unknown(&elements(&types), inner, unknown),
            Constraint::Distinct(key) => paths.push((elements(&types), key)),
            _ => {}
        }
        for (start, path) in paths {
            if types_at(&start, path).is_empty() {
                unknown.push(format!("{path} in {start:?}"));
            }
        }
    }
}

#[test]
fn every_path_of_a_row_is_a_field() {
    let mut unknown = Vec::new();
    for rows in CLUSTER {
        collect_unknown(&["ClusterSpec"], rows, &mut unknown);
    }
    for rows in GROUP {
        collect_unknown(&["InstanceGroupSpec"], rows, &mut unknown);
    }
    collect_unknown(&["Cluster"], metadata::CLUSTER, &mut unknown);
    collect_unknown(&types_at(&["ClusterSpec"], "hooks[]"), nodes::HOOK, &mut unknown);
    assert_eq!(unknown, [""; 0]);
}

#[test]
fn both_spellings_of_a_moved_field_are_fields() {
    for path in v1alpha3_spellings().flat_map(|(old, new)| [old, new]) {
        assert!(!types_at(&["ClusterSpec"], path).is_empty(), "{path}");
    }
}

#[test]
fn a_misspelt_path_is_noticed() {
    let mut unknown = Vec::new();
    collect_unknown(&["ClusterSpec"], &[("kubelet.maxPod", Constraint::NotEmpty, &[])], &mut unknown);
    assert_eq!(unknown.len(), 1);
}
