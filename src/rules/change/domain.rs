use indoc::indoc;

use super::review::{from_to, keep};
use super::{Review, edited};
use crate::base::{Findings, Nature, Rule, Severity};
use crate::cluster::change_policy::Topic;

pub static RULE: Rule = Rule {
    id: "change/domain",
    title: "The cluster domain changes",
    severity: Severity::Error,
    summary: "The cluster domain changes under running pods.",
    explanation: indoc! {"
        A pod's resolv.conf is written once, when the pod starts. Running pods go on searching the old
        domain while new ones search the new, and cluster DNS serves only one. Some installers leave the
        old Corefile in place, so that it is the new pods that fail.
    "},
    faulty: edited!("kubeadm init", "kubeadm init --service-dns-domain=corp.internal"),
    sound: edited!("kubeadm init", "kubeadm init --service-dns-domain=cluster.local"),
    nature: Nature::Change,
    upstream: "containerd: `setupSandboxFiles` in its CRI plugin",
    ..Rule::usual()
};

pub fn check(review: &Review, findings: &mut Findings) {
    let domains = &review.after.effective.domains;
    let (Some(old), Some(new)) = (&review.before.effective.domains.stated, &domains.stated) else { return };
    let is_known = review.can_compare(std::slice::from_ref(old), std::slice::from_ref(new));
    if old.value == new.value || !is_known || review.is_guarded(Topic::Domain) {
        return;
    }
    let change = format!("The cluster domain changes {}", from_to(old, new));
    if domains.answered.contains(&old.value) && domains.answered.contains(&new.value) {
        let message =
            format!("{change} The Corefile serves both, so running pods can go on searching the old one.");
        review
            .report(&RULE, (&old.place, &new.place), message, findings)
            .severity(Severity::Info)
            .help("Recreate every pod before the old domain leaves the Corefile.");
        return;
    }
    let message = format!(
        "{change} Running pods keep searching the old one, and whichever pods DNS does not serve find no Service by \
         name.{}",
        review.note_on(Topic::Domain)
    );
    review.report(&RULE, (&old.place, &new.place), message, findings).help(format!(
        "{} Or serve both domains in the Corefile and the API server's certificate, then change the kubelets and \
         recreate every pod.",
        keep(old, new)
    ));
}
