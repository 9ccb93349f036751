//! A Corefile that serves no Service names under any domain.

use indoc::indoc;

use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Suspect, names};
use crate::observed::corefile::{Corefile, CorefileRole};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "coredns/no-cluster-zone",
    title: "CoreDNS serves no cluster domain",
    severity: Severity::Error,
    summary: "The Corefile serves no cluster domain.",
    explanation: indoc! {"
        Service names come from the `kubernetes` plugin, under the zones on its first line. The
        reverse zones `in-addr.arpa` and `ip6.arpa` only turn addresses into names, so the cluster
        domain has to be listed there too.

        A Corefile with no such plugin at all is a warning, and only in the `coredns` ConfigMap or
        beside other input that states a cluster domain, since it may belong to some other DNS server.
    "},
    faulty: Example::of(".:53 {\n    kubernetes in-addr.arpa ip6.arpa\n    forward . /etc/resolv.conf\n}\n"),
    sound: Example::of(
        ".:53 {\n    kubernetes cluster.local in-addr.arpa ip6.arpa\n    forward . /etc/resolv.conf\n}\n",
    ),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `ServeDNS` in `plugin/kubernetes`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let corefiles = &model.observed.corefiles;
    if corefiles.iter().any(|corefile| !corefile.cluster_zones.is_empty() || corefile.has_unknown_zones) {
        return;
    }
    let stated = model.effective.domains.stated.clone();
    let domain = &model.effective.domains.served;
    let lacks_plugin = |corefile: &Corefile| {
        let is_forwarded = corefile.other_zones.iter().any(|zone| names::is_within(zone, domain));
        let has_other_source = corefile.blocks.iter().any(|block| block.unmodelled.is_some());
        let is_clusters =
            corefile.role == CorefileRole::ClusterDns && (stated.is_some() || corefile.is_installed);
        corefile.is_whole && is_clusters && !is_forwarded && !has_other_source
    };
    let finding = match (corefiles.iter().find_map(|corefile| corefile.kubernetes.clone()), &corefiles[..]) {
        (Some(plugin), _) => findings.add(
            &RULE,
            plugin,
            "The `kubernetes` plugin has only reverse zones, so no Service name resolves.",
        ),
        (None, [corefile]) if lacks_plugin(corefile) => findings
            .add(
                &RULE,
                corefile.place.clone(),
                "This Corefile has no `kubernetes` plugin, so it answers for no Service name.",
            )
            .severity(Severity::Warning),
        _ => return,
    };
    let line = format!(
        "kubernetes {} in-addr.arpa ip6.arpa",
        stated.as_ref().map_or(&model.searched_domain().value, |domain| &domain.value)
    );
    finding
        .related(stated.as_ref().and_then(|domain| domain.place.as_ref()), "The cluster domain")
        .help(format!("The plugin's line should read {}.", quote(&line)));
}
