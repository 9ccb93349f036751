use indoc::indoc;

use super::review::from_to;
use super::{Review, edited};
use crate::base::wording::quote;
use crate::base::{Findings, Nature, Rule, Severity};
use crate::cluster::change_policy::Topic;

pub static RULE: Rule = Rule {
    id: "change/token-issuer",
    title: "The token issuer changes",
    severity: Severity::Warning,
    summary: "The issuer of service account tokens changes, so the tokens in pods are refused.",
    explanation: indoc! {"
        The API server answers `Unauthorized` to a token from an issuer that it was not given. Pods, the
        network plugin and CoreDNS among them, are locked out until their tokens are renewed. kubeadm and k3s
        make the issuer from the cluster domain, and Talos takes the endpoint.

        `--service-account-issuer` can be given twice: the first signs, and both are accepted.
    "},
    faulty: edited!(
        "k3s server",
        "k3s server --kube-apiserver-arg=service-account-issuer=https://id.example.com"
    ),
    sound: edited!(
        "k3s server",
        "k3s server --kube-apiserver-arg=service-account-issuer=https://kubernetes.default.svc.cluster.local"
    ),
    nature: Nature::Change,
    upstream: "kube-apiserver: `hasCorrectIssuer` in `pkg/serviceaccount`",
    ..Rule::usual()
};

pub fn check(review: &Review, findings: &mut Findings) {
    let Some((before, after)) = review.clusters() else { return };
    let (old, new) = (&before.on_change.token_issuers, &after.on_change.token_issuers);
    if !review.can_compare(old, new) || new.iter().any(|issuer| issuer.value == old[0].value) {
        return;
    }
    let (old, new) = (&old[0], &new[0]);
    let is_template = [old, new].iter().any(|issuer| issuer.value.contains(['$', '{', '<']));
    if is_template || (review.is_guarded(Topic::Domain) && !new.is_set()) {
        return;
    }
    let message = format!(
        "The issuer of service account tokens changes {} The API server refuses the tokens that pods hold.",
        from_to(old, new)
    );
    review.report(&RULE, (&old.place, &new.place), message, findings).help(format!(
        "Keep {} as a second `service-account-issuer` of the API server until every token has been renewed, or \
         recreate every pod.",
        quote(&old.value)
    ));
}
