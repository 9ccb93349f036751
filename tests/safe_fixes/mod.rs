//! What a safe fix must leave alone, judged with a plain YAML parser, and inputs that put it to the test.

use std::collections::BTreeMap;

use kubeplumb::Analysis;
use kubeplumb::report::{Coverage, Diagnostic};
use serde::Deserialize;
use serde_yaml::Value;

/// The rules whose fix writes another field than the one that they point at.
const OTHER_FIELDS: [(&str, &str); 1] = [("kops/service-range-moves", "serviceClusterIPRange")];

pub fn check(before: &str, after: &str, report: &Analysis, diagnostic: &Diagnostic) -> Result<(), String> {
    for comment in comments(before) {
        if after.matches(comment).count() < before.matches(comment).count() {
            return Err(format!("is marked safe, but deletes the comment {comment:?}"));
        }
    }
    let fix = diagnostic.fix.as_ref().unwrap();
    for input in
        report.inputs.iter().filter(|input| input.file == fix.file && input.status == Coverage::Skipped)
    {
        if fix
            .edits
            .iter()
            .any(|edit| input.range.start < edit.range.end && edit.range.start < input.range.end)
        {
            return Err(format!("is marked safe, but edits an unchecked {}", input.kind));
        }
    }
    let Some(old) = fields(before) else { return Ok(()) };
    let new = fields(after).ok_or("is marked safe, but breaks a valid file")?;
    let other = OTHER_FIELDS.iter().find(|(rule, _)| *rule == diagnostic.rule).map(|&(_, field)| field);
    let own_field = other.or(diagnostic.location.path.as_deref());
    for path in old.keys().chain(new.keys()) {
        if old.get(path) != new.get(path) && !own_field.is_some_and(|own| path.contains(own)) {
            return Err(format!(
                "is marked safe, but turns {path} from {:?} into {:?}",
                old.get(path),
                new.get(path)
            ));
        }
    }
    Ok(())
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let start = if line.starts_with('#') { 0 } else { line.find(" #")? + 1 };
        Some(line[start..].trim_end())
    })
}

/// Every scalar by its path, if the text is valid YAML whose documents are mappings, lists or empty.
fn fields(text: &str) -> Option<BTreeMap<String, Value>> {
    let mut found = BTreeMap::new();
    let mut count = 0;
    for document in serde_yaml::Deserializer::from_str(text.trim_start_matches('\u{feff}')) {
        match Value::deserialize(document).ok()? {
            Value::Null => continue,
            root @ (Value::Mapping(_) | Value::Sequence(_)) => flatten(root, count.to_string(), &mut found),
            _ => return None,
        }
        count += 1;
    }
    Some(found)
}

fn flatten(value: Value, path: String, found: &mut BTreeMap<String, Value>) {
    match value {
        Value::Mapping(entries) => {
            for (key, value) in entries {
                let key = key.as_str().map_or_else(|| format!("{key:?}"), str::to_owned);
                flatten(value, format!("{path}.{key}"), found);
            }
        }
        Value::Sequence(items) => {
            for (index, item) in items.into_iter().enumerate() {
                flatten(item, format!("{path}[{index}]"), found);
            }
        }
        // A ConfigMap holds whole documents.
        Value::String(text) if text.contains("apiVersion: ") && fields(&text).is_some() => {
            for (inner, value) in fields(&text).unwrap() {
                found.insert(format!("{path}/{inner}"), value);
            }
        }
        scalar => {
            found.insert(path, scalar);
        }
    }
}

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\nstringData:\n  \
    password: open\u{a0}sesa\u{200b}me\n  script: |\n    a\n    \tb\u{a0}c\n";

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";

/// A rule's example with a comment on every line, and with a document behind it that is not checked.
pub fn variants(text: &str) -> Vec<(&'static str, String)> {
    if fields(text).is_none_or(|fields| fields.is_empty()) {
        return Vec::new();
    }
    let commented = text.lines().enumerate().map(|(index, line)| format!("{line} # note {index}.\n"));
    vec![("with comments", commented.collect()), ("beside a Secret", format!("{text}---\n{SECRET}"))]
}

/// The request's options and its one file.
pub fn tempting_inputs() -> Vec<(&'static str, String)> {
    let mut inputs = Vec::new();
    for rest in [
        "clusterName: two\u{a0}words\u{200b}\n",
        "networking:\n\u{a0}\u{a0}serviceSubnet: 10.32.0.0/16\n",
        "apiServer:\n  certSANs:\n  - a.example\n\u{a0} - b.example\nclusterName: two\u{a0}words\n",
        "featureGates: # why\n  # since 1.16\n  IPv6DualStack: true # needed\n",
        "featureGates: {IPv6DualStack: true, # needed\n  RootlessControlPlane: true}\n",
        "--- # the end\n# of it\n",
        "clusterName: a\rb\nkubernetesVersion: v1.34.1\n",
        "---\napiVersion: v1\nkind: Secret\nstringData:\n\tpassword: a\n",
        "---\napiVersion: v1\nkind: ConfigMap\ndata:\n  kubelet: |\n    clusterDNS:\n    \t- 10.96.0.10\n",
    ] {
        inputs.push(("{}", format!("{KUBEADM}{rest}")));
    }
    let kops = |name: &str, rest: &str| {
        format!(
            "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata:\n  name: {name}\nspec:\n  \
             cloudProvider: aws\n  nonMasqueradeCIDR: 172.20.0.0/16\n{rest}"
        )
    };
    for rest in [
        "  api:\n    loadBalancer:\n",
        "  api:\n    loadBalancer: # later\n",
        "  api:\n    loadBalancer:",
        "  api:\n    loadBalancer:\n      type: Public\n",
        "  api:\n  gossipConfig: # ours\n    # since 2019\n    protocol: mesh # not memberlist\n",
        "  gossipConfig: {}\n  dnsControllerGossipConfig: {}\n",
        "  additionalPolicies:\n    node: |+\n      []\n\n",
        "  additionalPolicies:\n    node: |\n      []",
    ] {
        for options in [r#"{"toolVersion": "1.37"}"#, r#"{"toolVersion": "1.27", "upgradeTo": "1.28"}"#] {
            inputs.extend(["shop.k8s.local", "shop.example.com"].map(|name| (options, kops(name, rest))));
        }
    }
    inputs
}
