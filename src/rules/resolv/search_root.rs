use indoc::indoc;

use super::read_files;
use crate::base::{Example, Findings, Rule, Severity};
use crate::rules::{Check, Site};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "resolv/search-root",
    severity: Severity::Warning,
    summary: "Kubernetes 1.25.0 passes the node's `search .` on to pods, which breaks musl.",
    explanation: indoc! {"
        systemd-resolved writes `search .` when it has no search domain. Every other kubelet leaves
        the dot out. musl up to 1.2.3 (Alpine 3.17) makes a malformed query of it and gives up.
    "},
    faulty: Example::with(r#""kubernetesVersion": "1.25.0""#, "nameserver 192.0.2.53\nsearch .\n"),
    sound: Example::of("nameserver 192.0.2.53\nsearch .\n"),
};

fn run(site: &Site, findings: &mut Findings) {
    for file in read_files(site) {
        // The reader keeps a lone dot only for the release that passes it on.
        let roots = file
            .lists
            .searches
            .iter()
            .filter(|search| search.value == ".")
            .filter_map(|root| root.place.as_ref());
        for place in roots.filter(|place| place.span.end - place.span.start == 1) {
            let message = "The kubelet of 1.25.0 passes this `.` on to pods, where older musl \
                           (Alpine) fails every outside name with under five dots.";
            findings
                .add(&RULE, place.clone(), message)
                .help("Upgrade the kubelet to 1.25.1 or later.")
                .fix("Remove the dot", &[file.removal_of(place.span)]);
        }
    }
}
