use indoc::indoc;

use super::Journey;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Replacement, Rule, Severity};
use crate::input::yaml::{Change, change_together};
use crate::installers::kops::NAME;
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::example::example;
use crate::installers::kops::release::GOSSIP_REMOVED_SINCE;
use crate::installers::kops::spec::Spec;

pub static GOSSIP: Rule = Rule {
    id: "kops/gossip",
    title: "The cluster relies on gossip",
    severity: Severity::Warning,
    summary: "The cluster finds its API server by gossip, which kOps 1.37 removes.",
    explanation: indoc! {"
        A name that ends in `.k8s.local` means gossip, unless `topology.dns.type` is `None`. Gossip is
        deprecated from kOps 1.29. kOps 1.37 refuses to create or update such a cluster, and refuses
        `gossipConfig` and `dnsControllerGossipConfig` on any cluster. `kops get`, `validate cluster`,
        `delete cluster`, and an `edit` or `replace` that moves to `None` still work.

        Migrate with kOps 1.36. The name, the state store and your kubeconfig stay.

        1. Run `kops reconcile cluster --yes`, which takes the workers out of the mesh.
        2. Set the DNS type to `None`, on AWS set the load balancer's class to `Network`, and remove both gossip blocks.
        3. Reconcile again, which replaces the control plane.
        4. Run `kops validate cluster`, and only then take 1.37.
    "},
    faulty: Example::with(r#""toolVersion": "1.37""#, example!("shop.k8s.local", "aws", "")),
    sound: Example::with(
        r#""toolVersion": "1.37""#,
        example!("shop.k8s.local", "aws", "  topology:\n    dns:\n      type: None\n"),
    ),
    upstream: "kOps: `usesLegacyGossip` in `pkg/apis/kops/validation`",
    has_fix: true,
    ..Rule::usual()
};

const DEPRECATED_SINCE: u16 = 29;
pub const SETTINGS: [&str; 2] = ["gossipConfig", "dnsControllerGossipConfig"];

pub fn check(spec: &Spec, journey: Journey, findings: &mut Findings) {
    if spec.since(GOSSIP_REMOVED_SINCE) {
        refuse_settings(spec, findings);
    }
    // On the way to a refusal, the warning would only say the same thing earlier.
    let first_reported =
        if journey.reaches(GOSSIP_REMOVED_SINCE) { GOSSIP_REMOVED_SINCE } else { DEPRECATED_SINCE };
    if !spec.is_gossip() || !spec.since(first_reported) {
        return;
    }
    let (name, dns_type) = (spec.cluster.name(), spec.at("topology.dns.type"));
    let state = if spec.since(GOSSIP_REMOVED_SINCE) {
        "kOps 1.37 has no gossip, and refuses it"
    } else {
        "Gossip is deprecated, and kOps 1.37 refuses it"
    };
    let message = format!(
        "{} is a gossip cluster: its name ends in `.k8s.local` and its DNS type is not `None`. {state}.",
        quote(name.str())
    );
    let class = if spec.is_on(Cloud::Aws) { " and a `Network` load balancer" } else { "" };
    let finding = findings.add(&GOSSIP, name.place(), message);
    finding
        .related(dns_type.is_present().then(|| dns_type.place()).as_ref(), "The DNS type")
        .help(format!(
            "Migrate with kOps 1.36: run `kops reconcile cluster --yes`, change to `{}: None`{class}, reconcile again and validate. The name stays.",
            dns_type.path()
        ))
        .fix("Move to DNS type None", &migration(spec));
    if spec.since(GOSSIP_REMOVED_SINCE) {
        finding.rejected_by(NAME);
    }
}

fn refuse_settings(spec: &Spec, findings: &mut Findings) {
    for block in SETTINGS.map(|path| spec.at(path)).into_iter().filter(|block| block.is_present()) {
        let message =
            format!("kOps 1.37 has no gossip, and refuses `{}` even if it is empty or unused.", block.key());
        let finding =
            findings.add(&GOSSIP, block.key_place(), message).rejected_by(NAME).help("Remove the block.");
        if !spec.is_gossip() {
            finding.safe_fix("Remove it", &[block.remove()]);
        }
    }
}

/// Without DNS, nodes reach the control plane through its load balancer.
pub fn migration(spec: &Spec) -> Vec<Option<Replacement>> {
    let mut changes = vec![(spec.at("topology.dns.type"), Change::SetString("None"))];
    let balancer = spec.at("api.loadBalancer");
    match (spec.cloud, balancer.is_present()) {
        (Some(Cloud::Aws), true) if balancer.get("class").str() != "Network" => {
            changes.push((balancer.get("class"), Change::SetString("Network")));
        }
        (Some(Cloud::Aws), false) => {
            changes.push((balancer, Change::SetYaml("{class: Network, type: Public}")))
        }
        (Some(Cloud::OpenStack), _) | (_, true) => {}
        (_, false) => changes.push((balancer, Change::SetYaml("{type: Public}"))),
    }
    let settings = SETTINGS.map(|path| spec.at(path));
    changes
        .extend(settings.into_iter().filter(|block| block.is_present()).map(|block| (block, Change::Remove)));
    change_together(&changes)
}
