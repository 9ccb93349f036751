use indoc::indoc;

use super::read_files;
use crate::base::{Example, Findings, Place, Rule, Severity, Suspect};
use crate::observed::resolv_file::ResolvFile;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-root",
    title: "Root search domain breaks musl",
    severity: Severity::Warning,
    summary: "Kubernetes 1.25.0 passes the node's `search .` on to pods, which breaks musl.",
    explanation: indoc! {"
        systemd-resolved writes `search .` when it has no search domain. Every other kubelet leaves
        the dot out. musl up to 1.2.3 (Alpine 3.17) makes a malformed query of it and gives up.
    "},
    faulty: Example::with(r#""kubernetesVersion": "1.25.0""#, "nameserver 192.0.2.53\nsearch .\n"),
    sound: Example::of("nameserver 192.0.2.53\nsearch .\n"),
    suspect: Some(Suspect::SearchDomain),
    upstream: "kubelet: `parseResolvConf` in `pkg/kubelet/network/dns`",
    has_fix: true,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    // From 1.33 a pod may ask for the dot itself.
    let may_be_meant = model.kubernetes.value.since(1, 33) && !model.kubernetes.is_assumed();
    let pasted = model.observed.resolv_files.iter();
    let of_pods = pasted.filter(|file| !may_be_meant && file.cluster_suffixes().is_some());
    // In a node's file, the reader keeps a lone dot only for the release that passes it on.
    let dot_in = |file| Some((file, lone_dot(file)?));
    let mut found: Vec<_> = read_files(model).filter_map(|(_, file)| dot_in(file)).collect();
    if found.is_empty() {
        found.extend(of_pods.filter_map(dot_in).next());
    }
    for (file, place) in found {
        report(file, place, findings);
    }
}

fn report(file: &ResolvFile, place: &Place, findings: &mut Findings) {
    let message = "The kubelet of 1.25.0 passes this `.` from the node on to pods, where older musl \
                   (Alpine) fails every outside name with under five dots.";
    findings
        .add(&RULE, place.clone(), message)
        .help("Upgrade the kubelet to 1.25.1 or later.")
        .fix("Remove the dot", &[if file.is_pods { None } else { file.removal_of(place.span) }]);
}

fn lone_dot(file: &ResolvFile) -> Option<&Place> {
    let mut dots = file.lists.searches.iter().filter(|search| search.value == ".");
    dots.find_map(|dot| dot.place.as_ref().filter(|place| place.span.len() == 1))
}
