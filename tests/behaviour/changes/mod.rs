//! Edits to the spec of a running cluster.

mod installers;
mod kubernetes;
mod matching;

use kubeplumb::report::Severity;
use kubeplumb::{Analysis, File, analyze};

use crate::support::request;

fn compare_files(options: &str, old: &[(&str, &str)], new: &[(&str, &str)]) -> Analysis {
    let mut request = request(options, new);
    request.baseline = Some(old.iter().map(|(name, text)| File::new(name, text)).collect());
    analyze(&request).unwrap()
}

/// A file, and the same with each first text replaced by the second.
#[track_caller]
fn edit_in(name: &str, old: &str, edits: &[(&str, &str)]) -> Analysis {
    let mut new = old.to_owned();
    for (from, to) in edits {
        assert!(new.contains(from), "no {from:?} to edit");
        new = new.replace(from, to);
    }
    compare_files("{}", &[(name, old)], &[(name, &new)])
}

#[track_caller]
fn edit(old: &str, edits: &[(&str, &str)]) -> Analysis {
    edit_in("config.yaml", old, edits)
}

/// Each finding about the change, as its severity, its rule's last part and its line.
fn changes(report: &Analysis) -> Vec<String> {
    let mut found = Vec::new();
    for diagnostic in &report.diagnostics {
        let Some(rule) = diagnostic.rule.strip_prefix("change/") else { continue };
        let severity = match diagnostic.severity {
            _ if diagnostic.rejected_by.is_some() => "refused",
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "note",
        };
        found.push(format!("{severity} {rule} {}", diagnostic.location.range.start.line));
    }
    found
}

const KUBEADM: &str = "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
controlPlaneEndpoint: api.example.com:6443
apiServer:
  certSANs:
    - lb.example.com
networking:
  serviceSubnet: 10.96.0.0/16
  podSubnet: 10.244.0.0/16
";
