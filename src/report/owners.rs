//! What to call each cluster, and which one a problem belongs to.

use super::{Analysis, Cluster, Origin};
use crate::base::{Index, Set};
use crate::observed::certificate::is_address;

/// kubeadm's default, which tells nothing.
const USUAL_NAME: &str = "kubernetes";

pub(super) fn label_clusters(clusters: &mut [Cluster]) {
    if let [only] = clusters {
        let name = only.stated_name.as_ref().or(only.name.as_ref());
        only.label = name.cloned().unwrap_or_else(|| format!("{} cluster", only.tool_title));
        return;
    }
    let candidates: Vec<_> = clusters.iter().map(labels_for).collect();
    let mut uses = Index::new();
    for label in candidates.iter().flatten() {
        *uses.entry(label.clone()).or_insert(0) += 1;
    }
    for (position, (cluster, own)) in clusters.iter_mut().zip(candidates).enumerate() {
        let unique = own.into_iter().find(|label| uses[label] == 1);
        cluster.label = unique.unwrap_or_else(|| format!("{} cluster {}", cluster.tool_title, position + 1));
    }
}

/// The best first, each once.
fn labels_for(cluster: &Cluster) -> Vec<String> {
    let Cluster { stated_name, name, tool_title, location, api_server_sans, .. } = cluster;
    let mut written = api_server_sans.iter().filter(|san| san.origin == Origin::Set).map(|san| &san.value);
    let host = written.clone().find(|host| !is_address(host) && *host != "localhost");
    let names = [stated_name.as_ref(), name.as_ref(), host.or_else(|| written.next())];
    let mut labels: Vec<String> = names.into_iter().flatten().cloned().collect();
    labels.push(format!("{tool_title} in {}", location.file));
    labels.push(format!("{tool_title} at {}:{}", location.file, location.range.start.line));
    let mut seen = Set::default();
    labels.retain(|label| label != USUAL_NAME && seen.insert(label.clone()));
    labels
}

/// A fault in the text itself is found before any cluster is. It goes to the one cluster that its file has.
pub(super) fn assign_by_file(report: &mut Analysis) {
    let mut owners = Index::new();
    let mut shared = Set::default();
    for input in &report.inputs {
        let Some(cluster) = input.cluster else { continue };
        if *owners.entry(input.file.clone()).or_insert(cluster) != cluster || !input.other_clusters.is_empty()
        {
            shared.insert(input.file.clone());
        }
    }
    for diagnostic in &mut report.diagnostics {
        let file = &diagnostic.location.file;
        if diagnostic.cluster.is_none() && !shared.contains(file) {
            diagnostic.cluster = owners.get(file).copied();
        }
    }
}
